import type { EndReason, HoldReason } from '../api/types.js';

const REASONS: Record<HoldReason | EndReason, string> = {
  overflow: 'The endpoint is slower than its events arrive',
  paused: 'Deliveries are paused',
  disabled: 'The endpoint is disabled',
  breaker_open: 'The endpoint keeps failing, so only probes are sent',
  handover: 'Handed to another delivery process',
  unknown_endpoint: "Waiting for the endpoint's settings",
  ordering: 'Waiting its turn among the events of its entity',
  replay: 'Queued to be sent again',
  backfill: 'Queued by a backfill',
  recovered: 'It was missing from its queue, and is sent from the log',
  log_behind: 'Waiting for the log, which tells whether it is still wanted',
  payload_error: 'Its payload cannot be made',
  event_not_logged: 'Waiting for its event to reach the log',
  shop_unavailable: 'The shop does not answer, so the latest object cannot be loaded',
  no_socket: 'Cartwire has no connection to spare',
  filter_over_budget: "The endpoint's filter takes too many steps for this event",
  secrets_unreadable: "The endpoint's secrets cannot be decrypted",
  template_error: "The endpoint's template fails on this event. It is sent once the template is mended",
  template_busy: "The endpoint's template is costly, and waits for its turn",
  filtered: "The endpoint's filter does not take it",
  exhausted: 'No retry is left',
  refused: 'This answer is not retried',
  expired: 'It was held for too long',
  endpoint_deleted: 'The endpoint was deleted',
  discarded: 'Discarded',
  erased: "The event's data was erased",
};

export const explain = (reason: string | null): string | null =>
  reason && (REASONS[reason as keyof typeof REASONS] ?? reason);
