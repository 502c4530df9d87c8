export * from './backlog/interventions.repository.js';
export * from './backlog/ordering.repository.js';
export * from './bulk.js';
export { Database, type Queryable } from './database.js';
export * from './database.module.js';
export * from './migrate.js';
export * from './notifications.js';
export * from './settings/settings.js';
export type { ApiKey, StoredEventType } from './settings/settings.repository.js';
