import type { Envelope } from './envelope.js';
import type { EndReason } from './records.js';

/** The value of a record on `rejected`. */
export interface RejectedRecord {
  /** Derived from where the input came from, so a repeat has the same id. */
  id: string;
  rejected_at: string;
  /** A short, stable cause, such as `invalid_json`, `unknown_store` or `conflict`. */
  code: string;
  reason: string;
  /** The topic and position that it was read from; null for a shop's HTTP request. */
  origin: { topic: string; partition: number; offset: number } | null;
  source_id: string | null;
  store_id: string | null;
  /** The headers that are needed to read it again. Never a signature or a credential. */
  headers: Record<string, string>;
  value_base64: string;
  /** Whether `value_base64` holds only the start of an input far past the size limit. */
  truncated: boolean;
}

/** The value of a record on `dlq`. */
export interface DeadLetter<Data = unknown> {
  delivery_id: string;
  endpoint_id: string;
  failed_at: string;
  reason: EndReason;
  attempts: number;
  last_status_code: number | null;
  last_error: string | null;
  event: Envelope<Data>;
}
