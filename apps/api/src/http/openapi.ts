import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { VERSION } from '#runtime';
import { CSRF_HEADER, SESSION_COOKIE } from '../access/credentials.js';
import type { DeclaredRoute } from './route.js';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const problem = z.object({
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  field: z.string().optional(),
  errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
});

/** A record that has each of a few names is an object with those properties, which generators of clients understand. */
function nameMembers({ jsonSchema: schema }: { jsonSchema: JsonSchema }): void {
  const { propertyNames, required, additionalProperties: member } = schema;
  if (!propertyNames || !required || !member) return;
  delete schema.propertyNames;
  schema.properties = Object.fromEntries(required.map((name) => [name, member]));
  schema.additionalProperties = false;
}

/** Converts zod schemas, and gathers those that have an `id` in their metadata as shared components. */
class Components {
  readonly schemas: Record<string, unknown> = {};

  convert(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
    const text = JSON.stringify(
      z.toJSONSchema(z.object({ schema }), { io, unrepresentable: 'any', override: nameMembers }),
    );
    const { properties, $defs } = JSON.parse(text.replaceAll('"#/$defs/', '"#/components/schemas/')) as JsonSchema;
    Object.assign(this.schemas, $defs);
    return properties!.schema as JsonSchema;
  }

  content(schema: z.ZodType, io: 'input' | 'output') {
    return { 'application/json': { schema: this.convert(schema, io) } };
  }
}

function operationOf(route: DeclaredRoute, components: Components) {
  const query = route.query && components.convert(route.query, 'input');
  const parameters = [
    ...[...route.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
      name,
      in: 'path',
      required: true,
      schema: { type: 'string' },
    })),
    ...Object.entries(query?.properties ?? {}).map(([name, schema]) => ({
      name,
      in: 'query',
      required: query!.required?.includes(name),
      schema,
    })),
    ...(route.onRepeat ? [{ name: 'Idempotency-Key', in: 'header', schema: { type: 'string' } }] : []),
  ];
  return {
    operationId: route.id,
    summary: route.summary,
    tags: [route.id.split('.')[0]],
    'x-roles': route.roles,
    'x-unlimited-key': route.unlimited,
    parameters,
    requestBody: route.body && { content: components.content(route.body, 'input') },
    responses: {
      [route.status]: {
        description: STATUS_CODES[route.status],
        content: route.file ? { [route.file]: {} } : route.reply && components.content(route.reply, 'output'),
      },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

export function describeApi(routes: readonly DeclaredRoute[]): object {
  const components = new Components();
  const paths: Record<string, Record<string, unknown>> = {};
  for (const route of routes.toSorted((a, b) => (a.path === b.path ? 0 : a.path < b.path ? -1 : 1)))
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operationOf(route, components) };
  const refusal = { 'application/problem+json': { schema: components.convert(problem, 'output') } };
  return {
    openapi: '3.1.0',
    info: { title: 'Cartwire API', version: VERSION },
    security: [{ key: [] }, { session: [] }],
    paths,
    components: {
      schemas: components.schemas,
      responses: { Problem: { description: 'A refusal or a fault', content: refusal } },
      securitySchemes: {
        key: { type: 'http', scheme: 'bearer' },
        session: {
          type: 'apiKey',
          in: 'cookie',
          name: SESSION_COOKIE,
          description: `Anything but a GET also needs the header ${CSRF_HEADER}`,
        },
      },
    },
  };
}
