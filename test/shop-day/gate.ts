import { receive, type Received } from '../rig/index.js';

export interface Webhook {
  /** What follows the source's address, such as a query. */
  suffix: string;
  headers: Record<string, string>;
  body: string;
}

const OF_THE_CONNECTION = /^(host|connection|keep-alive|content-length|transfer-encoding|expect|accept-encoding)$/;

const headersOf = ({ headers }: Received) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !OF_THE_CONNECTION.test(name))) as Webhook['headers'];

/** Stands in front of ingest. It keeps every request, and can answer one with 200 without passing it on. */
export async function openGate(port: number) {
  const gate = { ingestUrl: '', passing: true };
  const server = await receive(
    async (request, response) => {
      // The Magento module takes only Cartwire's own answer as a receipt.
      if (!gate.passing) return void response.end('{"queued":true}');
      const { method, url } = request;
      const body = request.body.length > 0 ? request.body : undefined;
      const answer = await fetch(gate.ingestUrl + url, { method, headers: headersOf(request), body });
      response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') ?? 'text/plain' });
      response.end(await answer.text());
    },
    { port },
  );
  const { CHECK_SHOP_URL = server.url, CARTWIRE_ALLOWED_NETWORKS } = process.env;
  return Object.assign(gate, server, {
    /** For the installation behind it. */
    env: {
      CARTWIRE_INGEST_URL: CHECK_SHOP_URL,
      CARTWIRE_ALLOWED_NETWORKS: ['127.0.0.0/8', '::1/128', CARTWIRE_ALLOWED_NETWORKS].filter(Boolean).join(),
    },
    /** The webhooks since the last call, without the heartbeats of Magento's module. */
    take: (): Webhook[] =>
      server.requests
        .splice(0)
        .filter(({ body }) => body.toString() !== '[]')
        .map((request) => ({
          suffix: request.url.replace(/^.*?\/ingest\/sources\/\w+/, ''),
          headers: headersOf(request),
          body: request.body.toString(),
        })),
  });
}
