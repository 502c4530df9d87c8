// A broker of somebody else's cluster, over a socket that the caller has opened. kafkajs's own producer would dial
// whatever the cluster advertises, and would fail a whole request for the fault of one partition.
import type { Socket } from 'node:net';
import type { Message, SASLOptions } from 'kafkajs';
import { internal, kafkajs } from './patches/index.js';

/** Far more than the metadata of one topic. kafkajs would buffer as much as a server announces. */
const ANSWER_BYTES = 8 << 20;
/** The caller has the deadline, and ends a request by closing the socket. */
const NO_TIMEOUT_MS = 600_000;

export interface ForeignLogin {
  mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512';
  username: string;
  password: string;
}

/** By partition. Undefined for one that has no leader. */
export type Leaders = ({ host: string; port: number } | undefined)[];

/** An error that a broker has answered with. `type` is its name in Kafka's protocol. */
export class BrokerError extends Error {
  constructor(
    readonly type: string,
    message: string,
  ) {
    super(`${message} (${type})`);
  }
}

interface Exchange {
  response: object;
}

interface Broker {
  connect(): Promise<void>;
  lookupRequest(apiKey: number, versions: unknown): (fields: object) => Exchange;
  connectionPool: { send(exchange: Exchange): Promise<unknown> };
}

interface MetadataAnswer {
  brokers: { nodeId: number; host: string; port: number }[];
  topicMetadata: { topicErrorCode: number; partitionMetadata: { partitionId: number; leader: number }[] }[];
}

interface ProduceAnswer {
  topics: { partitions: { partition: number; errorCode: number; baseOffset: string }[] }[];
}

const Broker = internal<new (options: object) => Broker>('broker');
const ConnectionPool = internal<new (options: object) => object>('network/connectionPool');
const { requests } = internal<{ requests: Record<string, unknown> }>('protocol/requests');
const apiKeys = internal<Record<string, number>>('protocol/requests/apiKeys');
const { errorCodes } = internal<{ errorCodes: { code: number; type: string; message: string }[] }>('protocol/error');
const murmur2 = internal<(key: string) => number>('producer/partitioners/default/murmur2');

/** As Java's clients place a key. */
export const partitionOfKey = (key: string, partitions: number): number => (murmur2(key) & 0x7fffffff) % partitions;

function errorOf(code: number): BrokerError {
  const known = errorCodes.find((error) => error.code === code);
  return new BrokerError(known?.type ?? `error ${code}`, known?.message ?? 'The broker refused the request');
}

/** What kafkajs needs of a socket. Bytes that it cannot parse end the connection, and not the process. */
function guarded(socket: Socket) {
  let answerBytes = 0;
  const onData = (parse: (chunk: Buffer) => void) => (chunk: Buffer) => {
    try {
      answerBytes += chunk.length;
      if (answerBytes > ANSWER_BYTES) throw new Error('too long');
      parse(chunk);
    } catch {
      socket.destroy(new Error("the answer is not in Kafka's protocol"));
    }
  };
  return {
    on(event: string, listener: (value: unknown) => void) {
      if (event === 'data') socket.on(event, onData(listener));
      if (event !== 'error') return;
      // Every end is reported as an error, which makes kafkajs fail its requests and clear its timers.
      const report = () => listener(socket.errored ?? new Error('the broker hung up'));
      if (socket.closed) process.nextTick(report);
      else socket.once('close', report);
    },
    write(bytes: Buffer) {
      answerBytes = 0;
      socket.write(bytes);
    },
    end: () => socket.destroy(),
    unref: () => undefined,
  };
}

export class ForeignBroker {
  private constructor(private readonly broker: Broker) {}

  /** It never connects again: once the socket has closed, every request fails. */
  static async over(socket: Socket, login: ForeignLogin | undefined): Promise<ForeignBroker> {
    const logger = new kafkajs.Kafka({ brokers: [], logLevel: kafkajs.logLevel.NOTHING }).logger();
    const connectionPool = new ConnectionPool({
      logger,
      clientId: 'cartwire',
      sasl: login && ({ ...login } as SASLOptions),
      connectionTimeout: NO_TIMEOUT_MS,
      enforceRequestTimeout: false,
      socketFactory({ onConnect }: { onConnect: () => void }) {
        if (!socket.destroyed) process.nextTick(onConnect);
        return guarded(socket);
      },
    });
    const broker = new Broker({ connectionPool, logger, allowAutoTopicCreation: false });
    await broker.connect().catch((error: Error & { type?: string }) => {
      // kafkajs also calls it a failed login if the connection breaks during one.
      const refused = error.name === 'KafkaJSSASLAuthenticationError' && !socket.destroyed;
      socket.destroy();
      const type = refused ? 'SASL_AUTHENTICATION_FAILED' : error.type;
      throw type ? new BrokerError(type, error.message) : error;
    });
    return new ForeignBroker(broker);
  }

  async leadersOf(topic: string): Promise<Leaders> {
    const fields = { topics: [topic], allowAutoTopicCreation: false };
    const { brokers, topicMetadata } = await this.ask<MetadataAnswer>('Metadata', fields);
    const { topicErrorCode, partitionMetadata } = topicMetadata[0]!;
    if (topicErrorCode !== 0) throw errorOf(topicErrorCode);
    return partitionMetadata
      .sort((a, b) => a.partitionId - b.partitionId)
      .map(({ leader }) => brokers.find(({ nodeId }) => nodeId === leader));
  }

  /** Waits for all in-sync replicas. Gives each partition's first offset, or its error. */
  async produce(
    topic: string,
    records: Map<number, Message[]>,
    timeout: number,
  ): Promise<Map<number, number | BrokerError>> {
    const partitions = [...records].map(([partition, messages]) => ({ partition, messages }));
    const fields = { acks: -1, timeout, topicData: [{ topic, partitions }] };
    const { topics } = await this.ask<ProduceAnswer>('Produce', fields);
    return new Map(
      topics[0]!.partitions.map(({ partition, errorCode, baseOffset }) => [
        partition,
        errorCode === 0 ? Number(baseOffset) : errorOf(errorCode),
      ]),
    );
  }

  private ask<Answer>(name: 'Metadata' | 'Produce', fields: object): Promise<Answer> {
    const exchange = this.broker.lookupRequest(apiKeys[name]!, requests[name])(fields);
    const response = { ...exchange.response, parse: (answer: unknown) => answer };
    return this.broker.connectionPool.send({ ...exchange, response }) as Promise<Answer>;
  }
}
