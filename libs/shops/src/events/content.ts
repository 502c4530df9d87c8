import type { Content } from '../adapter.js';
import type { Fields } from '../reading/fields.js';
import { dtoKindOf, isDeletion } from './types.js';

export function foreign(object: Fields, idField = 'id'): Content {
  const id = typeof object.value === 'object' ? object.at(idField).value : undefined;
  const usable = typeof id === 'number' || typeof id === 'string';
  return { form: 'foreign', id: (usable && object.optionalId(idField)) || undefined, json: object.json };
}

/** What a platform's object is to an event of one of our types. `type` is undefined for an unknown topic. */
export function contentOf(type: string | undefined, object: Fields): Content {
  if (type === undefined) return foreign(object);
  if (isDeletion(type)) return { form: 'deleted', id: object.id() };
  return { form: 'whole', kind: dtoKindOf(type)!, entity: { fields: object } };
}

/** The id of the entity that a change is about. Of all platforms' objects only Magento's order calls it `entity_id`. */
export function entityIdIn(content: Content): string | undefined {
  if (content.form !== 'whole') return content.id;
  const { fields } = content.entity;
  return fields.optionalId('id') ?? fields.optionalId('entity_id') ?? undefined;
}
