import { existsSync, rmSync, writeFileSync } from 'node:fs';
import type { EndpointAuth } from '#contracts';
import { run } from '../../../apps/cli/src/local/run.js';

const START_POLICY = '/usr/sbin/policy-rc.d';

export interface Arrived {
  id: string;
  body: Buffer;
  headers: Record<string, string>;
  /** Kafka's key, RabbitMQ's routing key, SQS's group or the file's name. */
  key?: string;
}

/** A topic, a queue or a folder. */
export interface Box {
  /** The fields of an endpoint that writes to it. */
  endpoint: { url: string; auth?: EndpointAuth };
  /** All that has arrived so far, read by another client than Cartwire's. */
  read(): Promise<Arrived[]>;
  /** How many are waiting, where reading them would be slow. */
  count?(): Promise<number>;
}

/** A real server of one kind of destination, on loopback. */
export interface DestinationServer {
  box(name: string): Promise<Box>;
  /** kill -9, of all its processes. */
  kill(): Promise<void>;
  /** On the same port and data. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

/** Debian's package would also run the server for the whole machine, now and at every boot. */
export const withoutService = (service: string) => async (install: () => Promise<unknown>) => {
  const hasPolicy = existsSync(START_POLICY);
  if (!hasPolicy) writeFileSync(START_POLICY, '#!/bin/sh\nexit 101\n', { mode: 0o755 });
  await install().finally(() => hasPolicy || rmSync(START_POLICY));
  await run('/usr/sbin/update-rc.d', [service, 'disable']);
};
