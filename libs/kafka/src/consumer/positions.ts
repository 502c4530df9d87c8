// An offset means something only in the log that it was read from. A broker that loses its last records, or a topic
// that is made anew, gives the same offsets to other records. So each commit also names its log's version.
import type { Topic } from '#contracts';
import { log, type Config } from '#runtime';
import { prefixed } from '../client.js';
import type { Commit, Group } from '../patches/index.js';
import type { OwnedPartition } from './assignment.js';
import { readMetadata, writeMetadata } from './commit-metadata.js';
import { byTopic, readLogs, type LogState, type LogVersion } from './log-versions.js';
import { loadNote, storeNote } from './notes.js';
import { OffsetTracker } from './offset-tracker.js';

/** The offset from which a log may hold records that were not read, for a reader that has come to `offset`. */
export function firstUnread(offset: number, known: LogVersion | undefined, { version, end }: LogState): number {
  if (known && known.topicId !== version.topicId) return 0;
  if (offset <= end) return offset;
  // Where the epoch that was read ends, the lost records began. With no newer epoch to show that, all is read again.
  return known && known.epoch < version.epoch ? Math.max(0, end) : 0;
}

export async function readFirstOffset({ cluster }: Group, topic: string, partition: number): Promise<number> {
  const [answer] = await cluster.fetchTopicsOffset([{ topic, partitions: [{ partition }], fromBeginning: true }]);
  return Number(answer!.partitions[0]!.offset);
}

/** Where a member that has just joined reads on: at the group's commits, or where a log has lost records before those. */
export async function readPositions(group: Group, config: Config): Promise<OwnedPartition[]> {
  const topics = group.assigned().map(({ topic, partitions }) => ({
    topic,
    partitions: partitions.map((partition) => ({ partition })),
  }));
  if (topics.length === 0) return [];
  const [{ responses }] = await Promise.all([
    group.coordinator.offsetFetch({ groupId: group.groupId, topics: topics as never }),
    group.offsetManager.resolveOffsets(),
  ]);
  const stored = (responses as unknown as { topic: string; partitions: Commit[] }[]).flatMap(({ topic, partitions }) =>
    partitions.map(({ partition, metadata }) => ({ name: topic, partition, ...readMetadata(metadata) })),
  );
  const logs = await readLogs(group.cluster, stored);
  // One at a time: kafkajs opens a socket for each fetch that finds its connection closed, and forgets all but the last.
  const notes: string[] = [];
  for (const one of stored) notes.push(await loadNote(group, one, one.note));
  const owned = stored.map(
    async ({ name, partition, version, provisional, note: text }, index): Promise<OwnedPartition> => {
      const committed = Number(group.offsetManager.committedOffsets()[name]![partition]);
      let start = firstUnread(committed, version, logs[index]!);
      const shortened = start < committed;
      if (shortened) {
        start = Math.max(start, await readFirstOffset(group, name, partition));
        log.error(
          { group: group.groupId, topic: name, partition, committed, start },
          'Kafka has lost records that were already read; reading on from where its log differs',
        );
      }
      for (const run of provisional) run.end = firstUnread(run.end, version, logs[index]!);
      const topic = name.slice(prefixed(config, '').length) as Topic;
      const note = notes[index]!;
      return {
        topic,
        name,
        partition,
        offsets: new OffsetTracker(start),
        version: logs[index]!.version,
        shortened,
        provisional,
        note,
        committedNote: { note, text },
      };
    },
  );
  return Promise.all(owned);
}

/** Whether the logs still hold all that was fetched. If so, the partitions move on to their logs' current versions. */
export async function confirmPositions(group: Group, partitions: readonly OwnedPartition[]): Promise<boolean> {
  // Taken first, because other brokers' fetches go on meanwhile.
  const read = partitions.map((owned) => ({
    ...owned,
    offset: Math.max(owned.offsets.fetched, owned.offsets.skipped, ...owned.provisional.map(({ end }) => end)),
  }));
  const logs = await readLogs(group.cluster, read);
  if (read.some(({ offset, version }, index) => firstUnread(offset, version, logs[index]!) < offset)) return false;
  for (const [index, owned] of partitions.entries()) {
    const { version } = logs[index]!;
    if (version.topicId !== owned.version.topicId || version.epoch > owned.version.epoch) owned.version = version;
  }
  return true;
}

export async function commitPositions(group: Group, points: ReadonlyMap<OwnedPartition, number>): Promise<void> {
  await Promise.all([...points.keys()].map((owned) => storeNote(group, owned)));
  const moved = [...points].flatMap(([{ name, partition, offsets, version, provisional, committedNote }, offset]) => {
    // Reading again for a restored database does not move the commit back.
    if (offset < (offsets.committed ?? 0)) return [];
    while (provisional[0] && provisional[0].end <= offset) provisional.shift();
    const metadata = writeMetadata({ version, handled: offsets.readPoint, provisional, note: committedNote.text });
    const isStored = offset === offsets.committed && metadata === offsets.committedMetadata;
    return isStored ? [] : [{ name, partition, offsets, offset, metadata }];
  });
  if (moved.length === 0) return;
  const topics = byTopic(moved).map(([topic, own]) => ({
    topic,
    partitions: own.map(({ partition, offset, metadata }) => ({ partition, offset: String(offset), metadata })),
  }));
  await group.commitOffsets({ topics });
  for (const { offsets, offset, metadata } of moved) {
    offsets.committed = offset;
    offsets.committedMetadata = metadata;
  }
}
