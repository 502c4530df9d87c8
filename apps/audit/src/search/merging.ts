import { DAY_MS } from '#contracts';

/** A search reads a page of each segment, and an erasure rewrites one whole. This many postings are about 5 MB. */
const FULL_SIZE = 1_000_000;
/** A segment goes when its last event has, so it should not span much more than a day of the log. */
const LONGEST_SPAN_MS = DAY_MS;
/** How many segments of one size become one. A posting is written once more for each power of this. */
const FAN_IN = 8;
/** A filter on time has Postgres check the candidates of the part in which its span ends, so parts are kept small. */
const PART_EVENTS = 2048;

/** A range of the log, and the times between which its events were accepted. */
export interface Part {
  first_seq: number;
  last_seq: number;
  /** In milliseconds. */
  first_accepted: number;
  last_accepted: number;
}

export interface Extent extends Part {
  size: number;
  /** Without them, it is one part. */
  parts?: Part[] | null;
}

const joined = (parts: readonly Part[]): Part => ({
  first_seq: parts[0]!.first_seq,
  last_seq: parts.at(-1)!.last_seq,
  first_accepted: Math.min(...parts.map(({ first_accepted }) => first_accepted)),
  last_accepted: Math.max(...parts.map(({ last_accepted }) => last_accepted)),
});

function partsOf(segments: readonly Extent[]): Part[] {
  const parts: Part[] = [];
  for (const part of segments.flatMap((segment) => segment.parts ?? joined([segment]))) {
    const fits = parts.length > 0 && part.last_seq - parts.at(-1)!.first_seq < PART_EVENTS;
    parts.push(fits ? joined([parts.pop()!, part]) : part);
  }
  return parts;
}

export const extentOf = (segments: readonly Extent[]): Extent => ({
  ...joined(segments),
  size: segments.reduce((sum, { size }) => sum + size, 0),
  parts: partsOf(segments),
});

export const isFull = ({ size, first_accepted, last_accepted }: Extent): boolean =>
  size >= FULL_SIZE || last_accepted - first_accepted >= LONGEST_SPAN_MS;

/** Of the segments that are not closed, oldest first, the last ones that a new batch is to be merged with. */
export function toMergeWith<Segment extends Extent>(open: readonly Segment[], batch: Extent): Segment[] {
  const whole = extentOf([...open, batch]);
  if (isFull(whole)) return [...open];
  let rest = whole.size;
  for (const [index, { size }] of open.entries()) {
    if (size * FAN_IN <= rest) return open.slice(index);
    rest -= size;
  }
  return [];
}
