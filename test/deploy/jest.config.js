import base from '../../jest.config.js';

export default { ...base, rootDir: '../..', testMatch: ['**/test/deploy/*.check.ts'], testTimeout: 900_000, maxWorkers: 1 };
