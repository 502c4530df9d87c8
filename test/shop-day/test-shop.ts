import type { DtoKind } from '#contracts';
import type { Installation } from '../rig/index.js';

/** An event that a step must cause: its type, its entity's id, and what `data.object` must show. */
export type Expected = [type: string, id: string, shows?: object];

export interface Step {
  name: string;
  /** Its webhooks are answered with 200 and thrown away, so its events are due only after the closing sync. */
  dropped?: boolean;
  /** Its webhooks are held back until after those of the next step, so its events are due only then. */
  late?: boolean;
  /**
   * Acts through the shop's own API, and gives every event that must follow, those of one entity in their order.
   * Only `order.updated`, `product.updated` and `customer.updated` may arrive without being listed.
   */
  play(): Promise<Expected[]>;
}

/**
 * The day's entities as the shop itself has them, by id: parts of a DTO, or null for one that is deleted. They are
 * read from the shop, or worked out from what was ordered, without any of Cartwire's code.
 */
export type Figures = Partial<Record<DtoKind, Record<string, object | null>>>;

/** A real shop that may be filled with test data. Each platform makes one from environment variables. */
export interface TestShop {
  /** Such as `woocommerce-11.0.1`, as the shop reports it. It names the recording. */
  version(): Promise<string>;
  /** Sets up taxes, coupons and the like. Cartwire is not yet connected. */
  prepare(): Promise<void>;
  /** Makes the source and connects the shop, as the platform's page in the manual says. Gives the source as it was made. */
  connect(cartwire: Installation): Promise<{ id: string; secret: string }>;
  day: Step[];
  /** Resolves once the shop has sent the webhooks of all that was done so far. */
  flush(): Promise<void>;
  figures(): Promise<Figures>;
  /** Also called after a `connect` that has failed halfway, so that the shop keeps no webhook or app. */
  disconnect(): Promise<void>;
}

/** An environment variable without which a test shop cannot be reached. */
export function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. docs/check-shop.md lists what each platform needs.`);
  return value;
}
