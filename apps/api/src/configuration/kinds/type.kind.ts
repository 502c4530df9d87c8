import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { builtInEntries } from '#contracts';
import type { Caller } from '../../access/caller.js';
import { readCatalogue, readWritten } from '../../catalogue/catalogue.repository.js';
import { newVersion, type NewVersion, type VersionParams } from '../../catalogue/catalogue.schemas.js';
import { CatalogueService } from '../../catalogue/catalogue.service.js';
import { badField } from '../../http/problem.js';
import { parseExactly, writeJson } from '../../http/raw-json.js';
import { sqlIn } from '../../storage/settings.repository.js';
import { valuesOf, type Kind, type Thing } from '../kind.js';

const paramsOf = ({ values }: Thing): VersionParams => ({
  type: values.type as string,
  version: values.schema_version as number,
});

const textOf = (exact: unknown) => (exact === undefined ? undefined : writeJson(exact));

/** With plain numbers, which the checks of a schema and an example need. */
const plain = <Value>(exact: Value) => JSON.parse(writeJson(exact)) as Value;

/** The user's own versions. The built-in ones are in every installation. */
@Injectable()
export class TypeKind implements Kind<NewVersion> {
  readonly resource = 'event_types';
  readonly entry = newVersion.refine(({ downgrade, schema_version }) => !downgrade || schema_version, {
    path: ['schema_version'],
    error: 'is needed with a downgrade',
  });
  readonly key = ['type', 'schema_version'];
  readonly defaults = { description: '' };
  readonly exact = ['schema', 'example'];

  constructor(private readonly catalogue: CatalogueService) {}

  nameOf({ type, schema_version = 1 }: Pick<NewVersion, 'type' | 'schema_version'>): string {
    return `${type}@${schema_version}`;
  }

  async read({ changeSet }: Caller, id?: string): Promise<Thing[]> {
    const database = sqlIn(changeSet!.manager);
    const own = (await readCatalogue(database, id?.split('@')[0]))
      .entries()
      .filter((entry) => !entry.built_in && (!id || this.nameOf(entry) === id));
    return (await readWritten(database, own)).map(({ schema, example }, place) => {
      const exact = { schema: parseExactly(schema), example: example && parseExactly(example) };
      const name = this.nameOf(own[place]!);
      const replaces = name.endsWith('@1') && builtInEntries().has(name) && { replace_built_in: true };
      const values = valuesOf(this, { ...own[place], ...exact, ...replaces });
      return { id: name, name, values, shown: values };
    });
  }

  async create(caller: Caller, entry: NewVersion): Promise<string> {
    const written = { schema: writeJson(entry.schema), example: textOf(entry.example) };
    return this.nameOf(await this.catalogue.add(caller, plain({ schema_version: 1, ...entry }), written));
  }

  update(caller: Caller, thing: Thing, { schema, replace_built_in, ...patch }: Partial<NewVersion>): Promise<unknown> {
    const params = paramsOf(thing);
    if (!isDeepStrictEqual(schema, thing.values.schema))
      throw badField('schema', `cannot be changed, as version ${params.version} exists. Add a new version`);
    return this.catalogue.update(caller, params, plain(patch), textOf(patch.example));
  }

  remove(caller: Caller, thing: Thing): Promise<void> {
    return this.catalogue.withdraw(caller, paramsOf(thing));
  }
}
