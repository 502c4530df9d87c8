import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE_DIR } from '../../../apps/cli/src/local/paths.js';
import { freePort } from '../../../apps/cli/src/local/ports.js';
import { progress, run } from '../../../apps/cli/src/local/run.js';
import { Server } from '../../../apps/cli/src/local/server.js';
import { execute } from '../execute.js';
import { program } from '../program.js';
import type { Arrived, Box, DestinationServer } from './server.js';

const MOTO_VERSION = '5.2.1';
const REGION = 'eu-central-1';

export interface SqsServer extends DestinationServer {
  port: number;
  /** A name that ends in `.fifo` makes a FIFO queue. */
  box(queue: string, attributes?: Record<string, string>): Promise<Box>;
}

interface SqsMessage {
  Body: string;
  ReceiptHandle: string;
  Attributes: { MessageGroupId?: string };
  MessageAttributes: Record<string, { StringValue: string }>;
}

function arrivedOf({ Body, Attributes, MessageAttributes }: SqsMessage): Arrived {
  const pairs = Object.entries(MessageAttributes).map(([name, { StringValue }]) => [name, StringValue] as const);
  const headers = Object.fromEntries(pairs);
  return { id: headers['webhook-id']!, body: Buffer.from(Body), headers, key: Attributes.MessageGroupId };
}

/** The Python of a virtual environment that has moto, made once. */
async function motoPython(): Promise<string> {
  const venv = join(CACHE_DIR, `moto-${MOTO_VERSION}`);
  const [python, complete] = [join(venv, 'bin/python'), join(venv, 'complete')];
  if (existsSync(complete) && existsSync(python)) return python;
  const system = await program('python3', {
    title: 'Python with venv',
    debian: ['python3-venv'],
    conda: ['python', 'pip'],
    brew: 'python',
    accepts: async (path) => (await execute(path, ['-c', 'import ensurepip'])).code === 0,
  });
  progress('Installing moto from PyPI…');
  await run(system, ['-m', 'venv', '--clear', venv]);
  // The extra "server" would add what only other services than SQS need.
  await run(python, [
    '-m',
    'pip',
    'install',
    '--quiet',
    '--no-compile',
    `moto==${MOTO_VERSION}`,
    'flask',
    'flask-cors',
  ]);
  writeFileSync(complete, '');
  return python;
}

/** moto's SQS. It checks no signature and keeps its queues in memory, so a restart brings them back empty. */
export async function startMoto(dir: string): Promise<SqsServer> {
  const port = await freePort();
  const args = ['-m', 'moto.server', '-H', '127.0.0.1', '-p', String(port)];
  mkdirSync(dir, { recursive: true });
  const command = await motoPython();
  const server = new Server({ name: 'moto', dir, command, args, stopSignal: 'TERM', readyLine: /Running on/ });
  await server.start();

  async function ask<Answer>(action: string, fields: object): Promise<Answer> {
    const headers = {
      'content-type': 'application/x-amz-json-1.0',
      'x-amz-target': `AmazonSQS.${action}`,
      authorization: `AWS4-HMAC-SHA256 Credential=rig/20260101/${REGION}/sqs/aws4_request, SignedHeaders=host, Signature=0`,
    };
    const response = await fetch(`http://127.0.0.1:${port}/`, {
      method: 'POST',
      headers,
      body: JSON.stringify(fields),
    });
    if (!response.ok) throw new Error(`moto refused ${action}: ${await response.text()}`);
    return (await response.json()) as Answer;
  }

  const queues: object[] = [];
  return {
    port,
    async box(QueueName, attributes) {
      const queue = {
        QueueName,
        Attributes: { ...attributes, ...(QueueName.endsWith('.fifo') && { FifoQueue: 'true' }) },
      };
      const { QueueUrl } = await ask<{ QueueUrl: string }>('CreateQueue', queue);
      queues.push(queue);
      const arrived: Arrived[] = [];
      const wanted = { QueueUrl, MaxNumberOfMessages: 10, MessageAttributeNames: ['All'], AttributeNames: ['All'] };
      return {
        endpoint: {
          url: `sqs+http://127.0.0.1:${port}${new URL(QueueUrl).pathname}?region=${REGION}`,
          auth: { type: 'aws', access_key_id: 'key-of-the-endpoint', secret_access_key: 'secret-of-the-endpoint' },
        },
        async read() {
          for (;;) {
            const { Messages = [] } = await ask<{ Messages?: SqsMessage[] }>('ReceiveMessage', wanted);
            if (Messages.length === 0) return arrived;
            arrived.push(...Messages.map(arrivedOf));
            const Entries = Messages.map(({ ReceiptHandle }, index) => ({ Id: String(index), ReceiptHandle }));
            await ask('DeleteMessageBatch', { QueueUrl, Entries });
          }
        },
        async count() {
          const fields = { QueueUrl, AttributeNames: ['ApproximateNumberOfMessages'] };
          const { Attributes } = await ask<{ Attributes: Record<string, string> }>('GetQueueAttributes', fields);
          return Number(Attributes.ApproximateNumberOfMessages);
        },
      };
    },
    kill: () => server.kill(),
    async restart() {
      await server.start();
      for (const queue of queues) await ask('CreateQueue', queue);
    },
    stop: () => server.kill(),
  };
}
