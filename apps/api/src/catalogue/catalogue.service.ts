import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { builtInEntries, type CatalogueEntry, type EventTypeDefinition } from '#contracts';
import { Database, type Queryable } from '#database';
import { sharedClock } from '#runtime';
import type { Caller } from '../access/caller.js';
import { readerFor } from '../changes/change-set.js';
import { Changes } from '../changes/changes.service.js';
import { refuseChanged, repeats, type ReadOnlyFields } from '../http/read-only-fields.js';
import { checkExpected } from '../http/expected.js';
import type { Page } from '../http/fields.js';
import { cursorText, readCursor, toPage } from '../http/paging.js';
import { badField, conflict, notFound } from '../http/problem.js';
import { parseExactly } from '../http/raw-json.js';
import {
  asWritten,
  deleteVersion,
  lockType,
  readCatalogue,
  readWritten,
  saveVersion,
  type Written,
} from './catalogue.repository.js';
import type { EventTypeView, NewVersion, TypeQuery, VersionParams, VersionPatch } from './catalogue.schemas.js';
import { checkDefinition, tryDowngrade } from './version-check.js';
import { VersionUse } from './version-use.service.js';

const position = z.tuple([cursorText, z.int()]);

const unknownVersion = ({ type, version }: VersionParams) => notFound('event type', `${type}, version ${version}`);

async function findVersion(database: Queryable, params: VersionParams): Promise<CatalogueEntry> {
  const entry = (await readCatalogue(database, params.type)).find(params.type, params.version);
  if (!entry) throw unknownVersion(params);
  return entry;
}

function refuseBuiltIn({ built_in, type, schema_version }: CatalogueEntry): void {
  if (built_in) throw conflict(`Version ${schema_version} of ${type} is built in`);
}

/** A client that sends back a whole reply has most likely parsed it, and so rounded its numbers without meaning to. */
function isSameExample(given: string, stored: string | undefined, isSentBack: boolean): boolean {
  if (stored === undefined) return false;
  const forms = isSentBack ? [stored, JSON.stringify(JSON.parse(stored))] : [stored];
  return forms.some((form) => isDeepStrictEqual(parseExactly(given), parseExactly(form)));
}

async function findNewestOwn(database: Queryable, params: VersionParams): Promise<CatalogueEntry> {
  const { type, version } = params;
  const entry = await findVersion(database, params);
  refuseBuiltIn(entry);
  if ((await readCatalogue(database, type)).find(type, version + 1))
    throw conflict(`Version ${version + 1} of ${type} rests on this one`);
  return entry;
}

async function present(database: Queryable, entries: CatalogueEntry[]): Promise<EventTypeView[]> {
  const written = await readWritten(database, entries);
  return entries.map((entry, place) => asWritten(entry, written[place]!));
}

/** A refusal after the write rolls the transaction back. */
async function save(
  transaction: Queryable,
  { type, version }: VersionParams,
  definition: EventTypeDefinition,
  written: Written,
  createdAt: Date,
): Promise<EventTypeView> {
  checkDefinition(version, definition);
  await saveVersion(transaction, type, version, definition, written, createdAt);
  const catalogue = await readCatalogue(transaction, type);
  if (version > 1) tryDowngrade(catalogue, type, version, definition.example);
  return asWritten(catalogue.find(type, version)!, written);
}

