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
  exhausted: 'No retry is left',
  refused: 'This answer is not retried',
  expired: 'It was held for too long',
  endpoint_deleted: 'The endpoint was deleted',
  discarded: 'Discarded',
  erased: "The event's data was erased",
};

export const explain = (reason: string | null): string | null =>
  reason && (REASONS[reason as keyof typeof REASONS] ?? reason);
