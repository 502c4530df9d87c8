export type * from '../../../api/src/api.types.js';
export type { CatalogueEntry, DeliveryStatus, EndReason, HoldReason, Platform, Role, Scope } from '#contracts';
