import { readEnvelope, writeEnvelope, type Catalogue } from '#contracts';
import type { Shaping } from './shape.js';

interface Addresses {
  publicUrl?: string;
  apiPort: number;
}

/** An envelope whose data is only the entity's id and a link to the event. */
export function thinEnvelope(
  endpoint: Shaping,
  catalogue: Catalogue,
  { publicUrl, apiPort }: Addresses,
  entityId: string,
  body: Buffer,
): Buffer {
  const { head } = readEnvelope(body);
  head.schema_version = Math.min(head.schema_version, catalogue.versionFor(endpoint, head.type));
  const object = entityId === head.id ? undefined : { id: entityId };
  const url = `${publicUrl?.replace(/\/+$/, '') ?? `http://localhost:${apiPort}`}/v1/events/${head.id}`;
  return writeEnvelope(head, JSON.stringify({ object, url }));
}
