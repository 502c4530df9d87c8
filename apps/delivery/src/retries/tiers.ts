import { RETRY_JITTER, RETRY_TIERS, tierStayMs, type RetryTopic, type Topic } from '#contracts';

const [LOWEST, ...HIGHER] = RETRY_TIERS;

/** The longest wait on a timer. The lowest tier waits only on timers, each record to its own millisecond. */
const TIMER_MS = 1000 * LOWEST.seconds * (1 + RETRY_JITTER);

export const tierFor = (remainingMs: number): RetryTopic =>
  (HIGHER.findLast((tier) => tierStayMs(tier) <= remainingMs) ?? LOWEST).topic;

/** How long a record is left unread in a tier's topic. It is the same for all, so none is stuck behind a later one. */
export function unreadMs(topic: Topic): number {
  const tier = HIGHER.find((tier) => tier.topic === topic);
  return tier ? tierStayMs(tier) : 0;
}

/** How long a record that was read from a tier waits in memory before it moves on. */
export function timerMs(topic: Topic, remainingMs: number): number {
  if (remainingMs <= TIMER_MS) return Math.max(0, remainingMs);
  return topic === LOWEST.topic ? tierStayMs(LOWEST) : 0;
}
