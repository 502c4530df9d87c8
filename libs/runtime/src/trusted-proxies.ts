import proxyAddress from '@fastify/proxy-addr';
import type { Config } from './config.js';

/** Hop 0 is whoever holds the connection, and each further hop is an entry of `X-Forwarded-For`, from the right. */
export type ProxyTrust = (address: string, hop: number) => boolean;

const PRIVATE_NETWORKS = ['loopback', 'linklocal', 'uniquelocal', '100.64.0.0/10'];

export function proxyTrustOf({ trustedProxies }: Pick<Config, 'trustedProxies'>): ProxyTrust {
  const isListed = proxyAddress.compile(trustedProxies.filter((entry) => entry !== 'private'));
  if (!trustedProxies.includes('private')) return isListed;
  const isPrivate = proxyAddress.compile(PRIVATE_NETWORKS);
  // Only the first hop, since the proxy's own callers may be on a private network too, and must not choose their address.
  return (address, hop) => (hop === 0 && isPrivate(address, hop)) || isListed(address, hop);
}
