import type { ChannelModel, ConfirmChannel, Message } from 'amqplib';
import {
  DestinationError,
  type DestinationSettings,
  type LinkControls,
  type Outgoing,
  type Publisher,
} from '../destination.js';
import { handshake } from './rabbitmq.handshake.js';

type ChannelError = Error & { code?: number };

const PERMANENT_ERRORS: Record<number, DestinationError['kind']> = { 403: 'forbidden', 404: 'missing', 406: 'invalid' };

/** A channel's error fails all its messages. If it is about one's size or routing key, the others are not to blame. */
function kindOf({ code = 0, message }: ChannelError, body: Buffer, routingKey: string): DestinationError['kind'] {
  const limit = /larger than (?:configured )?max size (\d+)/.exec(message)?.[1];
  if (limit) return body.length > Number(limit) ? 'tooLarge' : 'unavailable';
  const refusedKey = /access to topic '(.*)' in exchange/.exec(message)?.[1] ?? routingKey;
  return refusedKey === routingKey ? (PERMANENT_ERRORS[code] ?? 'unavailable') : 'unavailable';
}

function destinationErrorOf(error: ChannelError, body: Buffer, routingKey: string): DestinationError {
  const reason = /with message "(.*)"$/s.exec(error.message)?.[1] ?? error.message;
  return new DestinationError(kindOf(error, body, routingKey), `RabbitMQ said: ${reason}`);
}

/** Publishes persistent, mandatory messages on one channel, without waiting for earlier confirms. */
export class RabbitPublisher implements Publisher {
  /** By id, how many messages have come back. The broker confirms those too, after it has returned them. */
  private readonly returned = new Map<string, number>();
  private readonly exchange: string;
  private readonly routingKey: string | null;
  private failure: ChannelError | undefined;

  private constructor(
    private readonly channel: ConfirmChannel,
    parameters: URLSearchParams,
    link: LinkControls,
  ) {
    this.exchange = parameters.get('exchange') ?? '';
    this.routingKey = parameters.get('queue') ?? parameters.get('routing_key');
    channel.on('return', ({ properties }: Message) => {
      const id = properties.messageId as string;
      this.returned.set(id, (this.returned.get(id) ?? 0) + 1);
    });
    channel.on('error', (error: ChannelError) => {
      this.failure = error;
      link.retire();
    });
  }

  static async connect({ urlParts, endpoint }: DestinationSettings, link: LinkControls): Promise<Publisher> {
    let model: ChannelModel | undefined = undefined;
    // Before the socket goes, or the broker would log a warning.
    link.onClose(() => void model?.close().catch(() => undefined));
    model = await handshake(await link.dial(), urlParts.path[0] ?? '/', endpoint.secrets.auth);
    model.on('close', (error?: Error) => link.close(new Error(`the connection to RabbitMQ ended: ${error?.message}`)));
    model.on('blocked', (reason: string) => (link.blockedReason = `RabbitMQ blocks publishers: ${reason}`));
    model.on('unblocked', () => (link.blockedReason = undefined));
    return new RabbitPublisher(await model.createConfirmChannel(), urlParts.parameters, link);
  }

  publish(message: Outgoing): Promise<string> {
    const { id, type, body } = message;
    const { 'content-type': contentType, 'content-encoding': contentEncoding, ...headers } = message.headers;
    const options = { mandatory: true, persistent: true, messageId: id, type, contentType, contentEncoding, headers };
    const routingKey = this.routingKey ?? type;
    return new Promise((resolve, reject) => {
      if (this.failure) throw destinationErrorOf(this.failure, body, routingKey);
      this.channel.publish(this.exchange, routingKey, body, options, (unconfirmed: unknown) => {
        if (this.wasReturned(id)) reject(new DestinationError('missing', this.describeReturn(routingKey)));
        else if (!unconfirmed) resolve('confirmed');
        else if (this.failure) reject(destinationErrorOf(this.failure, body, routingKey));
        else
          reject(
            new DestinationError('unavailable', 'RabbitMQ did not take the message: its queue is full or is down'),
          );
      });
    });
  }

  private wasReturned(id: string): boolean {
    const count = this.returned.get(id);
    if (count === 1) this.returned.delete(id);
    else if (count) this.returned.set(id, count - 1);
    return count !== undefined;
  }

  private describeReturn(routingKey: string): string {
    return this.exchange
      ? `no queue is bound to the exchange "${this.exchange}" for the routing key "${routingKey}"`
      : `RabbitMQ has no queue "${routingKey}"`;
  }
}
