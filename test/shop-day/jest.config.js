import base from '../../jest.config.js';

// These checks run the services as they are shipped.
process.env.CARTWIRE_TEST_BUNDLE = '';

export default { ...base, rootDir: '../..', testMatch: ['**/test/shop-day/*.check.ts'], testTimeout: 600_000 };
