import { join, relative } from 'node:path';
import { Lifetime } from '../local/lifetime.js';
import { isSet, TOKEN_FILE } from '../local/stack-environment.js';
import { startStack } from '../local/stack.js';
import { welcome } from '../local/welcome.js';

export function up(): Promise<never> {
  return Lifetime.run(async (lifetime) => {
    const stack = await startStack(process.env, lifetime);
    const file = join(stack.dir, TOKEN_FILE);
    const shortest = relative('.', file).startsWith('..') ? file : relative('.', file);
    const token = isSet(process.env, 'adminToken') ? '$CARTWIRE_ADMIN_TOKEN' : `$(cat '${shortest}')`;
    console.log(`\nCartwire is ready. Its data is in ${stack.dir}. Ctrl-C stops it.\n\n${welcome(stack, token)}\n`);
  });
}
