// `npm run check:deploy`: the deployment checks, then `npm test` on the Node.js that the image ships.
// Arguments choose. Those before `node` go to the checks' jest, and those after it to `npm test`.
import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { scratchDir } from '../rig/servers.js';
import { nodeBinOf, shippedBaseImage } from './rig/node.js';

const succeeds = (command: string, args: string[], env: NodeJS.ProcessEnv): boolean =>
  spawnSync(command, args, { env: { ...process.env, ...env }, stdio: 'inherit' }).status === 0;

const runChecks = (args: string[], dir: string): boolean =>
  succeeds('npm', ['test', '--', '--config', 'test/deploy/jest.config.js', ...args], { CARTWIRE_TEST_IMAGE_DIR: dir });

async function testOnShippedNode(args: string[], dir: string): Promise<boolean> {
  const nodeBin = await nodeBinOf(shippedBaseImage());
  // Only these come first on the path: their folder has other programs too, such as its own openssl.
  for (const name of ['node', 'npm', 'npx']) symlinkSync(join(nodeBin, name), join(dir, name));
  const env = { PATH: `${dir}${delimiter}${process.env.PATH}` };
  return (
    succeeds('node', ['--print', '"Testing on Node.js " + process.version'], env) &&
    succeeds('npm', ['test', '--', ...args], env)
  );
}

const args = process.argv.slice(2);
const nodeAt = args.indexOf('node');
const checkArgs = nodeAt < 0 ? args : args.slice(0, nodeAt);
const runsAll = args.length === 0;

const scratch = scratchDir();
try {
  const checksPass = runsAll || checkArgs.length > 0 ? runChecks(checkArgs, scratch.path) : true;
  const testsPass = runsAll || nodeAt >= 0 ? await testOnShippedNode(args.slice(nodeAt + 1), scratch.path) : true;
  process.exitCode = checksPass && testsPass ? 0 : 1;
} finally {
  scratch.remove();
}
