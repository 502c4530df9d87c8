import type { MilestoneType } from '../adapter.js';

/**
 * What receivers have been told of one entity: a row of the table `stories`, and so a stored format.
 * It holds no personal data. Times are in milliseconds.
 */
export interface Told {
  phase: 'draft' | 'live' | 'deleted';
  /** How many events the story has had. A live entity with none was only noted, so that its next change shows. */
  revision: number;
  /** The `created_at` of the last of them. */
  toldAt?: number;
  storeId?: string;
  /** Whether the creation was told. It is not for an entity that is older than its source. */
  created?: true;

  /** The `time` and `fingerprint` of the newest state, and the `sentAt` and `readAt` that it came with. */
  time?: number;
  fingerprint?: string;
  shape?: string;
  sentAt?: number;
  readAt?: number;
  loaded?: true;
  /** The keys and fingerprints of the last few messages that the shop's time does not tell apart. */
  recent?: string[];

  /** The ids of an order's payments, shipments and refunds. A list is missing until a state has carried it. */
  steps?: { [Type in MilestoneType]?: string[] };
  /** How many were told before their ids were known: because a topic named them, or by a release that kept no rows. */
  unnamed?: { [Type in MilestoneType]?: number };
  refunded?: number;
  status?: string;
  cancelled?: boolean;
  cancellationId?: string;
  /** The ids of milestones, and `cancelled`, that were passed over because they may be older than the source. */
  skipped?: string[];
  stock?: string;
  listing?: string;
  /** Set once the order has been counted as not adding up. */
  unbalanced?: true;

  /** The offset and the timestamp of the last record that changed the row. */
  position?: [offset: number, timestamp: number];
}
