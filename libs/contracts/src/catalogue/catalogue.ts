import type { Endpoint } from '../endpoint.js';
import { patternsMatching } from '../event-types.js';
import { builtInEntries } from './built-in.js';
import type { CatalogueEntry, EventTypeDefinition } from './definition.js';
import { compileSchema, type SchemaCheck } from './json-schema.js';

/**
 * The user's own types, by `<type>@<schema_version>`. A built-in version after the first has a row too, whose
 * definition is null: it says when that version came to this installation.
 */
type OwnTypes = ReadonlyMap<string, { type: string; schema_version: number; definition: unknown; created_at?: string }>;

const checks = new WeakMap<object, SchemaCheck>();

/** The built-in event types and the user's own. It is a view: a change to the map shows at once. */
export class Catalogue {
  /** An event may be accepted in a version while that is being withdrawn, so `withdrawn` ones still lead back. */
  constructor(
    private readonly own: OwnTypes,
    private readonly withdrawn?: OwnTypes,
  ) {}

  find(type: string, version: number): CatalogueEntry | undefined {
    const key = `${type}@${version}`;
    const row = this.own.get(key);
    if (!row?.definition) return row || version === 1 ? builtInEntries().get(key) : undefined;
    const definition = row.definition as EventTypeDefinition;
    return { type, schema_version: version, ...definition, built_in: false, created_at: row.created_at ?? null };
  }

  /** The steps from a version to the one before it. */
  downgradeOf(type: string, version: number): EventTypeDefinition['downgrade'] {
    return (this.find(type, version) ?? new Catalogue(this.withdrawn ?? new Map()).find(type, version))?.downgrade;
  }

  /** Oldest first. Versions count from 1 without a gap. */
  versionsOf(type: string): CatalogueEntry[] {
    const versions: CatalogueEntry[] = [];
    for (let entry = this.find(type, 1); entry; entry = this.find(type, versions.length + 1)) versions.push(entry);
    return versions;
  }

  /** Every version of every type, by name. */
  entries(): CatalogueEntry[] {
    const types = new Set([...builtInEntries().values(), ...this.own.values()].map(({ type }) => type));
    return [...types].sort().flatMap((type) => this.versionsOf(type));
  }

  /** The types that have more than one version, by name. */
  typesWithVersions(): string[] {
    return [...this.own.values()].flatMap(({ type, schema_version }) => (schema_version === 2 ? type : [])).sort();
  }

  /** Why `data` is not that version of the type, or undefined. A type that the catalogue does not know has no fault. */
  faultOf(type: string, version: number, data: unknown): string | undefined {
    const schema = this.find(type, version)?.schema;
    if (!schema) {
      const newest = this.versionsOf(type).length;
      return newest > 0 ? `${type} has no version ${version}; its newest is ${newest}` : undefined;
    }
    let check = checks.get(schema);
    if (!check) {
      check = compileSchema(schema, { isChecked: true });
      checks.set(schema, check);
    }
    const fault = check(data);
    return fault && `${fault}, in version ${version} of ${type}`;
  }

  /**
   * The newest version of a type that an endpoint takes: its pin or, so that a new version surprises nobody, the
   * newest that there was when the endpoint was made. Infinity if nothing is newer than that.
   */
  versionFor(endpoint: Pick<Endpoint, 'schema_versions' | 'created_at'>, type: string): number {
    const pins = endpoint.schema_versions;
    if (Object.keys(pins).length > 0) {
      const pattern = patternsMatching(type).find((candidate) => Object.hasOwn(pins, candidate));
      if (pattern) return pins[pattern]!;
    }
    for (let version = 1; ; version++) {
      const key = `${type}@${version + 1}`;
      const next = this.own.get(key);
      if (!next) return this.withdrawn?.has(key) && this.find(type, version) ? version : Infinity;
      if (Date.parse(next.created_at ?? '') > endpoint.created_at.getTime()) return version;
    }
  }
}
