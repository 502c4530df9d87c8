// amqplib's `connect` dials by itself, past the address guard and the proxy. So this builds the same connection from
// its parts, which is why its version is pinned.
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import amqplib, { type ChannelModel } from 'amqplib';
import type { EndpointAuth } from '#contracts';
import { DestinationError } from '../destination.js';

const FRAME_BYTES = 128 << 10;
/** Only a message of ours comes back, and none is larger. */
const RETURNED_BYTES = 64 << 20;
const REFUSALS: Record<number, DestinationError['kind']> = { 403: 'unauthenticated', 530: 'forbidden' };

interface Frame {
  size?: number;
  fields?: { replyCode?: number; replyText?: string };
}

declare class Connection {
  constructor(socket: Socket);
  open(fields: object, done: (error: Error | null) => void): void;
  recvFrame(): Frame | false;
}

const part = createRequire(createRequire(import.meta.url).resolve('amqplib'));
const parts = {
  ...(part('./lib/connection.js') as { Connection: typeof Connection }),
  ...(part('./lib/channel_model.js') as { ChannelModel: new (connection: Connection) => ChannelModel }),
};

/** A limit on connections has the code of a missing permission, but passes by itself. */
function refusalOf(code: number, text: string): DestinationError {
  const kind = /limit \(\d+\) is reached/.test(text) ? 'throttled' : (REFUSALS[code] ?? 'unavailable');
  return new DestinationError(kind, `RabbitMQ said: ${text}`);
}

/** amqplib drops the broker's reason for refusing a virtual host. */
class WatchedConnection extends parts.Connection {
  refusal: DestinationError | undefined;

  override recvFrame(): Frame | false {
    const frame = super.recvFrame();
    if (!frame) return frame;
    if ((frame.size ?? 0) > RETURNED_BYTES) throw new Error('RabbitMQ returned a message that was never sent');
    const { replyCode, replyText = '' } = frame.fields ?? {};
    if (replyCode) this.refusal = refusalOf(replyCode, replyText);
    return frame;
  }
}

/** Without a user, it logs in by the socket's client certificate. */
export function handshake(socket: Socket, virtualHost: string, auth: EndpointAuth | null): Promise<ChannelModel> {
  const { credentials } = amqplib;
  const login = auth?.type === 'basic' ? credentials.plain(auth.username, auth.password) : credentials.external();
  const capabilities = { 'basic.nack': true, 'connection.blocked': true, authentication_failure_close: true };
  const fields = {
    clientProperties: { product: 'Cartwire', capabilities },
    mechanism: login.mechanism,
    response: login.response(),
    locale: 'en_US',
    virtualHost,
    channelMax: 0,
    frameMax: FRAME_BYTES,
    maxFrameSize: FRAME_BYTES,
    // Each send has a deadline, and an idle connection is soon closed.
    heartbeat: 0,
    capabilities: '',
    insist: 0,
  };
  const connection = new WatchedConnection(socket);
  const model = new parts.ChannelModel(connection).on('error', () => undefined);
  return new Promise((resolve, reject) =>
    connection.open(fields, (error) => (error ? reject(connection.refusal ?? error) : resolve(model))),
  );
}
