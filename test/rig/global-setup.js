// Jest loads this file without its module mapping, so the rig comes from the build.
import { startSharedServers } from '../../dist/test/rig/servers.js';

export default async function setUp() {
  globalThis.stopSharedServers = await startSharedServers();
}
