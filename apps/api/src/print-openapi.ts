// `npm run docs:openapi` writes this to docs/openapi.json.
import { ApiModule } from './api.module.js';
import { declaredRoutes } from './http/declared-routes.js';
import { describeApi } from './http/openapi.js';

process.stdout.write(`${JSON.stringify(describeApi(declaredRoutes(ApiModule)))}\n`);
