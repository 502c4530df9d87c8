import { joined, Parts, type Bytes } from './parts.js';
import {
  stepEventOf,
  type CarriedEvent,
  type Delivery,
  type ErasureRecord,
  type MatchedEvent,
  type Step,
  type StepEvent,
} from './records.js';

interface Items {
  deliveries: Delivery;
  steps: Step;
  events: MatchedEvent;
}
export type PackKind = keyof Items;
export type PackItem<Kind extends PackKind> = Items[Kind];
export type Pack =
  { [Kind in PackKind]: { kind: Kind; items: Items[Kind][] } }[PackKind] | { kind: 'erasures'; items: ErasureRecord[] };

interface Index {
  kind: PackKind;
  events: (StepEvent & { body: number })[];
  items: { event: number }[];
}

const FORMAT_VERSION = 1;
/** Versions stay below the first byte of any text, so that a stray record is not taken for a newer one. */
const LAST_VERSION = 8;
const HEAD_BYTES = 5;
const NO_BODY = { body: 0 };

export class NewerFormatError extends Error {}

/**
 * Many items in one Kafka record: a version byte, the length of a JSON index, the index, then the events' bodies.
 * An event that several items share is written once. Steps leave the body out.
 */
export function packOf<Kind extends PackKind>(kind: Kind, items: readonly Items[Kind][]): Bytes {
  const places = new Map<StepEvent, number>();
  const index: Index = { kind, events: [], items: [] };
  const bodies: Buffer[] = [];
  for (const item of items) {
    let place = places.get(item.event);
    if (place === undefined) {
      const body = kind === 'steps' ? undefined : (item.event as CarriedEvent).body;
      const event = body ? { ...item.event, body: body.length } : Object.assign(stepEventOf(item.event), NO_BODY);
      place = index.events.push(event) - 1;
      places.set(item.event, place);
      if (body) bodies.push(body);
    }
    index.items.push({ ...item, event: place });
  }
  return frame(index, bodies);
}

export const writePack = <Kind extends PackKind>(kind: Kind, items: readonly Items[Kind][]): Buffer =>
  joined(packOf(kind, items));

/** A pack whose items carry no event. */
export const writeErasures = (items: readonly ErasureRecord[]): Buffer =>
  joined(frame({ kind: 'erasures', events: [], items }, []));

function frame(index: object, bodies: readonly Buffer[]): Bytes {
  const json = new Parts([JSON.stringify(index)]);
  const head = Buffer.allocUnsafe(HEAD_BYTES);
  head.writeUInt32BE(json.length, head.writeUInt8(FORMAT_VERSION));
  return new Parts([head, json, ...bodies]);
}

/** Bodies are views of `bytes`: copy one that is kept for long. */
export function readPack(bytes: Buffer): Pack {
  const version = bytes.readUInt8();
  let at = HEAD_BYTES + bytes.readUInt32BE(1);
  if (version < 1 || version > LAST_VERSION || at > bytes.length) throw new Error('it has no head of a pack');
  const { kind, events, items } = JSON.parse(bytes.toString('utf8', HEAD_BYTES, at)) as Index;
  // Every version keeps this frame, which is how stray bytes are told from a newer release's record.
  if (typeof kind !== 'string') throw new Error('its index names no kind');
  if (version > FORMAT_VERSION)
    throw new NewerFormatError(`a record has format version ${version}; upgrade this process`);
  // The parsed objects are completed in place: this runs for every delivery.
  for (const event of events) {
    const start = at;
    at += event.body;
    if (kind !== 'steps') (event as { body: unknown }).body = bytes.subarray(start, at);
  }
  if (at !== bytes.length) throw new Error('its bodies do not have the lengths that its index gives');
  for (const item of items) (item as { event: unknown }).event = events[item.event];
  return { kind, items } as unknown as Pack;
}
