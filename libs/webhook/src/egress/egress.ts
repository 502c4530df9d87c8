import { once } from 'node:events';
import { connect, isIP, type LookupFunction, type OnReadOpts, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect as connectTls, createSecureContext, type ConnectionOptions, type SecureContext } from 'node:tls';
import { Agent, type buildConnector, type Dispatcher } from 'undici';
import type { EndpointTls } from '#contracts';
import { FieldError } from '../field-error.js';
import { AddressGuard, NETWORKS_VARIABLE } from './address-guard.js';
import { NameCache, type Resolve } from './name-cache.js';
import { hostOf } from './target.js';
import { tunnel } from './tunnel.js';

const CHECK_MS = 2000;
const CONNECT_MS = 10_000;

export interface EgressOptions {
  allowedNetworks: readonly string[];
  egressProxy?: string;
  /** In place of the system's resolver. */
  resolve?: Resolve;
}

export interface Address {
  host: string;
  port: number;
  /** With `ssh`, the client does the encrypting. */
  security: 'none' | 'tls' | 'ssh';
  /** What to use in place of plain text, if not `https`. */
  secureScheme?: string;
}

/** What the connections to one origin share. */
export interface Peer {
  url: URL;
  context?: SecureContext;
  session?: Buffer;
}

export const secureContextFor = ({ ca, certificate, key }: EndpointTls): SecureContext =>
  createSecureContext({ ca, cert: certificate, key });

/** Hands a socket, or the failure to get one, to undici. */
function handOver(dialling: Promise<Socket>, callback: buildConnector.Callback): void {
  dialling.then(
    (socket) => callback(null, socket),
    (error: Error) => callback(error, null),
  );
}

/** The one way out to an address that a user chose. Only addresses that the guard has passed are dialled. */
export class Egress {
  private readonly guard: AddressGuard;
  private readonly names: NameCache;
  private readonly proxy: URL | undefined;
  private readonly publicContext = createSecureContext();

  constructor({ allowedNetworks, egressProxy, resolve }: EgressOptions) {
    this.guard = new AddressGuard(allowedNetworks);
    this.names = new NameCache(resolve);
    this.proxy = egressProxy ? new URL(egressProxy) : undefined;
    if (this.proxy && !/^https?:$/.test(this.proxy.protocol))
      throw new Error('CARTWIRE_EGRESS_PROXY: must be an http:// or https:// URL');
  }

  /** Throws a {@link FieldError} for what could not be dialled: an HTTP URL or an address. A name that does not resolve yet passes. */
  async check(target: string | Address, field = 'url'): Promise<void> {
    const address = typeof target === 'string' ? httpAddressOf(new URL(target)) : target;
    await Promise.race([this.resolve(address), sleep(CHECK_MS, undefined, { ref: false })]).catch((error) => {
      if (error instanceof FieldError) throw new FieldError(field, error.message);
    });
    if (address.security !== 'none' || this.guard.allowsPlainText) return;
    const [scheme, plain] = address.secureScheme ? [address.secureScheme, 'text'] : ['https', 'HTTP'];
    throw new FieldError(
      field,
      `must use ${scheme}://, as plain ${plain} is only for addresses in ${NETWORKS_VARIABLE}`,
    );
  }

  /** For undici's `request` and `fetch`. Its owner closes it. */
  dispatcher(): Dispatcher {
    return new Agent({
      connect: ({ protocol, host }, callback) => {
        const stop = new AbortController();
        const timer = setTimeout(() => stop.abort(new Error(`no connection within ${CONNECT_MS} ms`)), CONNECT_MS);
        const dialling = this.dial({ url: new URL(`${protocol}//${host}`) }, stop.signal);
        handOver(
          dialling.finally(() => clearTimeout(timer)),
          callback,
        );
      },
    });
  }

  /** A connection for HTTP. */
  async dial(peer: Peer, signal: AbortSignal, onread?: OnReadOpts): Promise<Socket> {
    const address = httpAddressOf(peer.url);
    if (address.security !== 'tls') return this.connect(address, signal, onread);
    const socket = await this.connect(address, signal);
    const options = { secureContext: peer.context, session: peer.session, ALPNProtocols: ['http/1.1'], onread };
    const secured = this.secure(socket, address, options);
    secured.on('session', (session: Buffer) => (peer.session = session));
    return opened(secured, 'secureConnect', signal);
  }

  /** A connection for any other protocol. */
  async open(address: Address, signal: AbortSignal, secureContext?: SecureContext): Promise<Socket> {
    const socket = await this.connect(address, signal);
    if (address.security !== 'tls') return socket;
    return opened(this.secure(socket, address, { secureContext }), 'secureConnect', signal);
  }

  private async connect(address: Address, signal: AbortSignal, onread?: OnReadOpts): Promise<Socket> {
    const { host, port } = address;
    const addresses = await this.resolve(address);
    signal.throwIfAborted();
    const socket = await (this.proxy
      ? tunnel(this.proxy, addresses, port, signal)
      : opened(
          connect({ host, port, lookup: answerWith(addresses), autoSelectFamily: true, onread }),
          'connect',
          signal,
        ));
    return socket.setNoDelay(true);
  }

  private secure(socket: Socket, { host }: Address, options: ConnectionOptions): Socket {
    const secureContext = options.secureContext ?? this.publicContext;
    return connectTls({ ...options, socket, host, servername: isIP(host) ? undefined : host, secureContext });
  }

  private async resolve({ host, security, secureScheme }: Address): Promise<string[]> {
    const found = isIP(host) ? [host] : await this.names.addressesOf(host);
    const faults = found.map((address) => this.guard.faultOf(address, security !== 'none', secureScheme));
    const passed = found.filter((_, place) => !faults[place]);
    if (passed.length === 0) throw new FieldError('url', isIP(host) ? faults[0]! : `${host}: ${faults[0]}`);
    return passed;
  }
}

function httpAddressOf(url: URL): Address {
  const secure = url.protocol === 'https:';
  return { host: hostOf(url), port: Number(url.port) || (secure ? 443 : 80), security: secure ? 'tls' : 'none' };
}

function answerWith(addresses: string[]): LookupFunction {
  const answer = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_host, _options, callback) => process.nextTick(callback, null, answer);
}

async function opened(socket: Socket, event: 'connect' | 'secureConnect', signal: AbortSignal): Promise<Socket> {
  try {
    await once(socket, event, { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    signal.throwIfAborted();
    throw error;
  }
}
