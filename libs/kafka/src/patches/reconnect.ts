// kafkajs keeps the bytes of an answer that a lost socket broke off, and would read the new socket's first bytes as the
// rest of it.
import type { Connection } from './internals.js';
import { internal } from './modules.js';

const connection = internal<{ prototype: Connection }>('network/connection').prototype;
const connect = Reflect.get(connection, 'connect');
connection.connect = function () {
  if (!this.isConnected()) Object.assign(this, { chunks: [], bytesBuffered: 0, bytesNeeded: 4 });
  return connect.call(this);
};
