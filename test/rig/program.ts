import { locate, type Program } from '../../apps/cli/src/local/programs.js';
import { execute } from './execute.js';

async function hasPhpCurl(php: string): Promise<boolean> {
  const loaded = (await execute(php, ['-m'])).stdout.split('\n');
  return loaded.includes('curl');
}

const PROGRAMS = {
  kcat: { debian: ['kcat'], conda: ['kafkacat'], brew: 'kcat' },
  chromium: { debian: ['chromium'], brew: 'chromium' },
  'chromium-headless-shell': { debian: ['chromium-headless-shell'] },
  php: {
    debian: ['php-cli', 'php-curl'],
    conda: ['php'],
    brew: 'php',
    accepts: hasPhpCurl,
  },
  python3: { debian: ['python3'], conda: ['python'], brew: 'python' },
  openssl: { debian: ['openssl'], conda: ['openssl'], brew: 'openssl' },
  curl: { debian: ['curl'], conda: ['curl'], brew: 'curl' },
  mailpit: { conda: ['mailpit'], brew: 'mailpit' },
} satisfies Record<string, Omit<Program, 'command'>>;

/** The path of a tool, installed if it is missing. One that is not listed here needs its `packages`. */
export function program(name: keyof typeof PROGRAMS): Promise<string>;
export function program(name: string, packages: Omit<Program, 'command'>): Promise<string>;
export function program(command: string, packages?: Omit<Program, 'command'>): Promise<string> {
  return locate({ command, ...(packages ?? PROGRAMS[command as keyof typeof PROGRAMS]) });
}
