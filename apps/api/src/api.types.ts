// What the API takes and gives, for its clients. Import it for types only.
export type * from './access/session.schemas.js';
export type * from './backfill/backfill.schemas.js';
export type * from './bulk/bulk.schemas.js';
export type * from './catalogue/catalogue.schemas.js';
export type * from './changes/changes.schemas.js';
export type * from './deliveries/deliveries.schemas.js';
export type * from './endpoints/endpoints.schemas.js';
export type * from './events/events.schemas.js';
export type * from './installation/installation.schemas.js';
export type * from './jobs/jobs.schemas.js';
export type * from './keys/keys.schemas.js';
export type * from './overview/overview.schemas.js';
export type * from './privacy/erasure.schemas.js';
export type * from './rejected/rejected.schemas.js';
export type * from './sources/connect/connect.schemas.js';
export type * from './sources/sources.schemas.js';
export type * from './tenants/tenants.schemas.js';
export type { Page } from './http/fields.js';
