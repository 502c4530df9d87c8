import { DAY_MS } from './durations.js';

const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMITS = {
  /** One event as published, and the `data` of a shop's event once it is loaded. */
  eventBytes: MIB,
  requestBytes: 10 * MIB,
  eventsPerRequest: 1000,
  /** Levels of arrays and objects in one event. */
  nesting: 100,
  /** Opening brackets in an inbox record that is larger than one event and has to be parsed whole. */
  objects: 500_000,
  /** `max.message.bytes` of our topics: room for the largest event, escaped or in base64, with what we add to it. */
  recordBytes: 4 * MIB,
  /** One record batch of a Kafka producer, once it is inflated. */
  inflatedBytes: 16 * MIB,
  /** The records and headers in one such batch, together. */
  batchEntries: 100_000,
  /** The bodies of all requests that one ingest process is reading or writing to Kafka. */
  uploadsBytes: 64 * MIB,
  /** How much of a receiver's answer is read and logged. */
  responseBytes: 4 * KIB,
  /** How much of a payload that differs from its event is logged. Escaped, it has to fit into one record. */
  loggedBodyBytes: 1.5 * MIB,
  repeatWindowMs: DAY_MS,
  longestRetrySeconds: 12 * 3600,
  heldDays: 30,
} as const;
