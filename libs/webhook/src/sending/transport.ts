import type { Endpoint } from '#contracts';

export interface Message {
  id: string;
  body: Buffer;
  traceparent: string;
  /** For destinations other than HTTP: see `Outgoing`. */
  type?: string;
  key?: string;
  run?: number;
}

export interface SendResult {
  /** Null if no answer began. A status stands even if its body then failed, as `error` says. */
  status_code: number | null;
  latency_ms: number;
  error?: string;
  response?: string;
  response_truncated?: true;
  retry_after?: string;
  /** This machine lacked something, such as a socket. It says nothing about the receiver, and must cost no attempt. */
  local_fault?: true;
}

/** A way to receivers: HTTP, or the links to queues and folders. */
export interface Transport {
  /** Signs and sends. Never rejects: a failure is a result. */
  send(endpoint: Endpoint, message: Message): Promise<SendResult>;
  /** Closes every connection. A send that is still under way ends as a local fault. */
  close(): void;
}

export function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(causeOf).join('; ');
  const { message, code, reason } = error as NodeJS.ErrnoException & { reason?: string };
  // OpenSSL's own message is a line of its source code's coordinates.
  const text = reason ?? message;
  return code && !text.includes(code) ? `${text} (${code})` : text;
}
