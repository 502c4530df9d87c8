import './encoding.js';
export * from './batch.js';
export { prefixed } from './client.js';
export * from './kafka.module.js';
export * from './packs.js';
export * from './producer.js';
export * from './public-topics.js';
export * from './topics.js';
export * from './transport.js';
