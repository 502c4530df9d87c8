import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from '../../rig/index.js';
import { succeed } from './tools.js';

export interface Certificate {
  certFile: string;
  keyFile: string;
  cert: string;
  key: string;
}

/** A certificate named `CN=<name>` for localhost: a CA, or one that `ca` signs. */
export async function certificate(dir: string, name: string, ca?: Certificate): Promise<Certificate> {
  const [certFile, keyFile] = [join(dir, `${name}.crt`), join(dir, `${name}.key`)];
  const signed = ca && ['-CA', ca.certFile, '-CAkey', ca.keyFile, '-addext', 'basicConstraints=CA:FALSE'];
  await succeed(await program('openssl'), [
    ...['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '2', '-subj', `/CN=${name}`],
    ...['-addext', 'subjectAltName=DNS:localhost,IP:127.0.0.1', '-out', certFile, '-keyout', keyFile],
    ...(signed ?? []),
  ]);
  return { certFile, keyFile, cert: readFileSync(certFile, 'utf8'), key: readFileSync(keyFile, 'utf8') };
}
