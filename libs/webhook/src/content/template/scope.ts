import type { Token } from 'liquidjs';
import type { Envelope } from '#contracts';
import type { Value } from './values.js';

export const ENVELOPE_FIELDS = [
  'data',
  'id',
  'type',
  'schema_version',
  'store_id',
  'account_id',
  'created_at',
  'platform',
] as const satisfies (keyof Envelope)[];

/** What changes during one rendering. */
export interface Scope {
  /** By the slots of {@link Names}. The envelope's fields come first. */
  values: Value[];
  /** Those of `increment`, `decrement`, `cycle` and `offset: continue`. */
  counters: Map<string, number>;
  /** Set by `break` and `continue`, until their loop sees it. */
  jump: 'break' | 'continue' | undefined;
  /** Where the rendering is, for an error's message. */
  token: Token | undefined;
}

export class LocatedError extends Error {
  constructor(message: string, token: Token | undefined) {
    super(token ? `line ${token.getPosition()[0]}: ${message}` : message);
  }
}

function slotIn(slots: Map<string, number>, name: string): number {
  if (!slots.has(name)) slots.set(name, slots.size);
  return slots.get(name)!;
}

/** A filter makes one text of a capture, in which the values can no longer be told from the author's own text. */
export type CaptureState = 'whole' | 'filtered';

/** Gives each name in a template its slot, so that a rendering looks up none. */
export class Names {
  /** The names that may hold a capture, or what a filter has made of one. */
  readonly captures = new Map<string, CaptureState>();
  private readonly slots = new Map<string, number>(ENVELOPE_FIELDS.map((name, slot) => [name, slot]));
  private readonly defined = new Set<string>(ENVELOPE_FIELDS);
  private readonly firstReads = new Map<string, Token>();

  read(name: string, token: Token): number {
    if (!this.firstReads.has(name)) this.firstReads.set(name, token);
    return slotIn(this.slots, name);
  }

  define(name: string): number {
    this.defined.add(name);
    return slotIn(this.slots, name);
  }

  /** A name that nothing defines, such as Shopify's `order`, would be empty for every event. */
  check(): void {
    for (const [name, token] of this.firstReads)
      if (!this.defined.has(name))
        throw new LocatedError(
          `"${name}" is unknown. The order, product or customer is data.object, and a template also sees ${ENVELOPE_FIELDS.slice(1).join(', ')}`,
          token,
        );
  }
}
