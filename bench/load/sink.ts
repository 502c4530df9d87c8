import { once } from 'node:events';
import net, { type AddressInfo, type Socket } from 'node:net';
import tls from 'node:tls';
import { onMessages } from './http-stream.js';

export interface SinkRequest {
  /** The number at the end of the URL, which stands for the endpoint. */
  endpoint: number;
  head: string;
  body: Buffer;
}

export type SinkHandler = (request: SinkRequest, answer: (status: number) => void) => void;

export interface Sink {
  urlOf(endpoint: number): string;
  close(): void;
}

/** Plays many receivers on a few loopback ports. */
export async function openSink(handle: SinkHandler, certificate?: { cert: string; key: string }): Promise<Sink> {
  const sockets = new Set<Socket>();
  const accept = (socket: Socket) => {
    sockets.add(socket.on('error', () => undefined).on('close', () => sockets.delete(socket)));
    const answer = (status: number) => void socket.write(`HTTP/1.1 ${status} -\r\nContent-Length: 0\r\n\r\n`);
    onMessages(socket, (head, body) =>
      handle({ endpoint: parseInt(head.slice('POST /'.length, 16)), head, body }, answer),
    );
  };
  const servers = Array.from({ length: 10 }, () =>
    certificate ? tls.createServer(certificate, accept) : net.createServer(accept),
  );
  await Promise.all(
    servers.map((server) => once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening')),
  );
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  return {
    urlOf: (endpoint) => `${certificate ? 'https' : 'http'}://127.0.0.1:${ports[endpoint % ports.length]}/${endpoint}`,
    close() {
      for (const server of servers) server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
