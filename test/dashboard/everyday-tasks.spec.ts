import { closeReceivers } from '../flows/subscribe.js';
import { install } from '../rig/index.js';
import { access } from './access.js';
import { openBrowser } from './browser.js';
import { finding } from './finding.js';
import { editing } from './editing.js';
import { setup } from './setup.js';
import { support } from './support.js';
import { trust } from './trust.js';

/** One installation, one browser and one signed-in admin's tab for all flows. */
const world = {};

beforeAll(async () => {
  const cw = await install({ env: { CARTWIRE_TRACE_URL: 'https://traces.example/{trace_id}' } });
  world.cw = cw;
  [world.browser] = await Promise.all([openBrowser(cw), cw.serve(undefined, { CARTWIRE_PUBLIC_URL: cw.apiUrl })]);
  world.page = await world.browser.signIn('/');
}, 300_000);

afterEach(() => expect(world.browser.faults.splice(0)).toEqual([]));

afterAll(async () => {
  await world.browser?.close();
  await closeReceivers();
  await world.cw.stop();
});

describe('setting up', () => setup(world));
describe('support work', () => support(world));
describe('finding an order', () => finding(world));
describe('editing settings', () => editing(world));
describe('acting on what one sees', () => trust(world));
describe('access', () => access(world));
