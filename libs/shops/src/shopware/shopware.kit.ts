import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { escapeUTF8 } from 'entities';
import type { Source } from '#contracts';
import type { Kit, WebhookTarget } from '../connection.js';
import { kitFolder, shellWord } from '../kit-files.js';

let template: string | undefined;

function manifest(): string {
  template ??= readFileSync(join(kitFolder('shopware'), 'manifest.xml'), 'utf8');
  return template;
}

const allOf = (pattern: RegExp): string[] => [...manifest().matchAll(pattern)].map(([, found]) => found!);

/** The manifest is the one list of what the app listens to and may read. */
export const appTopics = (): string[] => allOf(/ event="([^"]+)"/g);
export const readableEntities = (): string[] => allOf(/<read>(\w+)<\/read>/g);

/** The app for one source. Shopware wants its folder to have the app's name. */
export function kit({ options, secrets }: Source, { url, secret }: WebhookTarget): Kit {
  const name = options.app_name;
  const values: Record<string, string> = { APP_NAME: name, SOURCE_URL: url, SOURCE_SECRET: secret };
  const filled = manifest().replace(/APP_NAME|SOURCE_URL|SOURCE_SECRET/g, (blank) => escapeUTF8(values[blank]!));
  const filename = 'cartwire-shopware.zip';
  const install = secrets.registration
    ? { text: 'The app is installed already. To update it, run:', command: 'bin/console app:refresh --force' }
    : {
        text: 'Install the app. Or upload the zip under Extensions → My extensions, then install and activate it there.',
        command: `bin/console app:install --activate --force ${shellWord(name)}`,
      };
  return {
    filename,
    files: { [`${name.replace(/[\\/]|^\.+$/g, '_')}/manifest.xml`]: filled },
    steps: [
      {
        text: "Put the zip into the shop's folder, and unpack it there.",
        command: `mkdir -p custom/apps && unzip -o ${filename} -d custom/apps && rm ${filename}`,
      },
      install,
    ],
  };
}
