import { execute } from './execute.js';
import { program } from './program.js';

export interface ConsumedRecord {
  partition: number;
  offset: number;
  timestamp: number;
  key: string | null;
  value: string | null;
  headers: Record<string, string>;
}

export interface ProduceOptions {
  key?: string;
  partition?: number;
  headers?: Record<string, string>;
  codec?: 'gzip' | 'snappy' | 'lz4' | 'zstd';
  /** Further arguments of kcat. */
  args?: string[];
}

type KcatLine = Omit<ConsumedRecord, 'timestamp' | 'value' | 'headers'> & {
  ts: number;
  payload: string | null;
  headers?: string[];
};

/** Separates records in place of a line break, which a value may hold. */
const DELIMITER = '~~next-record~~';

async function run(brokers: string[], args: string[], input?: Buffer): Promise<string> {
  const { code, stdout, stderr } = await execute(await program('kcat'), ['-b', brokers.join(), ...args], { input });
  if (code !== 0) throw new Error(`kcat ${args.join(' ')} failed: ${stderr}`);
  return stdout;
}

/** An independent Kafka client, as a shop or a new consumer would use. Topics are named in full. */
export const kcat = {
  /** Writes one record for each value. An object goes as JSON. */
  async produce(brokers: string[], topic: string, values: (string | Buffer | object)[], options: ProduceOptions = {}) {
    const { key, partition, headers = {}, codec, args = [] } = options;
    const flags = [
      ...(key === undefined ? [] : ['-k', key]),
      ...(partition === undefined ? [] : ['-p', String(partition)]),
      ...(codec ? ['-z', codec] : []),
      ...Object.entries(headers).flatMap(([name, value]) => ['-H', `${name}=${value}`]),
    ];
    const input = values.flatMap((value) => [
      Buffer.isBuffer(value) ? value : Buffer.from(typeof value === 'string' ? value : JSON.stringify(value)),
      Buffer.from(DELIMITER),
    ]);
    const produce = ['-P', '-t', topic, '-D', DELIMITER, '-X', 'message.max.bytes=10000000'];
    await run(brokers, [...produce, ...flags, ...args], Buffer.concat(input));
  },

  /** Reads all that the topic holds now. */
  async consume(brokers: string[], topic: string, args: string[] = []): Promise<ConsumedRecord[]> {
    const output = await run(brokers, ['-C', '-t', topic, '-e', '-q', '-J', '-X', 'fetch.wait.max.ms=10', ...args]);
    return output
      .split('\n')
      .filter(Boolean)
      .map((line) => {
        const { partition, offset, ts, key, payload, headers: flat = [] } = JSON.parse(line) as KcatLine;
        const headers = Object.fromEntries(flat.flatMap((name, at) => (at % 2 ? [] : [[name, flat[at + 1]!]])));
        return { partition, offset, timestamp: ts, key, value: payload, headers };
      });
  },
};
