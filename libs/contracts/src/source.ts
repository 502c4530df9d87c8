export const PLATFORMS = ['magento', 'shopware', 'woocommerce', 'shopify'] as const;
export type Platform = (typeof PLATFORMS)[number];

/** A source's choices that are no secret. */
export type SourceOptions = Record<string, unknown>;

/** What is encrypted at rest. */
export interface SourceSecrets {
  secret: string;
}

/** One shop, as services hold it. */
export interface Source {
  id: string;
  platform: Platform;
  store_id: string;
  options: SourceOptions;
  secrets: SourceSecrets;
}
