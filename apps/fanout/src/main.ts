import { serveAlone } from '#runtime';
import { start } from './start.js';

await serveAlone('fanout', start);
