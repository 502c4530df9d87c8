import { install, type Installation } from '../rig/index.js';
import { Fixtures } from '../sending/fixtures.js';
import { brokers } from './brokers.js';
import { everyKind } from './every-kind.js';
import { oneFile } from './one-file.js';
import { pipeline } from './pipeline.js';
import { settings } from './settings.js';
import { sftp } from './sftp.js';
import { sqs } from './sqs.js';
import { startWorld, type World } from './world.js';

/** The first run installs RabbitMQ, OpenSSH and moto. */
const SET_UP_MS = 600_000;

const fixtures = new Fixtures();
let world: World;
let cartwire: Installation;

beforeAll(async () => {
  const serving = install({ env: { CARTWIRE_ALLOWED_NETWORKS: '127.0.0.1' } }).then((made) =>
    (cartwire = made).serve(),
  );
  const starting = [serving, startWorld().then((started) => (world = started))];
  // If one fails, the other must still be there to be stopped.
  await Promise.allSettled(starting);
  await Promise.all(starting);
}, SET_UP_MS);
afterEach(() => fixtures.close());
afterAll(() => Promise.all([cartwire?.stop(), world?.stop()]));

for (const part of [everyKind, brokers, sqs, sftp]) part(() => world, fixtures);
for (const part of [settings, pipeline, oneFile])
  part(
    () => world,
    () => cartwire,
    fixtures,
  );
