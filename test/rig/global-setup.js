// Jest loads this file without its module mapping, so the rig comes from the build.
import { startSharedServers } from '../../dist/test/rig/servers.js';

export default async function setUp() {
  // These guard only against a crash of the machine, which no test on the shared server causes.
  globalThis.stopSharedServers = await startSharedServers({ fsync: 'off', full_page_writes: 'off' });
}
