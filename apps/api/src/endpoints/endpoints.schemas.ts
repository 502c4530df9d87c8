import { z } from 'zod';
import { endpointAuth, endpointOptions, ENDPOINT_STATUSES, endpointTls, eventType, tenantId } from '#contracts';
import { expectedInput } from '../http/expected.js';
import { anyCase, choice, inCapitals, pageQuery, scopeFields, scopeInput, time } from '../http/fields.js';
import { MASK } from '../http/masks.js';

type Options = typeof endpointOptions.shape;

/** Without their defaults, which would reset every option that a PATCH leaves out. */
const optionInputs = Object.fromEntries(
  Object.entries(endpointOptions.shape).map(([name, option]) => {
    const plain = option.unwrap();
    const fold = name === 'method' ? inCapitals : anyCase;
    const input = (plain instanceof z.ZodEnum ? fold(plain) : plain).optional();
    return [name, input.meta({ description: option.description, examples: [option.parse(undefined)] })];
  }),
) as unknown as { [Name in keyof Options]: z.ZodOptional<ReturnType<Options[Name]['unwrap']>> };

const secret = z.string().trim().optional().describe('By default a random one');
const keyType = choice(['hmac', 'ed25519']).optional().describe('The kind of secret to make');

const REPLACES = `Replaces all. The value "${MASK}" keeps the stored one`;

const endpointFields = z.strictObject({
  url: z
    .string()
    .describe(
      'HTTP, Kafka, RabbitMQ, SQS or SFTP, by its scheme. A user and password in it become Basic `auth`. Another origin gets no stored credentials or headers',
    ),
  status: choice(ENDPOINT_STATUSES).optional(),
  ...scopeInput,
  ...optionInputs,
  secret,
  headers: z.record(z.string(), z.string()).optional().describe(REPLACES),
  auth: endpointAuth.nullable().optional().describe(REPLACES),
  tls: endpointTls.nullable().optional().describe(REPLACES),
});

export const newEndpoint = endpointFields.extend({ key_type: keyType });
export type NewEndpoint = z.infer<typeof newEndpoint>;

export const endpointPatch = endpointFields.partial().extend({ expected: expectedInput });
export type EndpointPatch = z.infer<typeof endpointPatch>;

export const endpointQuery = pageQuery.extend({
  status: choice(ENDPOINT_STATUSES).optional(),
  uid: tenantId.optional(),
  search: z.string().trim().max(200).optional().describe('Part of the id, uid, URL or description'),
});
export type EndpointQuery = z.infer<typeof endpointQuery>;

export const rotation = z.strictObject({
  secret,
  key_type: keyType,
  overlap_seconds: z
    .int()
    .min(0)
    .max(30 * 86_400)
    .default(86_400)
    .describe('How long the earlier secrets go on signing'),
  expected: expectedInput,
});
export type Rotation = z.infer<typeof rotation>;

export const testSend = z.strictObject({
  type: eventType.default('cartwire.test'),
  store_id: tenantId.optional().describe("By default the first of the endpoint's stores"),
  schema_version: z
    .int()
    .min(1)
    .optional()
    .describe('By default the one that the endpoint gets. `data` without it is not checked, and counts as version 1'),
  data: z.record(z.string(), z.unknown()).optional().describe("By default the catalogue's example"),
});
export type TestSend = z.infer<typeof testSend>;

export const testSendView = z.object({ event_id: z.string(), delivery_id: z.string() });
export type TestSendView = z.infer<typeof testSendView>;

const endpointShown = z.object({
  id: z.string(),
  url: z.string().describe('With the values of an HTTP query masked'),
  status: z.enum(ENDPOINT_STATUSES),
  disabled_reason: z.enum(['gone', 'failing', 'manual']).nullable(),
  ...scopeFields,
  ...endpointOptions.shape,
  versions: z
    .array(z.object({ type: z.string(), schema_version: z.int(), newest_version: z.int(), pinned: z.boolean() }))
    .describe('The version that it gets, for each of its types that has several'),
  headers: z.record(z.string(), z.literal(MASK)),
  auth: endpointAuth.nullable().describe('With its credentials masked'),
  tls: endpointTls.nullable().describe('With its values masked'),
  auth_type: z.enum(['basic', 'bearer', 'oauth2', 'aws', 'ssh_key']).nullable(),
  has_client_certificate: z.boolean(),
  has_private_ca: z.boolean(),
  public_key: z.string().nullable().describe('Set for an ed25519 secret'),
  previous_secrets_expire_at: time.nullable(),
  secrets_changed_at: time.nullable().describe('When its URL, secret, headers, `auth` or `tls` last changed'),
  secrets_error: z.string().nullable().describe('Why its stored secrets cannot be decrypted. Its work waits meanwhile'),
  created_at: time,
  enabled_at: time,
});

export const endpointView = endpointShown.meta({ id: 'Endpoint' });
export type EndpointView = z.infer<typeof endpointView>;

export const endpointWithSecret = endpointShown
  .extend({ secret: z.string().describe('Shown only this once') })
  .meta({ id: 'EndpointWithSecret' });
export type EndpointWithSecret = z.infer<typeof endpointWithSecret>;
