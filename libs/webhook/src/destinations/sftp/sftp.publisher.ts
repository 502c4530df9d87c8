import { randomBytes } from 'node:crypto';
import type { FileEntry, SFTPWrapper } from 'ssh2';
import { DestinationError, type DestinationSettings, type Outgoing, type Publisher } from '../destination.js';

type SftpError = Error & { code?: number };

const SFTP_STATUS = { noSuchFile: 2, permissionDenied: 3, unsupported: 8 };
/** What every server must take in one packet. */
const CHUNK_BYTES = 30 << 10;
const PARTIAL = /^\.cartwire-(\d+)-\w+\.part$/;
/** Far longer than any send may take. */
const ABANDONED_MS = 300_000;
const COMPRESSED = { none: '', gzip: '.gz', br: '.br' };

/** By endpoint, when its folder was last cleared of abandoned files. */
const sweptAt = new WeakMap<object, number>();

const call = <Result = void>(request: (done: (error?: Error | null, result?: Result) => void) => void) =>
  new Promise<Result>((resolve, reject) => request((error, result) => (error ? reject(error) : resolve(result!))));

const isUnsupported = ({ code, message }: SftpError) =>
  code === SFTP_STATUS.unsupported || message.includes('does not support');

function extensionOf(contentType: string): string {
  const subtype = /^[^;]*[/+]([\w.-]+)/.exec(contentType.toLowerCase())?.[1] ?? '';
  return /^(?:x-)?(json|ndjson|xml|csv|html)$/.exec(subtype)?.[1] ?? 'txt';
}

function destinationErrorOf(error: SftpError, action: string): Error {
  if (typeof error.code !== 'number') return error;
  const kind = error.code === SFTP_STATUS.permissionDenied ? 'forbidden' : 'unavailable';
  return new DestinationError(kind, `the SFTP server could not ${action}: ${error.message}`);
}

/** Writes each message under a hidden name, and gives it its own once it is whole. Many files are open at a time. */
export class SftpPublisher implements Publisher {
  /** With a closing slash. */
  private readonly folder: string;
  /** It names the endpoint, since another may write the same event to this folder in a form of its own. */
  private readonly ending: string;

  constructor(
    private readonly sftp: SFTPWrapper,
    private readonly settings: DestinationSettings,
  ) {
    const [first = '~', ...rest] = settings.urlParts.path;
    this.folder = [first === '~' ? '.' : `/${first}`, ...rest, ''].join('/');
    const { id, compression } = settings.endpoint;
    this.ending = `.${id}.${extensionOf(settings.contentType)}${COMPRESSED[compression]}`;
  }

  async publish(message: Outgoing): Promise<string> {
    const { sftp, folder } = this;
    const path = `${folder}${message.id}${this.ending}`;
    // Each attempt has its own, since an earlier one may still be writing.
    const partial = `${folder}.cartwire-${Date.now()}-${randomBytes(6).toString('hex')}.part`;
    const handle = await call<Buffer>((done) => sftp.open(partial, 'w', done)).catch((error: SftpError) => {
      if (error.code === SFTP_STATUS.noSuchFile)
        throw new DestinationError('missing', `the server has no folder ${folder}`);
      throw destinationErrorOf(error, `make a file in ${folder}`);
    });
    try {
      await this.fill(handle, message.body);
      // Its retry, and the entity's next event, may be there by now.
      if (message.ended) throw new Error('the send has ended');
      await this.rename(partial, path);
    } catch (error) {
      await this.remove(partial);
      throw destinationErrorOf(error as SftpError, `write ${path}`);
    }
    this.sweep().catch(() => undefined);
    return path;
  }

  /** A server works through one file's requests in their order, so none waits for the answer to another. */
  private async fill(handle: Buffer, body: Buffer): Promise<void> {
    const { sftp } = this;
    const requests: Promise<void>[] = [];
    for (let at = 0; at < body.length; at += CHUNK_BYTES)
      requests.push(call((done) => sftp.write(handle, body, at, Math.min(CHUNK_BYTES, body.length - at), at, done)));
    const synced = call((done) => sftp.ext_openssh_fsync(handle, done)).catch((error: SftpError) => {
      if (!isUnsupported(error)) throw error;
    });
    await Promise.all([...requests, synced, call((done) => sftp.close(handle, done))]);
  }

  /** A repeat replaces the file of the attempt before it. SFTP's own rename refuses a name that is taken. */
  private async rename(from: string, to: string): Promise<void> {
    const { sftp } = this;
    try {
      await call((done) => sftp.ext_openssh_rename(from, to, done));
    } catch (error) {
      if (!isUnsupported(error as SftpError)) throw error;
      await call((done) => sftp.rename(from, to, done)).catch(async (refusal: Error) => {
        if (!(await this.remove(to))) throw refusal;
        await call((done) => sftp.rename(from, to, done));
      });
    }
  }

  private remove(path: string): Promise<boolean> {
    return call((done) => this.sftp.unlink(path, done)).then(
      () => true,
      () => false,
    );
  }

  /** Removes the hidden files that a broken connection or a crash has left. It ends with the error "end of file". */
  private async sweep(): Promise<void> {
    const { sftp, folder } = this;
    const before = Date.now() - ABANDONED_MS;
    if ((sweptAt.get(this.settings.endpoint) ?? 0) > before) return;
    sweptAt.set(this.settings.endpoint, Date.now());
    const handle = await call<Buffer>((done) => sftp.opendir(folder, done));
    try {
      for (;;)
        for (const { filename } of await call<FileEntry[]>((done) => sftp.readdir(handle, done)))
          if (Number(PARTIAL.exec(filename)?.[1]) < before) await this.remove(folder + filename);
    } finally {
      await call((done) => sftp.close(handle, done));
    }
  }
}
