import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Caller } from '../access/caller.js';
import { newChangeSet } from '../changes/change-set.js';
import { conflict } from '../http/problem.js';
import { SECTIONS, type ConfigurationView } from './configuration.schemas.js';
import { byName } from './kind.js';
import { Kinds } from './kinds/kinds.js';
import { filtered, masked } from './values.js';

@Injectable()
export class Exporter {
  constructor(
    private readonly source: DataSource,
    private readonly kinds: Kinds,
  ) {}

  /** From one snapshot, in a fixed order and without defaults, so that two exports differ only where the set-ups do. */
  export(caller: Caller): Promise<ConfigurationView> {
    return this.source.transaction('REPEATABLE READ', async (manager) => {
      const view: ConfigurationView = { configuration: {}, secrets: [] };
      for (const section of SECTIONS) {
        const kind = this.kinds.bySection[section];
        const things = await kind.read({ ...caller, changeSet: newChangeSet(manager) });
        view.configuration[section] = things.sort(byName).map(({ id, values, shown, state, unreadable }, index) => {
          if (unreadable) throw conflict(`${id} cannot be exported. ${unreadable}`);
          const chosen = filtered(
            values,
            (name, value) => !state?.includes(name) && !isDeepStrictEqual(value, kind.defaults[name]),
          );
          return masked(chosen, shown, view.secrets, [section, index]);
        });
      }
      return view;
    });
  }
}
