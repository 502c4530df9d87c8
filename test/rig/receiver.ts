import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Received {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** When it arrived, in milliseconds since the epoch. */
  at: number;
}

export interface Receiver {
  url: string;
  port: number;
  requests: Received[];
  close(): Promise<void>;
}

/** Gives the status to answer with, or nothing if it answers by itself, or never. */
export type Answer = (request: Received, response: ServerResponse) => number | void | Promise<number | void>;

/** A webhook receiver on loopback that keeps every request. */
export async function receive(answer: Answer = () => 200, { port: wanted = 0 } = {}): Promise<Receiver> {
  const requests: Received[] = [];
  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', async () => {
      const { method = '', url = '', headers } = request;
      const received = { method, url, headers, body: Buffer.concat(chunks), at: Date.now() };
      requests.push(received);
      const status = await answer(received, response);
      if (typeof status !== 'number') return;
      response.statusCode = status;
      response.end();
    });
  });
  await once(server.listen({ port: wanted, host: '127.0.0.1', backlog: 4096 }), 'listening');
  const { port } = server.address() as AddressInfo;
  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { url: `http://127.0.0.1:${port}`, port, requests, close };
}
