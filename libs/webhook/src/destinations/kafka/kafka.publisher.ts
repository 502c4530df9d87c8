import { BrokerError, ForeignBroker, partitionOfKey, type ForeignLogin, type Leaders } from '#kafka';
import { MessageBatcher } from '../message-batcher.js';
import {
  DestinationError,
  type DestinationSettings,
  type LinkControls,
  type Outgoing,
  type Publisher,
} from '../destination.js';
import { furtherBrokers, mechanismOf } from './kafka.destination.js';

/** A topic takes 1 MiB in one write to a partition, unless it is set otherwise. */
const BATCH = { messages: 1000, bytes: 512 << 10, parallel: 1 };
const LEADERS_FRESH_MS = 60_000;

/** The errors that last until somebody acts. Any other is passing. */
const PERMANENT_ERRORS: Record<string, DestinationError['kind']> = {
  SASL_AUTHENTICATION_FAILED: 'unauthenticated',
  UNSUPPORTED_SASL_MECHANISM: 'unauthenticated',
  ILLEGAL_SASL_STATE: 'unauthenticated',
  TOPIC_AUTHORIZATION_FAILED: 'forbidden',
  CLUSTER_AUTHORIZATION_FAILED: 'forbidden',
  UNKNOWN_TOPIC_OR_PARTITION: 'missing',
  MESSAGE_TOO_LARGE: 'tooLarge',
  RECORD_LIST_TOO_LARGE: 'tooLarge',
  INVALID_TOPIC_EXCEPTION: 'invalid',
  INVALID_RECORD: 'invalid',
  INVALID_TIMESTAMP: 'invalid',
};

/** In answer to a write, these say only that the partition is elsewhere by now. */
const MOVED = ['NOT_LEADER_FOR_PARTITION', 'UNKNOWN_TOPIC_OR_PARTITION'];

class Moved extends DestinationError {}

interface PartitionedMessage {
  message: Outgoing;
  partition: number;
}

interface Connected {
  broker: ForeignBroker;
  batcher: MessageBatcher<PartitionedMessage>;
}

/** Writes to one topic, with one connection to each broker that leads a partition of it. */
export class KafkaPublisher implements Publisher {
  private readonly topic: string;
  private readonly login: ForeignLogin | undefined;
  private readonly connections = new Map<string, Promise<Connected>>();
  private known: { leaders: Promise<Leaders>; until: number } | undefined;

  constructor(
    private readonly settings: DestinationSettings,
    private readonly link: LinkControls,
  ) {
    const { auth } = settings.endpoint.secrets;
    this.topic = settings.urlParts.path[0]!;
    if (auth?.type === 'basic')
      this.login = { mechanism: mechanismOf(settings.urlParts), username: auth.username, password: auth.password };
  }

  async publish(message: Outgoing, mayFollow = true): Promise<string> {
    if (!this.known || this.known.until < Date.now())
      this.known = { leaders: this.findLeaders(), until: Date.now() + LEADERS_FRESH_MS };
    const { known } = this;
    try {
      const leaders = await known.leaders;
      const partition = partitionOfKey(message.key, leaders.length);
      const leader = leaders[partition];
      if (!leader) throw new DestinationError('unavailable', `partition ${partition} of ${this.topic} has no leader`);
      const { batcher } = await this.connectionTo(leader);
      return await batcher.add({ message, partition });
    } catch (error) {
      if (this.known === known) this.known = undefined;
      if (error instanceof Moved && mayFollow) return this.publish(message, false);
      throw error instanceof BrokerError ? this.destinationErrorOf(error) : error;
    }
  }

  /** Asks all brokers that the URL names, since one of them may hang. */
  private async findLeaders(): Promise<Leaders> {
    const { urlParts } = this.settings;
    const ask = async (address: { host: string; port: number }) => {
      const { broker } = await this.connectionTo(address);
      return broker.leadersOf(this.topic).catch((error: Error) => {
        if (error instanceof BrokerError || this.login) throw error;
        throw new Error(`${error.message}. It may want a user and password`);
      });
    };
    return Promise.any([urlParts, ...furtherBrokers(urlParts)].map(ask)).catch((all: AggregateError) => {
      throw (all.errors as Error[]).find((error) => error instanceof BrokerError) ?? all;
    });
  }

  private connectionTo({ host, port }: { host: string; port: number }): Promise<Connected> {
    const name = `${host}:${port}`;
    let connection = this.connections.get(name);
    if (connection) return connection;
    const forget = () => this.connections.get(name) === connection && this.connections.delete(name);
    connection = this.link.dial(host, port).then(async (socket) => {
      const broker = await ForeignBroker.over(socket.once('close', forget), this.login).catch((error: Error) => {
        if (error instanceof BrokerError) throw error;
        throw new Error(`${name} did not greet as a Kafka broker. Check whether it takes TLS: ${error.message}`);
      });
      return { broker, batcher: new MessageBatcher<PartitionedMessage>(BATCH, (batch) => this.write(broker, batch)) };
    });
    connection.catch(forget);
    this.connections.set(name, connection);
    return connection;
  }

  private async write(broker: ForeignBroker, batch: PartitionedMessage[]): Promise<(string | Error)[]> {
    const records = new Map<number, { key: string; value: Buffer; headers: Outgoing['headers'] }[]>();
    const places = batch.map(({ partition, message: { key, body, headers } }) => {
      if (!records.has(partition)) records.set(partition, []);
      return records.get(partition)!.push({ key, value: body, headers }) - 1;
    });
    const answers = await broker.produce(this.topic, records, this.settings.endpoint.timeout_ms);
    return batch.map(({ partition }, index) => {
      const answer = answers.get(partition) ?? new Error(`Kafka said nothing of partition ${partition}`);
      if (typeof answer === 'number') return `partition ${partition}, offset ${answer + places[index]!}`;
      if (!(answer instanceof BrokerError)) return answer;
      return MOVED.includes(answer.type) ? new Moved('unavailable', answer.message) : this.destinationErrorOf(answer);
    });
  }

  private destinationErrorOf({ type, message }: BrokerError): DestinationError {
    const kind = PERMANENT_ERRORS[type] ?? 'unavailable';
    const cause = kind === 'missing' ? `it does not exist (${type})` : message;
    return new DestinationError(kind, `Kafka refused a write to the topic ${this.topic}: ${cause}`);
  }
}
