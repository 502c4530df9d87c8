import { once } from 'node:events';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect as connectTls, createSecureContext, type SecureContext } from 'node:tls';
import { Agent, type buildConnector, type Dispatcher } from 'undici';
import type { EndpointTls } from '#contracts';
import { Refusal } from '../refusal.js';
import { AddressGuard, NETWORKS_SETTING } from './address-guard.js';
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

/** What the connections to one origin share. */
export interface Peer {
  url: URL;
  context?: SecureContext;
  session?: Buffer;
}

export const secureContextFor = ({ ca, certificate, key }: EndpointTls): SecureContext =>
  createSecureContext({ ca, cert: certificate, key });

/** Hands a socket, or the failure to get one, to undici. */
export function handOver(dialling: Promise<Socket>, callback: buildConnector.Callback): void {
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

  /** Throws a {@link Refusal} for a URL that could not be dialled. A name that does not resolve yet passes. */
  async check(address: string, field = 'url'): Promise<void> {
    const url = new URL(address);
    await Promise.race([this.addressesOf(url), sleep(CHECK_MS, undefined, { ref: false })]).catch((error) => {
      if (error instanceof Refusal) throw new Refusal(field, error.message);
    });
    if (url.protocol === 'http:' && !this.guard.allowsPlainHttp)
      throw new Refusal(field, `must use https://, as plain HTTP is only for addresses in ${NETWORKS_SETTING}`);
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

  async dial(peer: Peer, signal: AbortSignal): Promise<Socket> {
    const { url } = peer;
    const host = hostOf(url);
    const secure = url.protocol === 'https:';
    const port = Number(url.port) || (secure ? 443 : 80);
    const addresses = await this.addressesOf(url);
    signal.throwIfAborted();

    const socket = await (this.proxy
      ? tunnel(this.proxy, addresses, port, signal)
      : opened(connect({ host, port, lookup: answerWith(addresses), autoSelectFamily: true }), 'connect', signal));
    socket.setNoDelay(true);
    if (!secure) return socket;

    const secured = connectTls({
      socket,
      host,
      servername: isIP(host) ? undefined : host,
      secureContext: peer.context ?? this.publicContext,
      session: peer.session,
      ALPNProtocols: ['http/1.1'],
    });
    secured.on('session', (session: Buffer) => (peer.session = session));
    return opened(secured, 'secureConnect', signal);
  }

  private async addressesOf(url: URL): Promise<string[]> {
    const host = hostOf(url);
    const found = isIP(host) ? [host] : await this.names.addressesOf(host);
    const faults = found.map((address) => this.guard.faultOf(address, url.protocol === 'https:'));
    const passed = found.filter((_, place) => !faults[place]);
    if (passed.length === 0) throw new Refusal('url', isIP(host) ? faults[0]! : `${host}: ${faults[0]}`);
    return passed;
  }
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
