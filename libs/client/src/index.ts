export * from './api-error.js';
export * from './client.js';
export * from './json.js';
export type * from './operations.js';
export type { components, operations, paths } from './openapi.generated.js';
