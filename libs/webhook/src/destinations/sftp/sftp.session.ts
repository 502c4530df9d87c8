import { hash } from 'node:crypto';
import ssh2, { type Client, type ServerHostKeyAlgorithm, type SFTPWrapper } from 'ssh2';
import type { EndpointAuth } from '#contracts';
import { FieldError } from '../../field-error.js';
import { DestinationError, type DestinationSettings, type LinkControls } from '../destination.js';
import { hostKeysOf } from './sftp.destination.js';

type Login = Extract<EndpointAuth, { type: 'basic' | 'ssh_key' }>;

const ALGORITHMS: ServerHostKeyAlgorithm[] = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
  'ssh-rsa',
];

/** By endpoint, the algorithms with which its server last showed the right key. */
const lastOffered = new WeakMap<object, ServerHostKeyAlgorithm[]>();

/** A passphrase would be stored beside its key, and applying it holds the thread for as long as the key says. */
export function checkPrivateKey(text: string): void {
  const [key] = [ssh2.utils.parseKey(text)].flat();
  if (key && !(key instanceof Error) && key.isPrivateKey()) return;
  const cause = key instanceof Error ? key.message : 'it is a public key';
  throw new FieldError(
    'auth.private_key',
    `must be a private key as ssh-keygen writes it, with no passphrase: ${cause}`,
  );
}

/** Offers only the endpoint's own credentials, and only to a server whose key `trusts` accepts. */
async function logIn(
  link: LinkControls,
  auth: Login,
  serverHostKey: ServerHostKeyAlgorithm[],
  trusts: (key: Buffer) => boolean,
): Promise<Client> {
  const sock = await link.dial();
  const client = new ssh2.Client();
  const { username } = auth;
  const proof =
    auth.type === 'basic' ? { password: auth.password, tryKeyboard: true } : { privateKey: auth.private_key };
  return new Promise<Client>((resolve, reject) => {
    const refuse = (cause: string) => reject(new DestinationError('unauthenticated', `the SFTP server ${cause}`));
    client
      .on('ready', () => resolve(client))
      .on('error', (error) => (error.level === 'client-authentication' ? refuse('refused the login') : reject(error)))
      .on('close', () => reject(new Error('the SFTP server closed the connection')))
      .on('change password', () => refuse('says that the password has expired'))
      .on('keyboard-interactive', (_name, _text, _language, prompts, answer) =>
        answer(prompts.map(() => proof.password ?? '')),
      )
      .connect({ sock, username, ...proof, hostVerifier: trusts, algorithms: { serverHostKey }, readyTimeout: 0 });
  }).catch((error: unknown) => {
    sock.destroy();
    throw error;
  });
}

/** A server has a key of each type and shows one. A fingerprint does not tell its type, so each is asked for in turn. */
async function logInToKnownHost({ urlParts, endpoint }: DestinationSettings, link: LinkControls): Promise<Client> {
  const known = hostKeysOf(urlParts);
  const unknownKeys: string[] = [];
  let offered = [...new Set([...(lastOffered.get(endpoint) ?? []), ...ALGORITHMS])];
  const trusts = (key: Buffer) => {
    const fingerprint = `SHA256:${hash('sha256', key, 'base64').replace(/=$/, '')}`;
    if (known.includes(fingerprint)) return true;
    const type = key.toString('latin1', 4, 4 + key.readUInt32BE(0));
    unknownKeys.push(fingerprint);
    offered = offered.filter((name) => name !== type && !(type === 'ssh-rsa' && name.includes('rsa')));
    return false;
  };
  for (;;) {
    const before = offered.length;
    try {
      const client = await logIn(link, endpoint.secrets.auth as Login, offered, trusts);
      lastOffered.set(endpoint, offered);
      return client;
    } catch (error) {
      if (offered.length < before && offered.length > 0) continue;
      if (unknownKeys.length === 0 || error instanceof DestinationError) throw error;
      throw new Error(
        `the server's key is not the URL's host_key, so nothing was sent. It has ${unknownKeys.join(', ')}`,
        {
          cause: error,
        },
      );
    }
  }
}

export async function openSession(settings: DestinationSettings, link: LinkControls): Promise<SFTPWrapper> {
  const client = await logInToKnownHost(settings, link);
  const fail = (error?: Error) =>
    link.close(new Error(`the SFTP session ended: ${error?.message ?? 'the server closed it'}`));
  client.on('error', fail).on('close', () => fail());
  return new Promise((resolve, reject) =>
    client.sftp((error, session) => {
      if (error) return reject(new Error(`the server took the login, but opened no SFTP session: ${error.message}`));
      resolve(session.on('error', fail).on('close', () => fail()));
    }),
  );
}
