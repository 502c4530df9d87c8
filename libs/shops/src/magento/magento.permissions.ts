import type { Permission } from '../connection.js';
import { hasStatus } from '../faults.js';
import { criteria, segment, type Rest } from './magento.rest.js';

const permission = (path: string, id: string, neededFor: string): Permission => ({
  name: `${path} (${id})`,
  neededFor,
});

/** The resource that guards each route, as the form for an integration shows it. */
const ROUTES: Record<string, Permission> = {
  orders: permission('Sales → Operations → Orders → Actions → View', 'Magento_Sales::actions_view', 'orders'),
  invoices: permission('Sales → Operations → Invoices', 'Magento_Sales::sales_invoice', 'payments'),
  shipments: permission('Sales → Operations → Shipments', 'Magento_Sales::shipment', 'shipped orders'),
  creditmemos: permission('Sales → Operations → Credit Memos', 'Magento_Sales::sales_creditmemo', 'refunds'),
  products: permission('Catalog → Inventory → Products', 'Magento_Catalog::products', 'products'),
  'customers/search': permission('Customers → All Customers', 'Magento_Customer::customer', 'customers'),
  'store/storeViews': permission(
    'Stores → Settings → All Stores',
    'Magento_Backend::store',
    'salable stock, the codes of store views, and the dates of special prices',
  ),
  // Magento checks the permission before it looks for the website. Without MSI there is no such route.
  'inventory/export-stock-salable-qty/website/base': permission(
    'Stores → Inventory → Stocks',
    'Magento_InventoryApi::stock',
    'salable stock',
  ),
};

const STOCK_ITEM = permission(
  'Stores → Settings → Configuration → Inventory Section',
  'Magento_CatalogInventory::cataloginventory',
  'stock',
);

const NOTHING = criteria([['entity_id', 'eq', '0']], 1);

/** This resource guards no route. Magento silently leaves the stock item out, so it takes a product to find out. */
async function hidesStockItems(rest: Rest): Promise<boolean> {
  const listed = await rest.find('products', [404], { ...criteria([], 1), fields: 'items[sku]' });
  const sku = listed?.list('items')[0]?.text('sku');
  if (!sku) return false;
  const query = { fields: 'sku,extension_attributes[stock_item]' };
  const product = await rest.find(`products/${segment(sku)}`, [400, 401, 403, 404], query);
  return product !== undefined && !product.at('extension_attributes').has('stock_item');
}

export async function missingPermissions(rest: Rest): Promise<Permission[]> {
  const routes = Object.keys(ROUTES);
  const outcomes = await Promise.allSettled(routes.map((path) => rest.find(path, [400, 404], NOTHING)));
  const errors = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason as Error] : []));
  for (const error of errors) if (!hasStatus(error, 401, 403)) throw error;
  // Wrong credentials are refused with the same status, but on every route.
  if (errors[0] && !outcomes.some((outcome) => outcome.status === 'fulfilled' && outcome.value)) throw errors[0];

  const refused = routes.filter((_, at) => outcomes[at]!.status === 'rejected');
  const missing = refused.map((path) => ROUTES[path]!);
  return !refused.includes('products') && (await hidesStockItems(rest)) ? [...missing, STOCK_ITEM] : missing;
}
