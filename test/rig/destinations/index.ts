export type { Arrived, Box, DestinationServer } from './server.js';
export * from './kafka.js';
export * from './moto.js';
export * from './rabbitmq.js';
export * from './sshd.js';
export * from './servers.js';
