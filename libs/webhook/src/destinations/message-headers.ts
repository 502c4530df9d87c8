import { fixedHeaders } from '../sending/headers.js';
import type { Message } from '../sending/transport.js';
import { Signer } from '../signing/signer.js';
import type { EndpointSettings } from './destination.js';

/** Makes the headers of one endpoint's messages: those of a webhook, less what only HTTP needs. */
export class MessageHeaders {
  readonly contentType: string;
  private readonly fixed: Record<string, string>;
  private readonly signer: Signer;

  constructor(endpoint: EndpointSettings) {
    const withoutLogin = { ...endpoint, secrets: { ...endpoint.secrets, auth: null } };
    this.fixed = withPairs({}, fixedHeaders(withoutLogin, ''));
    delete this.fixed['user-agent'];
    this.contentType = this.fixed['content-type']!;
    this.signer = new Signer(endpoint);
  }

  /** The names of all headers, including those that only a rotation of the secret adds. */
  get names(): string[] {
    const pairs: string[] = [];
    this.signer.sign(pairs, { id: '', body: Buffer.alloc(0), type: 'any' }, 0, () => '');
    return Object.keys(withPairs({ ...this.fixed, 'webhook-id': '', traceparent: '' }, pairs));
  }

  for(message: Message): Record<string, string> {
    const now = Date.now();
    const pairs = ['webhook-id', message.id, 'traceparent', message.traceparent];
    // A queue cannot say which secret its reader holds, so the oldest signs until its overlap ends.
    const choice = this.signer.mustChoose(now) ? this.signer.choices(now)[0] : undefined;
    this.signer.sign(pairs, message, now, choice);
    return withPairs({ ...this.fixed }, pairs);
  }
}

function withPairs(headers: Record<string, string>, pairs: string[]): Record<string, string> {
  for (let at = 0; at < pairs.length; at += 2) headers[pairs[at]!] = pairs[at + 1]!;
  return headers;
}
