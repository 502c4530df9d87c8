import { install, type Installation } from '../rig/index.js';
import { loadTests } from './loads.js';
import { magentoModuleTests } from './magento-module.js';
import { platformTests } from './platforms.js';
import { publishingTests } from './publishing.js';
import { settingsTests } from './settings.js';
import { syncTests } from './syncs.js';

// The groups share one installation, and each test has a store of its own.
let cw: Installation;
const installed = () => cw;
const closing: { close(): unknown }[] = [];

beforeAll(async () => {
  cw = await install();
  await cw.serve();
}, 120_000);

afterAll(() => Promise.all([cw.stop(), ...closing.map((server) => server.close())]));

describe('publishing', () => publishingTests(installed, closing));
describe('sources', () => settingsTests(installed, closing));
describe('platforms', () => platformTests(installed, closing));
describe('thin messages', () => loadTests(installed, closing));
describe('reconciliation', () => syncTests(installed, closing));
describe('the Magento module', () => magentoModuleTests(installed, closing));
