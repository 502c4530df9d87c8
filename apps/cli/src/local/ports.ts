import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';
import { SetupError } from '../setup.js';

export const LOOPBACK = '127.0.0.1';

const given = new Set<number>();

export function isFree(port: number, host: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const server = createServer().listen(port, host, () => server.close(() => resolve(true)));
    server.on('error', (error: NodeJS.ErrnoException) =>
      error.code === 'EADDRINUSE' ? resolve(false) : reject(new SetupError(error.message)),
    );
  });
}

/** A port below the ephemeral range, so that no outgoing connection takes it before its server is up. */
export async function freePort(): Promise<number> {
  const port = randomInt(10_000, 32_000);
  if (given.has(port)) return freePort();
  given.add(port);
  return (await isFree(port, LOOPBACK)) ? port : freePort();
}

/** The port that `variable` asks for, if it is free. 0 asks for any. */
export async function claimPort(port: number, variable: string, host = LOOPBACK): Promise<number> {
  if (port === 0) return freePort();
  if (await isFree(port, host)) return port;
  throw new SetupError(`Port ${port} is taken. Stop what uses it, or set ${variable} to another port.`);
}
