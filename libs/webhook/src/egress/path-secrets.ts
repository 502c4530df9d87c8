// Chat and automation services put their secret into a URL's path, and people choose secrets such as `sesame`.
// Nothing marks one, so a part of a path counts as a secret unless it is made of words that are common in routes.
import { unescape } from 'node:querystring';
import { MASK } from '#contracts';

const HTTP_PATH = /(?<=^https?:\/\/[^/?]*)\/[^?]*/;
const BETWEEN_WORDS = /[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u;
/** Such as `v2`, or the parts of `2026-01`. */
const VERSION = /^(v?\d{0,2}|20\d\d)$/;
const ROUTE_WORDS = new Set(
  `accounting admin api app aspx auth authorize b2b batch callback cancelled cartwire catalog catalogue catch chat
   confirmation connect create created crm customer data delete deleted endpoint entity erp event export for fulfillment
   handler hook id import in inbound inbox incoming index ingest integration inventory invoice json kind listener
   listing load magento new notification notify oauth oauth2 order paid payment php placed product public realm receive
   receiver refund rest service shipment shipped shipping shop shopify shopware stock store sync the token trigger
   update updated warehouse webhook wms woocommerce workflow wp xml`.split(/\s+/),
);

const isCommon = (word: string): boolean =>
  VERSION.test(word) || ROUTE_WORDS.has(word) || ROUTE_WORDS.has(word.replace(/s$/, ''));

/** Whether a segment of a path is shown as a mask. */
export const mayBeSecret = (segment: string): boolean =>
  unescape(segment)
    .split(BETWEEN_WORDS)
    .some((word) => !isCommon(word.toLowerCase()));

/** Only HTTP has such secrets. The path of another destination names its queue or folder. */
export const withoutPathSecrets = (url: string): string =>
  url.replace(HTTP_PATH, (path) => path.replace(/[^/]+/g, (segment) => (mayBeSecret(segment) ? MASK : segment)));

/** The URL, or a mask for the whole of it if its path may hold a secret. */
export const unlessSecret = (url: string): string => (withoutPathSecrets(url) === url ? url : MASK);
