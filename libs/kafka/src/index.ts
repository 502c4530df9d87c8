// The patches come first, as some must be in place before kafkajs loads.
import './patches/index.js';

export * from './admin/groups.js';
export * from './admin/lag.js';
export * from './admin/topics.js';
export { prefixed } from './client.js';
export * from './consumer/batch.js';
export { noteOf, noteRecord } from './consumer/notes.js';
export * from './consumer/transport.js';
export * from './foreign-broker.js';
export * from './groups.js';
export * from './kafka.module.js';
export * from './pacing/pacer.js';
export * from './packs.js';
export { BlockedTopicError } from './producer/blocked-topics.js';
export * from './producer/producer.js';
export * from './public-topics.js';
