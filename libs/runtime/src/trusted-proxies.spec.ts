import type { IncomingMessage } from 'node:http';
import proxyAddress from '@fastify/proxy-addr';
import { configSchema } from './config.js';
import { proxyTrustOf } from './trusted-proxies.js';

test.each([
  [undefined, '10.244.0.5', '203.0.113.7', '10.244.0.5'],
  ['private', '10.244.0.5', '203.0.113.7', '203.0.113.7'],
  ['private', '::ffff:100.64.0.5', '203.0.113.7', '203.0.113.7'],
  ['private', '10.244.0.5', '203.0.113.7, 192.168.0.9', '192.168.0.9'],
  ['private', '198.51.100.1', '203.0.113.7', '198.51.100.1'],
  ['private, 198.51.100.0/24', '10.244.0.5', '203.0.113.7, 198.51.100.1', '203.0.113.7'],
])(
  'trusting %s, a request from %s that is forwarded for %s is of %s',
  (trustedProxies, remoteAddress, header, caller) => {
    const request = { socket: { remoteAddress }, headers: { 'x-forwarded-for': header } } as unknown as IncomingMessage;
    expect(proxyAddress(request, proxyTrustOf(configSchema.parse({ trustedProxies })))).toBe(caller);
  },
);
