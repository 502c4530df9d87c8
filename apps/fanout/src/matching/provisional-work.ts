import type { AssignedPartition, KafkaRecord, ProvisionalRun } from '#kafka';

const keyOf = ({ topic, partition }: Pick<KafkaRecord, 'topic' | 'partition'>) => `${topic}/${partition}`;

/** Notes that the records before `end` were matched under a version. Those that are in a run already stay in it. */
function extend(runs: ProvisionalRun[], settingsVersion: number, end: number): void {
  const last = runs.at(-1);
  if (last && last.end >= end) return;
  if (last?.settingsVersion === settingsVersion) last.end = end;
  else runs.push({ settingsVersion, end });
}

/** Which uncommitted records were matched under which unconfirmed settings, by this process or a partition's last owner. */
export class ProvisionalWork {
  /** `matched` has all that was sent to the producer. `durable` has what Kafka has acknowledged, and goes into commits. */
  private readonly partitions: Map<string, { matched: ProvisionalRun[]; durable: ProvisionalRun[] }>;
  private isEmpty: boolean;
  private writing = 0;

  constructor(partitions: AssignedPartition[]) {
    this.partitions = new Map(
      partitions.map((one) => [keyOf(one), { matched: structuredClone(one.provisional), durable: one.provisional }]),
    );
    this.isEmpty = partitions.every(({ provisional }) => provisional.length === 0);
  }

  /** Whether records that were matched under a version may still be read again. */
  has(version: number): boolean {
    const runs = [...this.partitions.values()].flatMap(({ durable }) => durable);
    return this.writing > 0 || runs.some(({ settingsVersion }) => settingsVersion === version);
  }

  /** The version of the settings that a record has been matched under, if it has. */
  versionOf(record: KafkaRecord): number | undefined {
    if (this.isEmpty) return undefined;
    return this.partitions.get(keyOf(record))?.matched.find(({ end }) => record.offset < end)?.settingsVersion;
  }

  /** Notes records whose deliveries are durable once `written` resolves. Resolves when commits can tell of them. */
  add(records: readonly KafkaRecord[], version: number, written: Promise<void>): Promise<void> {
    const lasts = new Map(records.map((record) => [this.partitions.get(keyOf(record))!, record.offset]));
    this.isEmpty = false;
    for (const [{ matched }, offset] of lasts) extend(matched, version, offset + 1);
    this.writing++;
    // An `await` here would keep the records in memory meanwhile.
    return written.then(() => {
      this.writing--;
      for (const [{ durable }, offset] of lasts) extend(durable, version, offset + 1);
    });
  }
}
