// Writes docs/settings.md from the schema that validates the settings. With --check, it only fails if the page differs.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { configSchema, readConfig, variableOf } from '../dist/libs/runtime/src/config.js';

const PAGE = fileURLToPath(new URL('../docs/settings.md', import.meta.url));

const defaults = readConfig({});
const rows = Object.entries(configSchema.shape).map(([key, { description }]) => {
  const value = String(defaults[key] ?? '');
  return `| \`${variableOf(key)}\` | ${value && `\`${value}\``} | ${description} |`;
});

const markdown = `<!-- Made by \`npm run docs:settings\` from libs/runtime/src/config.ts. -->

# Environment variables

A list is comma-separated, and an empty variable counts as not set.
A process names every bad or missing variable when it starts, and never shows a value.

\`cartwire serve\` needs \`CARTWIRE_KAFKA_BROKERS\`, \`CARTWIRE_DATABASE_URL\` and \`CARTWIRE_ENCRYPTION_KEY\`, and for the API
\`CARTWIRE_ADMIN_TOKEN\`. \`cartwire migrate\` needs the first two. [\`cartwire up\`](install.md#one-machine) needs none.
Traces follow the standard [\`OTEL_*\` variables](observability.md#traces).

| Variable | Default | Meaning |
|---|---|---|
${rows.join('\n')}
`;
const page = await format(markdown, { ...(await resolveConfig(PAGE)), filepath: PAGE });

if (!process.argv.includes('--check')) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, 'utf8') !== page) {
  console.error('docs/settings.md is out of date. Run `npm run docs:settings`.');
  process.exit(1);
}
