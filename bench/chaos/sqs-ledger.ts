import { receive } from '../../test/rig/index.js';
import type { Arrived, Box, DestinationServer, SqsServer } from '../../test/rig/destinations/index.js';

interface Entry {
  Id: string;
  MessageBody: string;
  MessageAttributes: Record<string, { StringValue: string }>;
}

/**
 * moto forgets its queues when it is killed, where SQS keeps what it has confirmed. So this stands in front of moto
 * and notes each message that moto confirms. It shows that Cartwire gives up no message unconfirmed, and nothing of SQS.
 */
export async function withLedger(moto: SqsServer): Promise<DestinationServer> {
  const confirmed: Arrived[] = [];
  let hasQueues = true;
  const pass = async (headers: Record<string, string>, body: Buffer) => {
    if (!hasQueues) throw new Error('moto is starting');
    const answer = await fetch(`http://127.0.0.1:${moto.port}/`, { method: 'POST', headers, body: body.toString() });
    const text = await answer.text();
    const taken = answer.ok
      ? (JSON.parse(text) as { Successful: { Id: string }[] }).Successful.map(({ Id }) => Id)
      : [];
    for (const { Id, MessageBody, MessageAttributes } of (JSON.parse(body.toString()) as { Entries: Entry[] }).Entries)
      if (taken.includes(Id))
        confirmed.push({
          id: MessageAttributes['webhook-id']!.StringValue,
          body: Buffer.from(MessageBody),
          headers: {},
        });
    return { status: answer.status, text };
  };
  const front = await receive(({ headers, body }, response) => {
    const passed = ['content-type', 'x-amz-target', 'authorization'].map(
      (name) => [name, String(headers[name])] as const,
    );
    return pass(Object.fromEntries(passed), body).then(
      ({ status, text }) => void response.writeHead(status, { 'content-type': headers['content-type'] }).end(text),
      () => void response.destroy(),
    );
  });
  return {
    async box(name): Promise<Box> {
      const { endpoint } = await moto.box(name);
      const url = endpoint.url.replace(`:${moto.port}/`, `:${front.port}/`);
      return { endpoint: { ...endpoint, url }, read: () => Promise.resolve(confirmed) };
    },
    async kill() {
      await moto.kill();
      hasQueues = false;
    },
    async restart() {
      await moto.restart();
      hasQueues = true;
    },
    stop: () => front.close(),
  };
}
