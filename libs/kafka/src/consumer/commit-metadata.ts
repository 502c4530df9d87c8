// What a commit says besides its offset. It is a stored format: see docs/formats.md before changing it.
import type { AssignedPartition } from './batch.js';
import type { LogVersion } from './log-versions.js';

/** Brokers take 4,096 characters by default. Leaving the last runs out repeats their work, and loses none. */
const MOST_RUNS = 50;

export interface CommitMetadata extends Pick<AssignedPartition, 'provisional' | 'note'> {
  /** Undefined, like `handled`, in a commit by an earlier release or by an operator's tool. */
  version: LogVersion | undefined;
  /** How far the handler has come. The commit itself waits until its work is durable. */
  handled: number | undefined;
}

/** `<topic id>:<leader epoch>:<handled>`, then `:<settings version>@<offset>` for each provisional run, then `|<note>`. */
export function writeMetadata(metadata: CommitMetadata & { version: LogVersion }): string {
  const { version, handled, provisional, note } = metadata;
  const runs = provisional.slice(0, MOST_RUNS).map(({ settingsVersion, end }) => `${settingsVersion}@${end}`);
  return [version.topicId, version.epoch, handled, ...runs].join(':') + (note && `|${note}`);
}

export function readMetadata(text: string | null | undefined): CommitMetadata {
  const [, topicId, epoch, handled, runs = '', note = ''] =
    /^([0-9a-f]{32}):(\d+):(\d+)([^|]*)\|?(.*)$/.exec(text ?? '') ?? [];
  return {
    version: topicId ? { topicId, epoch: Number(epoch) } : undefined,
    handled: handled ? Number(handled) : undefined,
    provisional: [...runs.matchAll(/:(\d+)@(\d+)/g)].map(([, settingsVersion, end]) => ({
      settingsVersion: Number(settingsVersion),
      end: Number(end),
    })),
    note,
  };
}
