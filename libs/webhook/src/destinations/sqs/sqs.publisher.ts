import { hash } from 'node:crypto';
import { Agent } from 'node:http';
import { isIPv6 } from 'node:net';
import type { Duplex } from 'node:stream';
import { SendMessageBatchCommand, SQSClient, type SendMessageBatchRequestEntry } from '@aws-sdk/client-sqs';
import type { EndpointAuth } from '#contracts';
import { MessageBatcher } from '../message-batcher.js';
import {
  DestinationError,
  type DestinationSettings,
  type LinkControls,
  type Outgoing,
  type Publisher,
} from '../destination.js';
import { regionOf } from './sqs.destination.js';
import { classified, destinationErrorOf } from './sqs.errors.js';

/** SQS takes ten messages in a request, and a connection one request at a time. */
const BATCH = { messages: 10, bytes: 256 << 10, parallel: 8 };
const ANSWER_BYTES = 256 << 10;
const FORBIDDEN_CHARACTER = /[^\t\n\r\x20-\uFFFD]/;
const GROUP_ID = /^[!-~]{1,128}$/;

// The client would warn, in plain text among the log's JSON lines, that its later versions need a newer Node.js.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

/** Keeps connections alive, and gets them from the link, TLS included. */
class LinkAgent extends Agent {
  constructor(
    private readonly link: LinkControls,
    protocol: string,
  ) {
    super({ keepAlive: true });
    Object.assign(this, { protocol, defaultPort: protocol === 'https:' ? 443 : 80 });
  }

  override createConnection(_options: unknown, done?: (error: Error | null, socket: Duplex) => void): undefined {
    this.link.dial().then(
      (socket) => done!(null, socket),
      (error: Error) => done!(error, undefined as never),
    );
  }
}

async function readAnswer(body: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > ANSWER_BYTES) throw new Error('the answer is too long to be one of SQS');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export class SqsPublisher implements Publisher {
  private readonly client: SQSClient;
  private readonly queueUrl: string;
  private readonly endpointId: string;
  private readonly batcher = new MessageBatcher<{ message: Outgoing; text: string }>(BATCH, (batch) =>
    this.write(batch),
  );

  constructor({ urlParts, endpoint }: DestinationSettings, link: LinkControls) {
    const auth = endpoint.secrets.auth as Extract<EndpointAuth, { type: 'aws' }>;
    const protocol = urlParts.security === 'tls' ? 'https:' : 'http:';
    const { origin } = new URL(
      `${protocol}//${isIPv6(urlParts.host) ? `[${urlParts.host}]` : urlParts.host}:${urlParts.port}`,
    );
    const agent = new LinkAgent(link, protocol);
    this.queueUrl = `${origin}/${urlParts.path.join('/')}`;
    this.endpointId = endpoint.id;
    // Whatever is left out here, the client would take from this machine's environment, files or metadata service.
    this.client = new SQSClient({
      endpoint: origin,
      region: regionOf(urlParts),
      credentials: {
        accessKeyId: auth.access_key_id,
        secretAccessKey: auth.secret_access_key,
        sessionToken: auth.session_token,
      },
      defaultsMode: 'legacy',
      authSchemePreference: [],
      useFipsEndpoint: false,
      useDualstackEndpoint: false,
      userAgentAppId: 'cartwire',
      retryMode: 'standard',
      maxAttempts: 1,
      requestHandler: { httpAgent: agent, httpsAgent: agent },
      streamCollector: readAnswer,
    });
  }

  publish(message: Outgoing): Promise<string> {
    const text = message.body.toString();
    if (!text) return Promise.reject(new DestinationError('invalid', 'SQS cannot carry an empty body'));
    const forbidden = FORBIDDEN_CHARACTER.exec(text)?.[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    if (forbidden)
      return Promise.reject(new DestinationError('invalid', `SQS cannot carry the character U+${forbidden}`));
    return this.batcher.add({ message, text });
  }

  private async write(batch: { message: Outgoing; text: string }[]): Promise<(string | Error)[]> {
    const Entries = batch.map(({ message, text }, index) => this.entryOf(String(index), message, text));
    // The client checks the digest that SQS gives for each body.
    const { Successful = [], Failed = [] } = await this.client
      .send(new SendMessageBatchCommand({ QueueUrl: this.queueUrl, Entries }))
      .catch((error: Error) => Promise.reject(classified(error)));
    return Entries.map(({ Id }) => {
      const taken = Successful.find((entry) => entry.Id === Id);
      if (taken) return `message ${taken.MessageId}`;
      const { Code = 'NoAnswer', Message = '', SenderFault = false } = Failed.find((entry) => entry.Id === Id) ?? {};
      return destinationErrorOf(Code, Message, SenderFault);
    });
  }

  private entryOf(Id: string, { id, key, run, headers }: Outgoing, MessageBody: string): SendMessageBatchRequestEntry {
    const attributes = Object.entries(headers).map(
      ([name, StringValue]) => [name, { DataType: 'String', StringValue }] as const,
    );
    const entry = { Id, MessageBody, MessageAttributes: Object.fromEntries(attributes) };
    if (!this.queueUrl.endsWith('.fifo')) return entry;
    return {
      ...entry,
      MessageGroupId: GROUP_ID.test(key) ? key : hash('sha256', key),
      // SQS drops a retry of what it has, but must take a replay, and the copy of another endpoint.
      MessageDeduplicationId: `${id}.${this.endpointId}.${run}`,
    };
  }
}
