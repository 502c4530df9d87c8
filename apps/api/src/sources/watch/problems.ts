import { HOUR_MS, type HealthStatus, type Source, type SourceProblem } from '#contracts';
import { ADAPTERS, hasApi } from '#shops';
import type { Finding } from './findings.js';

/** How long something that has been mended stays on show. */
export const SHOWN_AFTER_MENDING_MS = HOUR_MS;
const LONGEST_LOAD_WAIT_MS = 300_000;
const LONGEST_SILENCE_MS = 900_000;
const REFUSALS_COUNT_MS = 24 * HOUR_MS;

/** What Postgres knows about how a source is doing. */
export interface HealthFacts {
  now: Date;
  findings: Finding[];
  subscribed_at: Date | null;
  restored_at: Date | null;
  restored_topics: string[];
  /** When the last message came that was signed rightly. */
  signed_at: Date | null;
  /** The same, or one through an inbox. */
  heard_at: Date | null;
  pinged_at: Date | null;
  refused_at: Date | null;
  refusal: string | null;
  load_queued_at: Date | null;
  load_failure: string | null;
  /** Set if the last sync that ended has failed. */
  sync_failure: string | null;
  /** What the syncs that ended within {@link SHOWN_AFTER_MENDING_MS} found, and webhooks had not told. */
  missed: number;
}

/** What is wrong with a source now. */
export function findingsOf(source: Source, facts: HealthFacts): Finding[] {
  if (source.unreadable) return [{ code: 'secrets_unreadable', severity: 'broken', message: source.unreadable }];
  const findings = [...facts.findings];
  const add = (code: Finding['code'], message: string, severity: Finding['severity'] = 'warning') =>
    findings.push({ code, severity, message });
  const age = (time: Date | null) => facts.now.getTime() - (time?.getTime() ?? -Infinity);
  const api = hasApi(source);
  const adapter = ADAPTERS[source.platform];

  // A refusal is history once a good message, or new webhooks, have followed it.
  if (age(facts.refused_at) < Math.min(age(facts.signed_at), age(facts.subscribed_at), REFUSALS_COUNT_MS))
    add(
      'signatures_failing',
      `Messages are refused: ${facts.refusal}. See that the shop has the source's secret.`,
      api ? 'warning' : 'broken',
    );
  if (facts.load_queued_at && age(facts.load_queued_at) > LONGEST_LOAD_WAIT_MS)
    add('loads_waiting', `Messages have waited over 5 minutes for the shop's API. ${facts.load_failure ?? ''}`.trim());
  if (age(facts.restored_at) < SHOWN_AFTER_MENDING_MS)
    add(
      'webhooks_restored',
      `The shop had switched off or deleted these webhooks: ${facts.restored_topics.join(', ')}. ` +
        'They are on again, and a sync fetches what they missed.',
    );
  if (api && facts.sync_failure !== null) add('sync_failed', `The last sync failed. ${facts.sync_failure}`);
  if (facts.missed > 0)
    add('events_missed', `A sync found changes that no webhook had told (${facts.missed}), and has published them.`);
  // Messages that go on long after the last heartbeat come from another sender, which may be quiet for any time.
  const silence = age(facts.pinged_at);
  if (
    adapter.isHeartbeat &&
    facts.pinged_at &&
    silence > LONGEST_SILENCE_MS &&
    silence - age(facts.heard_at) < LONGEST_SILENCE_MS
  )
    add(
      'webhooks_broken',
      "The shop's module used to report each minute, and has been silent for over 15. See that it is installed and " +
        "switched on, that the shop's cron runs, and that it reaches the source's url.",
      'broken',
    );
  if (api && adapter.kit && !facts.heard_at && !facts.subscribed_at && !source.secrets.registration)
    add(
      'not_connected',
      'No message has come from the shop, so only syncs find its changes. Connect the source, and install the zip ' +
        'that this gives.',
    );
  if (api && !adapter.kit && !facts.subscribed_at)
    add(
      'not_connected',
      facts.signed_at
        ? 'Messages have come, but Cartwire has found no webhook to its address, and so watches none. Connect the source.'
        : 'No message has come from the shop. Connect the source, and Cartwire makes its webhooks.',
    );
  if (!api)
    add('no_credentials', "This source can lose events: without credentials for the shop's API, no sync finds them.");
  return findings;
}

/** The findings as problems, the worst first. One that was there before keeps its time. */
export const problemsOf = (findings: Finding[], before: SourceProblem[], now: Date): SourceProblem[] =>
  findings
    .map((finding) => ({
      ...finding,
      since: before.find(({ code }) => code === finding.code)?.since ?? now.toISOString(),
    }))
    .sort((a, b) => Number(b.severity === 'broken') - Number(a.severity === 'broken'));

export const statusOf = ([worst]: SourceProblem[]): HealthStatus => worst?.severity ?? 'ok';

/** These are the owner's own choice, or a set-up under way. */
const NEVER_NOTIFIED: Finding['code'][] = ['no_credentials', 'not_connected'];
/** These have happened, and so cannot turn out to be a hiccup. */
const NOTIFIED_AT_ONCE: Finding['code'][] = ['webhooks_restored', 'events_missed'];

/** The problems whose notice is due: each once, after it has lasted, and one that comes and goes once an hour. */
export function dueForNotice(
  problems: SourceProblem[],
  notified: Partial<Record<Finding['code'], string>>,
  now: Date,
  graceMs: number,
): SourceProblem[] {
  return problems.filter(({ code, since }) => {
    if (NEVER_NOTIFIED.includes(code)) return false;
    const last = notified[code];
    if (last && (last >= since || now.getTime() - Date.parse(last) < HOUR_MS)) return false;
    return NOTIFIED_AT_ONCE.includes(code) || now.getTime() - Date.parse(since) >= graceMs;
  });
}
