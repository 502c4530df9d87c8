import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { webhookListener, type ReceivedEvent } from '#receiver';
import { SetupError } from '../setup.js';
import { connect } from './connection.js';
import { printEvent } from './event-line.js';
import type { ClientOptions } from './options.js';
import { readerGone, remark } from './output.js';

export interface ListenOptions extends ClientOptions {
  port?: number;
  type?: string[];
  store?: string[];
  secret?: string;
  endpoint?: string;
}

const REASONS: Record<number, string> = {
  400: 'its body is no event',
  401: 'its signature is missing, wrong or older than five minutes',
  413: 'its body is too large',
};

async function temporaryEndpoint(url: string, options: ListenOptions) {
  const api = connect(options);
  const { id, secret } = await api.post('/v1/endpoints', {
    body: {
      url,
      description: 'cartwire listen',
      event_types: options.type,
      store_ids: options.store,
    },
  });
  return { id, secret, remove: () => api.delete('/v1/endpoints/{id}', { id }) };
}

export async function listen(options: ListenOptions): Promise<void> {
  if (options.secret?.trim() === '') throw new SetupError('--secret is empty.');
  if (options.secret && (options.type ?? options.store))
    throw new SetupError('--type and --store are for the temporary endpoint, and --secret makes none.');
  if (options.secret?.startsWith('whpk_') && !options.endpoint) throw new SetupError('A public key needs --endpoint.');

  const server = createServer().listen(options.port ?? 0, '127.0.0.1');
  await once(server, 'listening').catch((error: Error) => {
    throw new SetupError(`Cannot listen: ${error.message}. --port takes another.`);
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const interrupted = Promise.race([readerGone, ...['SIGINT', 'SIGTERM', 'SIGHUP'].map((name) => once(process, name))]);
  const made = options.secret ? undefined : temporaryEndpoint(url, options);

  const store = (events: readonly ReceivedEvent[]) => {
    for (const event of events) printEvent(event, options.json);
    return Promise.resolve(events.length);
  };
  const receiver = Promise.resolve(made).then((endpoint) =>
    webhookListener({
      inbox: { store },
      secret: endpoint?.secret ?? options.secret!,
      endpointId: options.endpoint,
      onError: (error) => remark(String(error)),
    }),
  );
  // A webhook can outrun the API's answer that holds its secret.
  server.on('request', (request, response) => {
    response.on('finish', () => {
      const reason = REASONS[response.statusCode];
      if (reason) remark(`Refused ${request.method} ${request.url} with ${response.statusCode}: ${reason}.`);
    });
    void receiver.then((receive) => receive(request, response));
  });

  await receiver;
  const endpoint = await made;
  remark(`Listening on ${url}${endpoint ? ` as ${endpoint.id}, which is deleted when you stop` : ''}. Ctrl-C stops.`);
  await interrupted;
  await endpoint?.remove();
  server.close();
  server.closeAllConnections();
}
