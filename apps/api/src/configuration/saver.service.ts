import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { newChangeSet } from '../changes/change-set.js';
import { Changes } from '../changes/changes.service.js';
import { pendingChange } from '../changes/pending-change.js';
import { MASK, NOT_STORED } from '../http/masks.js';
import { badField } from '../http/problem.js';
import type { ThingChange } from './configuration.schemas.js';
import type { Entry } from './entries.js';
import type { Kind, Thing } from './kind.js';
import type { PlannedChange } from './plan.js';
import { differences, filtered, type Values } from './values.js';

export type Saved = Omit<ThingChange, 'kind'>;

/** The services enter nothing in the record of changes, since only what really changed belongs there. */
const unrecorded = (caller: Caller): Caller => ({ ...caller, change: undefined });

/** Changes one thing within its caller's change set, and tells the difference by reading it back. */
@Injectable()
export class Saver {
  constructor(private readonly changes: Changes) {}

  /** Undefined if nothing changed. */
  save(caller: Caller, kind: Kind, { entry, stored }: PlannedChange): Promise<Saved | undefined> {
    return stored ? this.update(caller, kind, entry, stored.thing, stored.wanted) : this.create(caller, kind, entry);
  }

  async remove(caller: Caller, kind: Kind, thing: Thing): Promise<Saved> {
    await kind.remove!(unrecorded(caller), thing);
    await this.record(caller, `${kind.resource}.delete`, thing.id, {});
    return { action: 'delete', name: thing.name, id: thing.id, index: null, fields: [] };
  }

  private async create(caller: Caller, kind: Kind, { name, index, values }: Entry): Promise<Saved> {
    if (values.secret === MASK) throw badField('secret', NOT_STORED);
    const id = await kind.create(unrecorded(caller), values);
    const [made] = (await kind.read(caller, id)) as [Thing];
    const chosen = filtered(
      made.values,
      (field, value) =>
        ![...kind.key, ...(made.state ?? [])].includes(field) && !isDeepStrictEqual(value, kind.defaults[field]),
    );
    await this.record(caller, `${kind.resource}.create`, id, { ...chosen, [kind.key[0]!]: values[kind.key[0]!] });
    const fields = differences({ values: {}, shown: {} }, { values: chosen, shown: made.shown });
    return { action: 'create', name, id, index, fields };
  }

  private async update(caller: Caller, kind: Kind, { name, index }: Entry, thing: Thing, wanted: Values) {
    const changeSet = caller.changeSet!;
    const trial = newChangeSet(changeSet.manager);
    await changeSet.manager.query('SAVEPOINT entry');
    await kind.update({ ...unrecorded(caller), changeSet: trial }, thing, wanted);
    const [saved] = (await kind.read(caller, thing.id)) as [Thing];
    const fields = differences(thing, saved);
    await changeSet.manager.query(`${fields.length === 0 ? 'ROLLBACK TO entry; ' : ''}RELEASE entry`);
    if (fields.length === 0) return undefined;

    changeSet.beforeCommit.push(...trial.beforeCommit);
    changeSet.afterCommit.push(...trial.afterCommit);
    const changed = filtered(saved.values, (field) => fields.some(({ path }) => path[0] === field));
    await this.record(caller, `${kind.resource}.update`, thing.id, changed);
    return { action: 'update', name, id: thing.id, index, fields } satisfies Saved;
  }

  private record(caller: Caller, action: string, id: string, fields: Values): Promise<void> {
    return this.changes.announce({ ...caller, change: pendingChange(action, caller.change!.address, { id }, fields) });
  }
}
