export type { Arrived, Box, FarSide } from './far-side.js';
export * from './kafka.js';
export * from './moto.js';
export * from './rabbitmq.js';
export * from './sshd.js';
export * from './far-sides.js';
