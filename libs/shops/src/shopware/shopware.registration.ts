import { randomBytes } from 'node:crypto';
import type { Registration, Source } from '#contracts';
import type { ShopMessage } from '../adapter.js';
import { MessageFault } from '../faults.js';
import { readFields } from '../reading/json.js';
import { hmac, signatureFault, timestampFault } from '../signature.js';

export const SHOP_SIGNATURE = 'shopware-shop-signature';
const PREVIOUS_SIGNATURE = 'shopware-shop-signature-previous';

const refuse = (reason: string) => new MessageFault('bad_signature', reason);

/** The app's secret lies in a file, so it alone must not replace a registration. From 6.7 a shop signs with both. */
function requireIssuedSecret(message: ShopMessage, header: string, registration: Registration | undefined): void {
  if (registration && signatureFault(message, header, 'hex', registration.secret))
    throw refuse(
      "This shop is registered already, and did not sign with the secret that it was issued. To install the app again, set the source's secret anew",
    );
}

/**
 * The first step of an app's installation: the shop shows that it has the app's secret, and we issue one for it alone.
 * `message.body` is the request's query, which is what the shop signs.
 */
export function register(source: Source, message: ShopMessage): { source: Source; proof: string; secret: string } {
  const { secret: appSecret, registration } = source.secrets;
  const query = new URLSearchParams(message.body.toString());
  const fault =
    signatureFault(message, 'shopware-app-signature', 'hex', appSecret) ??
    timestampFault('timestamp', query.get('timestamp'));
  if (fault) throw refuse(fault);
  const shopId = query.get('shop-id');
  const shopUrl = query.get('shop-url');
  if (!shopId || !shopUrl) throw refuse('shop-id and shop-url must be given');

  // A staging copy has the app's secret too, and must not take the real shop's place.
  const isSameShop = !registration || (registration.shop_id === shopId && registration.shop_url === shopUrl);
  if (!isSameShop)
    throw refuse("Another shop is registered with this source. Give this one its own, or set the source's secret anew");
  requireIssuedSecret(message, SHOP_SIGNATURE, registration);

  const secret = randomBytes(32).toString('hex');
  const pending_registration = { shop_id: shopId, shop_url: shopUrl, secret };
  return {
    source: { ...source, secrets: { ...source.secrets, pending_registration } },
    proof: hmac(appSecret, shopId + shopUrl + source.options.app_name).toString('hex'),
    secret,
  };
}

/** The second step: the shop signs with the issued secret, and hands over credentials for its Admin API. */
export function confirm(source: Source, message: ShopMessage): Source {
  const { pending_registration: registration, awaits_handshake, ...secrets } = source.secrets;
  if (!registration) throw refuse('No registration is under way');
  const fault = signatureFault(message, SHOP_SIGNATURE, 'hex', registration.secret);
  if (fault) throw refuse(fault);
  requireIssuedSecret(message, PREVIOUS_SIGNATURE, secrets.registration);
  const body = readFields(message.body, 'body');
  if (body.text('shopId') !== registration.shop_id) throw refuse('shopId is not the one that registered');
  const credentials = {
    type: 'client_credentials' as const,
    client_id: body.id('apiKey'),
    client_secret: body.id('secretKey'),
  };
  return {
    ...source,
    options: { ...source.options, api_url: apiUrlFor(source, registration) },
    secrets: { ...secrets, registration, credentials },
  };
}

/**
 * Where the new credentials will be sent. An address that has other credentials, and no registration to tie it to this
 * shop, is an earlier shop's. One that has none was given for this handshake.
 */
function apiUrlFor({ options, secrets }: Source, { shop_url }: Registration): string {
  const isLeftOver = secrets.credentials && !secrets.registration;
  return isLeftOver ? shop_url : (options.api_url ?? shop_url);
}
