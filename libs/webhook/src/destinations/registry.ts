import type { Destination } from './destination.js';

export const DESTINATIONS: readonly Destination[] = [];
