import { createHmac, randomUUID } from 'node:crypto';

export const mac = (secret: string, text: string, encoding: 'hex' | 'base64' = 'hex'): string =>
  createHmac('sha256', secret).update(text).digest(encoding);

export const signedAt = (timestamp: number, secret: string, body: string) => ({
  'X-Webhook-Timestamp': String(timestamp),
  'X-Webhook-Signature': mac(secret, `${timestamp}.${body}`),
});

/** The headers with which each platform sends a body. */
export const signedBy = {
  magento: (secret: string, body: string) => signedAt(Math.floor(Date.now() / 1000), secret, body),
  shopware: (secret: string, body: string) => ({ 'shopware-shop-signature': mac(secret, body) }),
  woocommerce: (secret: string, body: string, topic = '') => ({
    'X-WC-Webhook-Signature': mac(secret, body, 'base64'),
    'X-WC-Webhook-Topic': topic,
    'X-WC-Webhook-Delivery-ID': 'the-same-within-a-second',
  }),
  shopify: (secret: string, body: string, topic = '') => ({
    'X-Shopify-Hmac-Sha256': mac(secret, body, 'base64'),
    'X-Shopify-Topic': topic,
    'X-Shopify-Webhook-Id': randomUUID() as string,
    'X-Shopify-Triggered-At': '2026-03-01T02:30:01.290670248Z',
  }),
};

const rfc3986 = (text: string) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

/** Checks a GET as RFC 5849 says, with HMAC-SHA256. */
export function hasOAuthSignature(url: URL, header = '', consumerSecret: string, tokenSecret = ''): boolean {
  const given = [...header.matchAll(/(oauth_\w+)="([^"]*)"/g)].map(([, name, value]) => [
    name!,
    decodeURIComponent(value!),
  ]);
  const parameters = [...given.filter(([name]) => name !== 'oauth_signature'), ...url.searchParams]
    .map((pair) => pair.map(rfc3986))
    .sort(([a], [b]) => (a! < b! ? -1 : 1))
    .map((pair) => pair.join('='));
  const base = ['GET', url.origin + url.pathname, parameters.join('&')].map(rfc3986).join('&');
  return Object.fromEntries(given).oauth_signature === mac(`${consumerSecret}&${tokenSecret}`, base, 'base64');
}
