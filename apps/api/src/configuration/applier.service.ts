import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { DataSource } from 'typeorm';
import { describeError, log } from '#runtime';
import { FieldError } from '#webhook';
import type { Caller } from '../access/caller.js';
import { newChangeSet, lockConfiguration } from '../changes/change-set.js';
import { NAMED_FAULTS } from '../http/input.js';
import { isDeadlock } from '../http/problem.filter.js';
import { badFields, Problem } from '../http/problem.js';
import { sqlIn } from '../storage/settings.repository.js';
import type { ApplyRequest, ApplyView, Section } from './configuration.schemas.js';
import { readEntries, type Entry } from './entries.js';
import { Kinds } from './kinds/kinds.js';
import { planOf, type Plan } from './plan.js';
import { Saver } from './saver.service.js';

const EFFECTS_AT_ONCE = 4;
const TRIES = 3;

/** A service's refusal, with its place in the configuration. Any other error is ours, and is thrown on. */
function faultsAt(place: string, error: unknown, subject = ''): Problem['faults'] {
  if (error instanceof FieldError) return [{ field: `${place}.${error.field}`, message: error.message }];
  if (!(error instanceof Problem) || error.status >= 500) throw error;
  if (error.faults.length === 0) return [{ field: place, message: subject + error.message }];
  return error.faults.map(({ field, message }) => ({ field: `${place}.${field}`, message }));
}

/** Applies a configuration in one transaction. A dry run does the same, and rolls it back. */
@Injectable()
export class Applier {
  constructor(
    private readonly source: DataSource,
    private readonly kinds: Kinds,
    private readonly saver: Saver,
  ) {}

  /** `text` is the configuration as it was written. */
  async apply(caller: Caller, text: string, request: ApplyRequest): Promise<ApplyView> {
    const entries = readEntries(this.kinds.bySection, text);
    for (let tries = 1; ; tries++)
      try {
        return await this.transact(caller, entries, request);
      } catch (error) {
        // The services change settings without taking turns, as when delivery disables an endpoint.
        if (!isDeadlock(error) || tries === TRIES) throw error;
      }
  }

  private async transact(caller: Caller, entries: Map<Section, Entry[]>, request: ApplyRequest): Promise<ApplyView> {
    const runner = this.source.createQueryRunner();
    const changeSet = newChangeSet(runner.manager);
    let outcome: ApplyView;
    try {
      await runner.startTransaction();
      await lockConfiguration(sqlIn(runner.manager), 'exclusive');
      outcome = await this.run({ ...caller, changeSet }, entries, request);
      if (request.dry_run) return outcome;
      for (const work of changeSet.beforeCommit) await work();
      await runner.commitTransaction();
    } finally {
      if (runner.isTransactionActive) await runner.rollbackTransaction().catch(() => undefined);
      await runner.release();
    }
    // The changes hold whatever becomes of these, so a failure must not make the answer a refusal.
    await pLimit(EFFECTS_AT_ONCE).map(changeSet.afterCommit, (work) =>
      work().catch((error: unknown) => log.warn({ error: describeError(error) }, 'work after an apply failed')),
    );
    return outcome;
  }

  private async run(caller: Caller, entries: Map<Section, Entry[]>, request: ApplyRequest): Promise<ApplyView> {
    const plans = new Map<Section, Plan>();
    for (const [section, list] of entries) {
      const kind = this.kinds.bySection[section];
      const plan = planOf(kind, list, await kind.read(caller));
      await kind.prepare?.(plan.planned.map(({ entry }) => entry.values));
      plans.set(section, plan);
    }

    const outcome: ApplyView = { dry_run: request.dry_run, changes: [], unchanged: 0, unlisted: [] };
    // A source goes before another takes over its shop. A type goes last, once no endpoint pins it.
    for (const section of ['endpoints', 'sources'] as const)
      await this.remove(caller, section, plans, request, outcome);
    for (const [section, plan] of plans) await this.save(caller, section, plan, outcome);
    await this.remove(caller, 'types', plans, request, outcome);
    const saved = outcome.changes.filter(({ action }) => action !== 'delete');
    return { ...outcome, unchanged: [...entries.values()].flat().length - saved.length };
  }

  /** Tells all the faults of one section. Those of the later ones might only follow from them. */
  private async save(caller: Caller, section: Section, { planned }: Plan, outcome: ApplyView): Promise<void> {
    const faults = [];
    for (const change of planned) {
      if (faults.length >= NAMED_FAULTS) break;
      try {
        const saved = await this.saver.save(caller, this.kinds.bySection[section], change);
        if (saved)
          outcome.changes.push({ kind: section, ...saved, id: outcome.dry_run && !change.stored ? null : saved.id });
      } catch (error) {
        // After Postgres itself has refused a statement, the transaction takes no further one.
        if (faults.length > 0 && !(error instanceof Problem || error instanceof FieldError)) break;
        faults.push(...faultsAt(`${section}[${change.entry.index}]`, error));
      }
    }
    if (faults.length > 0) throw badFields(faults);
  }

  /** The last first, since only the newest version of a type can be withdrawn. */
  private async remove(
    caller: Caller,
    section: Section,
    plans: Map<Section, Plan>,
    request: ApplyRequest,
    outcome: ApplyView,
  ): Promise<void> {
    const unlisted = plans.get(section)?.unlisted ?? [];
    if (!request.delete) {
      outcome.unlisted.push(...unlisted.map(({ name, id }) => ({ kind: section, name, id })));
      return;
    }
    for (const thing of unlisted.toReversed()) {
      const removed = await this.saver.remove(caller, this.kinds.bySection[section], thing).catch((error: unknown) => {
        throw badFields(faultsAt(section, error, `"${thing.name}" cannot be deleted. `));
      });
      outcome.changes.push({ kind: section, ...removed });
    }
  }
}
