import { FieldError } from '../../field-error.js';
import type { Destination, UrlParts } from '../destination.js';

const FINGERPRINT = /^SHA256:[A-Za-z0-9+/]{43}$/;

/** As `ssh-keygen -l` prints them. */
export const hostKeysOf = ({ parameters }: UrlParts): string[] =>
  parameters.getAll('host_key').map((key) =>
    key
      .trim()
      .replace(/^sha256:/i, 'SHA256:')
      .replace(/=$/, ''),
  );

export const sftp: Destination = {
  name: 'SFTP',
  example: 'sftp://files.example.com/incoming?host_key=SHA256:…',
  schemes: { 'sftp:': { port: 22, security: 'ssh' } },
  parameters: ['host_key'],
  repeatable: 'host_key',
  authTypes: ['basic', 'ssh_key'],

  async check({ urlParts, endpoint: { secrets } }) {
    const { auth, headers } = secrets;
    const hostKeys = hostKeysOf(urlParts);
    if (hostKeys.length === 0 || !hostKeys.every((key) => FINGERPRINT.test(key)))
      throw new FieldError(
        'url',
        "must end in ?host_key=SHA256:…, the fingerprint of the server's key. " +
          `Ask its owner, or run: ssh-keyscan -p ${urlParts.port} ${urlParts.host} | ssh-keygen -lf -`,
      );
    if (!auth || (auth.type === 'basic' && !(auth.username && auth.password)))
      throw new FieldError('auth', 'is needed for SFTP: a user with a password, or one of type "ssh_key"');
    if (Object.keys(headers).length > 0) throw new FieldError('headers', 'cannot be sent by SFTP: a file has none');
    if (auth.type === 'ssh_key') (await import('./sftp.session.js')).checkPrivateKey(auth.private_key);
  },

  async connect(settings, link) {
    const [{ openSession }, { SftpPublisher }] = await Promise.all([
      import('./sftp.session.js'),
      import('./sftp.publisher.js'),
    ]);
    return new SftpPublisher(await openSession(settings, link), settings);
  },
};
