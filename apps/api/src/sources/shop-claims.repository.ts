import type { Source } from '#contracts';
import type { Queryable } from '#database';
import { MessageFault, storeFor } from '#shops';
import { conflict } from '../http/problem.js';

type Claim = Pick<Source, 'id' | 'platform' | 'store_id' | 'options'>;

/** What an address may have or lack and still name the same shop. It has no `?`, which would stand for a value. */
const OPTIONAL_PARTS = String.raw`'^(http|https)://|:(80|443)\M' || CASE platform
  WHEN 'magento' THEN '|/(rest|rest/v1|rest/\w+/v1)$' WHEN 'shopware' THEN '|/api$' ELSE '' END`;

const shopOf = (url: string) => `regexp_replace(lower(btrim(${url}, ' /')), ${OPTIONAL_PARTS}, '', 'g')`;

/** SQL: whether a row of `sources` is of the shop at an address. */
export const isOfShop = (url: string): string => `${shopOf(`options ->> 'api_url'`)} = ${shopOf(url)}`;

function storeOfView(claim: Claim, view: string): string | null {
  try {
    return storeFor(claim, [view]);
  } catch (error) {
    if (error instanceof MessageFault) return null;
    throw error;
  }
}

/** A store that would get the same products, or the same view's orders, from both of one shop's sources. */
function sharedStore(one: Claim, other: Claim): string | undefined {
  if (one.store_id === other.store_id) return one.store_id;
  for (const view of Object.keys({ ...one.options.store_map, ...other.options.store_map })) {
    const store = storeOfView(one, view);
    if (store !== null && store === storeOfView(other, view)) return store;
  }
  return undefined;
}

/** A second source of one shop and store would tell every order twice. The lock makes two requests take turns. */
export async function claimShop(transaction: Queryable, source: Claim): Promise<void> {
  if (!source.options.api_url) return;
  await transaction.rows(`SELECT pg_advisory_xact_lock(hashtext('cartwire.sources.shops'))`);
  const claims = await transaction.rows<Claim>(
    `SELECT id, platform, store_id, options FROM sources WHERE deleted_at IS NULL AND platform = $1 AND ${isOfShop('$2')}`,
    [source.platform, source.options.api_url],
  );
  const stored = claims.find(({ id }) => id === source.id);
  for (const other of claims) {
    const store = other === stored ? undefined : sharedStore(source, other);
    // Two that a former release has allowed may stay, and can still be edited.
    if (store !== undefined && !(stored && sharedStore(stored, other)))
      throw conflict(
        `This shop already has a source for the store "${store}", and a second would tell every order twice`,
      );
  }
}
