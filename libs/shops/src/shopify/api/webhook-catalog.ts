import type { Entity, PlacesOf } from '../../adapter.js';
import type { Fields } from '../../reading/fields.js';
import { addressOf, asWebhook, copied, identified, numberOf, personOf, tagsOf } from './webhook-values.js';

const variantOf = (node: Fields) => ({
  ...identified(node),
  ...copied(node, 'sku', 'title', 'barcode', 'price', 'compare_at_price', 'position', 'inventory_quantity'),
  inventory_policy: node.word('inventoryPolicy'),
  inventory_item_id: numberOf(node.at('inventoryItem')),
  inventory_management: node.at('inventoryItem').flag('tracked') ? 'shopify' : null,
});

/** As `inventory_levels/update` has them. */
const levelsOf = (item: Fields) =>
  item.list('inventoryLevels').map((level) => ({
    inventory_item_id: numberOf(item),
    location_id: numberOf(level.at('location')),
    available: item.flag('tracked') ? level.at('quantities').at('0').number('quantity') : null,
    ...copied(level, 'updated_at'),
  }));

export function productOf(node: Fields): Entity {
  const variants = node.list('variants');
  const fields = asWebhook({
    ...identified(node),
    ...copied(node, 'title', 'handle', 'vendor', 'product_type', 'created_at', 'updated_at'),
    body_html: node.at('descriptionHtml').value,
    status: node.word('status'),
    tags: tagsOf(node),
    variants: variants.map(variantOf),
  });
  return {
    fields,
    extras: { levels: asWebhook(variants.flatMap((variant) => levelsOf(variant.at('inventoryItem')))) },
  };
}

/** Shopify stocks each item somewhere, so one without any level was read without the scope for them. */
export async function stockOf({ extras }: Entity, placesOf: PlacesOf): Promise<Entity[]> {
  const levels = extras?.levels?.list() ?? [];
  if (levels.length === 0) return [];
  const stocked = new Set(levels.map((level) => `${level.id('inventory_item_id')}/${level.id('location_id')}`));
  const emptied = (await placesOf([...new Set(levels.map((level) => level.id('inventory_item_id')))]))
    .filter(({ id, location }) => !stocked.has(`${id}/${location}`) && /^\d+$/.test(location))
    .map(({ id, location }) =>
      asWebhook({ inventory_item_id: BigInt(id), location_id: BigInt(location), available: 0, updated_at: null }),
    );
  return [...levels, ...emptied].map((fields) => ({ fields }));
}

export const customerOf = (node: Fields): Entity => ({
  fields: asWebhook({
    ...personOf(node),
    ...copied(node, 'note', 'created_at', 'updated_at'),
    state: node.word('state'),
    phone: node.at('defaultPhoneNumber').text('phoneNumber'),
    default_address: addressOf(node.at('defaultAddress')),
  }),
});
