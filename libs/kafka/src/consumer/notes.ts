// A note is text from a partition's owner to the next. One that is too long for a commit's metadata is written as a
// record of the partition, and the commit has its offset. It is a stored format: see docs/formats.md before changing it.
import type { Broker } from 'kafkajs';
import { writePack } from '#contracts';
import { describeError, keepTrying, log, within } from '#runtime';
import type { Group } from '../patches/index.js';
import { typeOf } from '../producer/produce-client.js';
import type { OwnedPartition } from './assignment.js';
import { headerOf, type KafkaRecord } from './batch.js';

const HEADER = 'cartwire-note';
/** Brokers take 4,096 characters of metadata by default. */
const LONGEST_IN_COMMIT = 3500;
const WRITE_MS = 2000;

type Partition = Pick<OwnedPartition, 'name' | 'partition'>;

/** Its value is a pack without items, which every release passes over. */
export const noteRecord = (note: string) => ({ value: writePack('steps', []), headers: { [HEADER]: note } });

export const noteOf = (record: KafkaRecord): string | undefined => headerOf(record, HEADER);

async function leaderOf({ cluster }: Group, { name, partition }: Partition): Promise<Broker> {
  await cluster.refreshMetadata();
  return cluster.findBroker({ nodeId: Object.keys(cluster.findLeaderForPartitions(name, [partition]))[0]! });
}

async function append(group: Group, owned: Partition, note: string): Promise<string> {
  const partitions = [{ partition: owned.partition, messages: [noteRecord(note)] }];
  const leader = await leaderOf(group, owned);
  const topicData = [{ topic: owned.name, partitions }];
  const { topics } = (await leader.produce({ topicData, acks: -1, timeout: WRITE_MS })) as {
    topics: { partitions: { baseOffset: string }[] }[];
  };
  return topics[0]!.partitions[0]!.baseOffset;
}

/** Has `committedNote` stand for the note. A write that Kafka refuses must not cost the commit, so it cuts the note short. */
export async function storeNote(group: Group, owned: OwnedPartition): Promise<void> {
  const { note } = owned;
  if (note === owned.committedNote.note) return;
  let text = note.slice(0, LONGEST_IN_COMMIT);
  try {
    const write = () => keepTrying('write a note', () => append(group, owned, note), AbortSignal.timeout(WRITE_MS));
    if (text !== note) text = `@${await within(2 * WRITE_MS, write())}`;
  } catch (error) {
    log.error({ topic: owned.name, error: describeError(error) }, "a partition's next owner gets a part of its note");
  }
  owned.committedNote = { note, text };
}

/** The note that a commit's text stands for. It is empty if Kafka no longer has the record. */
export async function loadNote(group: Group, owned: Partition, text: string): Promise<string> {
  const fetchOffset = /^@(\d+)$/.exec(text)?.[1];
  if (fetchOffset === undefined) return text;
  // A broker gives the first record batch whole, whatever the limit.
  const topics = [{ topic: owned.name, partitions: [{ partition: owned.partition, fetchOffset, maxBytes: 1 }] }];
  try {
    const leader = await leaderOf(group, owned);
    const answer = (await leader.fetch({ topics, maxWaitTime: WRITE_MS })) as {
      responses: { partitions: { messages: KafkaRecord[] }[] }[];
    };
    const record = answer.responses[0]?.partitions[0]?.messages[0];
    return (record && noteOf(record)) ?? '';
  } catch (error) {
    if (typeOf(error) === 'OFFSET_OUT_OF_RANGE') return '';
    throw error;
  }
}
