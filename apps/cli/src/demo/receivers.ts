import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { eventsIn, verify, type Envelope } from '#receiver';
import { LOOPBACK } from '../local/ports.js';

export const say = (who: string, what: string): void => console.log(`   ${who.padEnd(10)} ${what}`);

export const describeEvent = ({ type, id }: Envelope): string => `${type} ${id}`;

/** Serves on a free loopback port for as long as the process lives, and gives the URL. */
export async function listen(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, LOOPBACK);
  await once(server, 'listening');
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/webhooks`;
}

/** A receiver that verifies each request and answers with the status that `statusFor` gives. */
export function startReceiver(name: string, secret: string, statusFor: (event: Envelope) => number): Promise<string> {
  return listen((request, response) => {
    buffer(request)
      .then((body) => {
        verify(body, request.headers, { secret });
        const { envelope } = eventsIn(body)[0]!;
        const status = statusFor(envelope);
        say(name, `${describeEvent(envelope)}: signature verified, answered ${status}`);
        response.writeHead(status).end();
      })
      .catch((error: Error) => {
        say(name, `refused a request: ${error.message}`);
        response.writeHead(401).end();
      });
  });
}