@Injectable()
export class CatalogueService {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
    private readonly use: VersionUse,
  ) {}

  async list({ type, cursor, limit }: TypeQuery): Promise<Page<EventTypeView>> {
    const [lastType, lastVersion] = readCursor(position, cursor) ?? ['', 0];
    const catalogue = await readCatalogue(this.database, type);
    const entries = (type ? catalogue.versionsOf(type) : catalogue.entries()).filter((entry) =>
      entry.type === lastType ? entry.schema_version > lastVersion : entry.type > lastType,
    );
    const page = toPage(
      entries,
      limit,
      (entry) => [entry.type, entry.schema_version],
      (entry) => entry,
    );
    return { ...page, data: await present(this.database, page.data) };
  }

  async get(params: VersionParams): Promise<EventTypeView> {
    return (await present(this.database, [await findVersion(this.database, params)]))[0]!;
  }

  async add(
    caller: Caller,
    { type, schema_version, replace_built_in, ...definition }: NewVersion,
    written: Written,
  ): Promise<EventTypeView> {
    if (replace_built_in && schema_version !== 1) throw badField('replace_built_in', 'needs schema_version 1');
    if (replace_built_in) await this.refuseReplacingPublished(type);
    return this.changes.inSql(caller, async (transaction) => {
      await lockType(transaction, type);
      const versions = (await readCatalogue(transaction, type)).versionsOf(type);
      const next = versions.length + 1;
      const version = schema_version ?? next;
      // A shop that publishes its own shape under a built-in name may say what its version 1 is.
      const replacesBuiltIn = replace_built_in && versions.at(-1)?.built_in;
      if (versions[0]?.built_in && !replacesBuiltIn && (version === 1 || !definition.downgrade))
        throw badField('type', `"${type}" is built in. Choose another name, or add version ${next} with a downgrade`);
      // The later built-in versions lead back to the shape that is replaced.
      if (replacesBuiltIn)
        for (const later of versions.slice(1)) {
          await this.use.refusePinned(transaction, later);
          await deleteVersion(transaction, type, later.schema_version);
        }
      if (version < next && !replacesBuiltIn)
        throw conflict(`Version ${version} of ${type} exists and cannot change. Add version ${next}.`);
      if (version > next) throw badField('schema_version', `must be ${next}: versions count up from 1`);

      // The time is compared with that of endpoints, so it comes from the same clock as theirs.
      return save(transaction, { type, version }, definition, written, sharedClock.now());
    });
  }

  update(
    caller: Caller,
    params: VersionParams,
    { expected, ...patch }: VersionPatch,
    writtenExample?: string,
    readOnly: ReadOnlyFields = {},
  ): Promise<EventTypeView> {
    return this.changes.inSql(caller, async (transaction) => {
      await lockType(transaction, params.type);
      const entry = await findVersion(transaction, params);
      checkExpected({ example: null, ...entry }, expected, patch);
      const { type, schema_version, description, schema, example, downgrade, created_at } = entry;
      const [stored] = (await readWritten(transaction, [entry])) as [Written];
      refuseChanged(readOnly, { type, schema_version, schema: JSON.parse(stored.schema) });
      const keepsExample = !writtenExample || isSameExample(writtenExample, stored.example, 'schema' in readOnly);
      if (keepsExample && repeats(entry, { ...patch, example })) return asWritten(entry, stored);
      refuseBuiltIn(entry);
      const written = { ...stored, example: keepsExample ? stored.example : writtenExample };
      return save(
        transaction,
        params,
        { description, schema, example, downgrade, ...patch },
        written,
        new Date(created_at!),
      );
    });
  }

  async withdraw(caller: Caller, params: VersionParams): Promise<void> {
    const { type, version } = params;
    // The built-in version 1 takes the place of one's own, so neither events nor pins are left without a version.
    const restoresBuiltIn = version === 1 && builtInEntries().has(`${type}@1`);
    // Before the transaction, which must not hold its lock and its connection while the log catches up.
    if (!restoresBuiltIn) await this.use.refusePublished(await findNewestOwn(readerFor(caller, this.database), params));
    await this.changes.inSql(caller, async (transaction) => {
      await lockType(transaction, type);
      const entry = await findNewestOwn(transaction, params);
      if (!restoresBuiltIn) await this.use.refusePinned(transaction, entry);
      await deleteVersion(transaction, type, version);
    });
  }

  /** Replacing a built-in type withdraws its later versions. As for any withdrawal, call it before the transaction. */
  private async refuseReplacingPublished(type: string): Promise<void> {
    const versions = (await readCatalogue(this.database, type)).versionsOf(type);
    if (versions.at(-1)?.built_in) for (const later of versions.slice(1)) await this.use.refusePublished(later);
  }
}
