import { useInstallation } from '../api/lookups.js';
import type { SourceView } from '../api/types.js';
import { Copyable } from '../parts/copy.js';

/** The API gives only a path where the operator has not said how shops reach ingest. */
export function SourceUrl({ source: { url } }: { source: SourceView }) {
  const base = useInstallation().data?.ingest_url ?? '';
  return <Copyable text={url.startsWith('/') ? base + url : url} name="address" />;
}
