// Jest loads this file without its module mapping, so the rig comes from the build.
import { startSharedServers } from '../../dist/test/rig/servers.js';
import { bundleCartwire } from './bundle.js';

export default async function setUp() {
  process.env.CARTWIRE_TEST_BUNDLE ??= await bundleCartwire();
  // These guard only against a crash of the machine, which no test on the shared server causes.
  globalThis.stopSharedServers = await startSharedServers({ fsync: 'off', full_page_writes: 'off' });
}
