import type { Source } from '#contracts';
import type { Entity, EntityKind } from '../adapter.js';
import { ADAPTERS } from '../adapters.js';
import { MessageFault } from '../faults.js';

/** Null where the source drops this view. `views` is undefined for what belongs to the whole shop. */
export function storeFor(
  { platform, store_id, options }: Pick<Source, 'platform' | 'store_id' | 'options'>,
  views: string[] | undefined,
): string | null {
  const map = options.store_map;
  if (!views || Object.keys(map).length === 0) return store_id;
  const name = views.find((view) => Object.hasOwn(map, view));
  if (name !== undefined) return map[name]!;
  // "All others" holds only if the view cannot be a listed one under another name.
  const sortOf = (view: string) => ADAPTERS[platform].sortOfView?.(view);
  const sorts = views.map(sortOf);
  if ('*' in map && Object.keys(map).every((key) => key === '*' || sorts.includes(sortOf(key)))) return map['*'];
  throw new MessageFault(
    'unmapped_view',
    views.length > 0
      ? `The store view or sales channel "${views.join('" or "')}" is not in the source's store_map`
      : "The message names no store view or sales channel, which the source's store_map needs",
  );
}

/** All known names of an entity's store view, with those that its message gave. */
export function viewsOf(source: Source, kind: EntityKind, entity: Entity, given: string[] = []): string[] | undefined {
  const own = ADAPTERS[source.platform].viewsOf?.(kind, entity.fields);
  return own && [...new Set([...own, ...(entity.views ?? []), ...given])];
}

/** The entity's store view, if the source's map may list it under a name that only the shop's API knows. */
export function needsOtherNames(source: Source, kind: EntityKind, entity: Entity): string | undefined {
  const adapter = ADAPTERS[source.platform];
  if (!adapter.sortOfView) return undefined;
  const [view] = adapter.viewsOf?.(kind, entity.fields) ?? [];
  const names = Object.keys(source.options.store_map).filter((name) => name !== '*');
  if (view === undefined || names.includes(view)) return undefined;
  return names.some((name) => adapter.sortOfView!(name) !== adapter.sortOfView!(view)) ? view : undefined;
}
