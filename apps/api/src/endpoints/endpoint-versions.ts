import { patternsMatching, type Catalogue, type Endpoint } from '#contracts';
import type { Queryable } from '#database';
import { lockType, readCatalogue } from '../catalogue/catalogue.repository.js';
import { badField } from '../http/problem.js';
import type { EndpointView } from './endpoints.schemas.js';

type Pins = Endpoint['schema_versions'];
type VersionedEndpoint = Pick<Endpoint, 'event_types' | 'schema_versions' | 'created_at'>;

/** The version that an endpoint gets of each of its types that has several. */
export function versionsFor(endpoint: VersionedEndpoint, catalogue: Catalogue): EndpointView['versions'] {
  return catalogue.typesWithVersions().flatMap((type) => {
    const patterns = patternsMatching(type);
    if (!patterns.some((pattern) => endpoint.event_types.includes(pattern))) return [];
    const newest_version = catalogue.versionsOf(type).length;
    return {
      type,
      schema_version: Math.min(catalogue.versionFor(endpoint, type), newest_version),
      newest_version,
      pinned: patterns.some((pattern) => Object.hasOwn(endpoint.schema_versions, pattern)),
    };
  });
}

/** Refuses a pin that would do nothing. One that is stored already stays, so that it blocks no other change. */
export async function checkPins(transaction: Queryable, pins: Pins, stored: Pins = {}): Promise<void> {
  const added = Object.keys(pins).filter((pattern) => pins[pattern] !== stored[pattern]);
  if (added.length === 0) return;
  // The locks keep a version from being withdrawn meanwhile. Taken in one order, they cannot deadlock.
  for (const pattern of added.sort()) await lockType(transaction, pattern);
  const entries = (await readCatalogue(transaction)).entries();
  for (const pattern of added) {
    const versions = entries.filter(({ type }) => patternsMatching(type).includes(pattern));
    const newest = Math.max(0, ...versions.map(({ schema_version }) => schema_version));
    if (newest === 0) throw badField('schema_versions', `cannot name "${pattern}": the catalogue has no such type`);
    if (pins[pattern]! > newest)
      throw badField(
        'schema_versions',
        `cannot name version ${pins[pattern]} of "${pattern}": its newest is ${newest}`,
      );
  }
}
