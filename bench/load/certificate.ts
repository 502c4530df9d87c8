import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute, program, scratchDir } from '../../test/rig/index.js';

export async function selfSigned(): Promise<{ cert: string; key: string }> {
  const dir = scratchDir();
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(dir.path, name)) as [string, string];
  const subject = ['-subj', '/CN=bench', '-addext', 'subjectAltName=IP:127.0.0.1'];
  await execute(await program('openssl'), [
    'req',
    '-x509',
    '-newkey',
    'rsa:2048',
    '-nodes',
    ...subject,
    '-out',
    cert,
    '-keyout',
    key,
  ]);
  const pems = { cert: readFileSync(cert, 'utf8'), key: readFileSync(key, 'utf8') };
  dir.remove();
  return pems;
}
