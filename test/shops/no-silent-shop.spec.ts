import { freePort, install } from '../rig/index.js';
import { openMailbox } from '../rig/mailbox.js';
import { connecting } from './watch/connecting.js';
import { watching } from './watch/watching.js';

const world = { cw: undefined, mailbox: undefined, closing: [] };

beforeAll(async () => {
  const mailbox = await openMailbox();
  const env = { CARTWIRE_SMTP_URL: mailbox.url, CARTWIRE_NOTICE_INTERVAL_SECONDS: '0.5', CARTWIRE_SHOP_CHECK_SECONDS: '2' };
  const cw = await install({ env });
  Object.assign(world, { cw, mailbox });
  // A second API process, which must repeat neither a check nor a notice.
  await Promise.all([cw.serve(), cw.serve(['api'], { CARTWIRE_API_PORT: String(await freePort()) })]);
}, 300_000);

afterAll(async () => {
  await world.cw?.stop();
  await Promise.all([world.mailbox, ...world.closing].map((open) => open?.close()));
});

describe('a shop connects in one step, and cannot fall silent', () => {
  connecting(world);
  watching(world);
});
