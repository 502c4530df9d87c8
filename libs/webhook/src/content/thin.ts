import { readEnvelope, writeEnvelope, type Catalogue } from '#contracts';
import { FieldError } from '../field-error.js';
import type { Shaping } from './shape.js';

/** No process can tell by itself where receivers reach the API, so a thin payload needs the operator to say it. */
export function requirePublicUrl({ publicUrl }: { publicUrl?: string }): string {
  if (publicUrl) return publicUrl;
  throw new FieldError('payload', 'cannot be "thin" until CARTWIRE_PUBLIC_URL is set, since its links begin with that');
}

/** An envelope whose data is only the entity's id and a link to the event. */
export function thinEnvelope(
  endpoint: Shaping,
  catalogue: Catalogue,
  publicUrl: string,
  entityId: string,
  body: Buffer,
): Buffer {
  const { head } = readEnvelope(body);
  head.schema_version = Math.min(head.schema_version, catalogue.versionFor(endpoint, head.type));
  const object = entityId === head.id ? undefined : { id: entityId };
  const url = `${publicUrl.replace(/\/+$/, '')}/v1/events/${head.id}`;
  return writeEnvelope(head, JSON.stringify({ object, url }));
}
