// Prints the client's types for docs/openapi.json. `npm run docs:openapi` writes them to libs/client.
import { readFileSync } from 'node:fs';
import openapiTS, { astToString } from 'openapi-typescript';

const document = JSON.parse(readFileSync(new URL('../docs/openapi.json', import.meta.url), 'utf8'));
// A field that has a default may be left out of a request. A reply lists it as required.
const types = astToString(await openapiTS(document, { defaultNonNullable: false, silent: true }));
process.stdout.write(`// Generated from docs/openapi.json by \`npm run docs:openapi\`.\n\n${types}`);
