import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Kit, WebhookTarget } from '../connection.js';
import { kitFolder } from '../kit-files.js';

const FILENAME = 'cartwire-magento.zip';
const MODULE = 'app/code/Cartwire/Outbox';

/** One word for a POSIX shell, whatever is in it. */
const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

function moduleFiles(): Kit['files'] {
  const folder = kitFolder('magento');
  return Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [`${MODULE}/${path.replaceAll(sep, '/')}`, readFileSync(join(folder, path))]),
  );
}

/** `--` keeps a secret that begins with a dash from being read as an option. */
const setting = (path: string, value: string): string => `bin/magento config:set -- cartwire/${path} ${quoted(value)}`;

/** The secret is in the commands alone, because a shop's code is often kept in a repository. */
export const kit = ({ url, secret }: WebhookTarget): Kit => ({
  filename: FILENAME,
  files: moduleFiles(),
  steps: [
    {
      text: `Put ${FILENAME} into Magento's folder, and unpack it there in place of any earlier version.`,
      command: `rm -rf ${MODULE} && unzip -q ${FILENAME} && rm ${FILENAME}`,
    },
    {
      text: 'Install the module.',
      command: 'bin/magento module:enable Cartwire_Outbox && bin/magento setup:upgrade',
    },
    {
      text: 'Build the shop again if it is in production mode. In any other mode this does nothing.',
      command:
        "if bin/magento deploy:mode:show | grep -q 'mode: production'; then " +
        'bin/magento setup:di:compile && bin/magento setup:static-content:deploy; fi',
    },
    {
      text: "Point it at this source, and switch it on. Magento's cron then sends what has changed each minute.",
      command: [
        setting('http/url', url),
        setting('http/secret', secret),
        setting('general/transport', 'http'),
        setting('general/enabled', '1'),
        'bin/magento cache:clean config',
      ].join(' && '),
    },
  ],
});
