import type { Source } from '#contracts';
import { ADAPTERS, SYNCED_KINDS, type SyncedKind } from '#shops';

/** One way through the entities of a kind, a page at a time. */
export interface Pass {
  /**
   * `changes` and `all` are the shop's own lists. `known` asks for those with a story that the shop has not shown
   * since the round began, and `recent` for just the open and recent orders among them.
   */
  over: 'changes' | 'all' | 'known' | 'recent';
  kind: SyncedKind;
  cursor?: string;
}

export interface Round {
  /** A round with a name is spread over as many scheduled syncs as it takes. */
  name?: keyof typeof PAGES;
  /** Those that are left. */
  passes: Pass[];
  startedAt: number;
  /** How many more pages this sync may spend on it. Without a number, all. */
  pages?: number;
}

/** What a sync has yet to do. It is stored in `source_syncs.plan`. */
export interface Plan {
  rounds: Round[];
  /** Of a scheduled sync: its interval and those of all before it, in seconds. It paces the rounds with a name. */
  elapsed?: number;
  /** Why a pass was given up. The others go on, and the sync fails at its end. */
  failure?: string;
  /** The kinds whose pass over changes was given up, in this sync or an earlier one, and the time that it began at. */
  behind?: Partial<Record<SyncedKind, number>>;
}

/** The pages that scheduled syncs spend on each round in a quarter of an hour, however many of them run in it. */
const PAGES = { recent: 10, products: 20, others: 10 };
const QUARTER_HOUR_SECONDS = 900;

const passesOver = (over: Pass['over'], kinds: readonly SyncedKind[]): Pass[] => kinds.map((kind) => ({ over, kind }));

const cannotFilter = ({ platform }: Source, kind: SyncedKind): boolean =>
  ADAPTERS[platform].unfilteredKinds?.includes(kind) ?? false;

/** Stock changes without its product's time, so all products are listed. */
const listOf = (source: Source, kind: SyncedKind): Pass => ({
  over: kind === 'product' || cannotFilter(source, kind) ? 'all' : 'changes',
  kind,
});

/** The plan of a sync that reads all changes and all known entities, with no limit on its pages. */
export function fullPlan(source: Source, kinds: readonly SyncedKind[]): Plan {
  const passes = [...kinds.map((kind) => listOf(source, kind)), ...passesOver('known', kinds)];
  return { rounds: [{ passes, startedAt: Date.now() }] };
}

/**
 * What has changed, and a share of each other round, from where the last sync left it. A round that has ended begins
 * again with the next quarter of an hour, so a short interval does not read a small shop more often.
 */
export function scheduledPlan(source: Source, last: Plan | null): Plan {
  const startedAt = Date.now();
  const before = last?.elapsed ?? 0;
  const elapsed = before + source.options.sync_interval_seconds!;
  const share = (count: number) =>
    Math.ceil((count * elapsed) / QUARTER_HOUR_SECONDS) - Math.ceil((count * before) / QUARTER_HOUR_SECONDS);
  const spread = (name: keyof typeof PAGES, passes: Pass[]): Round[] => {
    const round = last?.rounds.find((one) => one.name === name) ?? (share(1) > 0 && { name, passes, startedAt });
    return round ? [{ ...round, pages: share(PAGES[name]) }] : [];
  };
  const everyOneOf = (...kinds: SyncedKind[]): Pass[] => [
    ...kinds.map((kind) => listOf(source, kind)).filter(({ over }) => over === 'all'),
    ...passesOver('known', kinds),
  ];
  const filtered = SYNCED_KINDS.filter((kind) => !cannotFilter(source, kind));
  return {
    elapsed,
    behind: last?.behind,
    rounds: [
      { passes: passesOver('changes', filtered), startedAt },
      ...spread('recent', passesOver('recent', ['order'])),
      ...spread('products', everyOneOf('product')),
      ...spread('others', everyOneOf('customer', 'order')),
    ],
  };
}

/** For a sync that version 0.1.0 started, which has only its kind and cursor. */
export function resumedPlan(kinds: SyncedKind[], kind: SyncedKind, cursor: string | null): Plan {
  const passes = passesOver('changes', kinds.slice(kinds.indexOf(kind)));
  passes[0]!.cursor = cursor ?? undefined;
  return { rounds: [{ passes, startedAt: Date.now() }] };
}

/** Undefined once the sync has done its part. */
export const roundOf = ({ rounds }: Plan): Round | undefined => rounds.find(({ pages }) => pages !== 0);

/** Where the pass under way begins in a sync from `since`. Only a kind that is behind reaches back further. */
export function startOfPass(plan: Plan, since: Date): Date {
  const { kind } = roundOf(plan)!.passes[0]!;
  return new Date(Math.min(since.getTime(), plan.behind?.[kind] ?? Infinity));
}

export function withoutPass(plan: Plan, since: Date, failure: string): Plan {
  const { over, kind } = roundOf(plan)!.passes[0]!;
  const behind = over === 'changes' ? { ...plan.behind, [kind]: startOfPass(plan, since).getTime() } : plan.behind;
  return { ...advanced(plan, undefined), failure, behind };
}

/** The plan after a page. Without `next`, its pass is over. */
export function advanced(plan: Plan, next: string | undefined): Plan {
  const round = roundOf(plan)!;
  const [pass, ...rest] = round.passes;
  const passes = next === undefined ? rest : [{ ...pass!, cursor: next }, ...rest];
  // The last page of a pass is free, so that a small shop's round fits into one sync.
  const pages = round.pages && round.pages - (next === undefined ? 0 : 1);
  const rounds = plan.rounds.map((one) => (one === round ? { ...round, passes, pages } : one));
  const hasCaughtUp = pass!.over === 'changes' && next === undefined;
  const behind = hasCaughtUp ? { ...plan.behind, [pass!.kind]: undefined } : plan.behind;
  return { ...plan, behind, rounds: rounds.filter((one) => one.passes.length > 0) };
}
