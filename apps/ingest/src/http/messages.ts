import { STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import { LIMITS } from '#contracts';
import { GuessLimiter } from '#runtime';
import { Refusal } from '../events/refusal.js';

const tooLarge = (limit: number) => new Refusal(413, 'too_large', `The body is larger than ${limit} bytes`);

export function readBody(request: IncomingMessage, limit: number = LIMITS.requestBytes): Promise<Buffer> {
  const { 'content-length': length, 'content-encoding': encoding = 'identity' } = request.headers;
  if (Number(length) > limit) throw tooLarge(limit);
  if (encoding.toLowerCase() !== 'identity')
    throw new Refusal(415, 'compressed', `Content-Encoding ${encoding} is not accepted; send the body as it is`);
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on('data', (chunk: Buffer) =>
      (bytes += chunk.length) > limit ? reject(tooLarge(limit)) : chunks.push(chunk),
    );
    request.on('end', () => resolve(chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks)));
    request.on('error', () => reject(new Refusal(400, 'cut_short', 'The request ended before its body did')));
  });
}

export function answer(response: ServerResponse, status: number, json: string, type = 'application/json'): void {
  response.writeHead(status, ['content-type', type, 'content-length', String(Buffer.byteLength(json))]).end(json);
}

export function answerRefusal(response: ServerResponse, { status, code, message, context }: Refusal): void {
  if (status === 401 && code !== 'bad_signature') response.setHeader('www-authenticate', 'Bearer');
  if (status === 405) response.setHeader('allow', 'POST');
  if (status === 429) response.setHeader('retry-after', GuessLimiter.windowSeconds);
  if (status === 503) response.setHeader('retry-after', 1);
  const problem = {
    type: 'about:blank',
    title: STATUS_CODES[status],
    status,
    code,
    detail: message,
    field: context.field,
  };
  answer(response, status, JSON.stringify(problem), 'application/problem+json');
}
