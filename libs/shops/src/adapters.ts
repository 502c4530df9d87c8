import type { Platform } from '#contracts';
import type { Adapter } from './adapter.js';
import { magento } from './magento/magento.adapter.js';
import { shopify } from './shopify/shopify.adapter.js';
import { shopware } from './shopware/shopware.adapter.js';
import { woocommerce } from './woocommerce/woocommerce.adapter.js';

export const ADAPTERS: Record<Platform, Adapter> = { magento, shopware, woocommerce, shopify };
