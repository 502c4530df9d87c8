// Every change that we make to kafkajs 2.2.4. They are why its version is pinned, and each file begins with its reason.
// Take kafkajs from here and not from its package, so that it never loads without them.

// The order matters. These replace whole modules, which works only until another module has required the original.
// The encoder comes first, because the modules that the others replace require it.
import './encoder.js';
import './group-messages.js';
import './fetch-decoding.js';
import './produce-encoding.js';

// These change objects in place, and load the rest of kafkajs to reach them.
import './request-queue.js';
import './reconnect.js';
import './group-hooks.js';
import './lz4.js';

export { default as kafkajs } from 'kafkajs';
export { withHooks } from './group-hooks.js';
export { socketFactory } from './response-reading.js';
export * from './internals.js';
export { internal } from './modules.js';
