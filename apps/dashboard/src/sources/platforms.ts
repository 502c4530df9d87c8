import type { Platform, SourceChange, SourceView } from '../api/types.js';

export type CredentialType = NonNullable<SourceChange['credentials']>['type'];

export const CREDENTIALS: Record<CredentialType, { label: string; fields: string[] }> = {
  oauth1: {
    label: 'OAuth 1.0a integration',
    fields: ['consumer_key', 'consumer_secret', 'access_token', 'access_token_secret'],
  },
  client_credentials: { label: 'Integration', fields: ['client_id', 'client_secret'] },
  consumer_key: { label: 'REST API key', fields: ['consumer_key', 'consumer_secret'] },
  bearer: { label: 'Bearer token', fields: ['token'] },
};

interface Traits {
  name: string;
  /** A bearer token serves a load URL on any platform. */
  credentials: CredentialType[];
  /** What the shop calls the parts that can go to different stores. */
  view?: string;
  secret: string;
}

export const PLATFORMS: Record<Platform, Traits> = {
  magento: {
    name: 'Magento',
    credentials: ['oauth1', 'bearer'],
    view: 'Store view',
    secret: "Goes into the module's settings.",
  },
  shopware: {
    name: 'Shopware 6',
    credentials: ['client_credentials', 'bearer'],
    view: 'Sales channel',
    secret: "The secret in the app's manifest.",
  },
  woocommerce: {
    name: 'WooCommerce',
    credentials: ['consumer_key', 'bearer'],
    secret: 'Goes into each webhook of the shop.',
  },
  shopify: { name: 'Shopify', credentials: ['bearer'], secret: 'The one that Shopify shows for its webhooks.' },
};

export const sourceName = ({ name, platform, store_id }: SourceView): string =>
  name || `${PLATFORMS[platform].name} for ${store_id}`;
