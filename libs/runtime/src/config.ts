import { z } from 'zod';
import { groupRights } from './group-rights.js';

const port = z.coerce.number().int().min(0).max(65_535);
const positive = z.coerce.number().positive();
const list = z.string().transform((text) =>
  text
    .split(',')
    .map((part) => part.trim())
    .filter(Boolean),
);
const network = z.union(
  [z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()],
  'must list addresses or ranges such as 10.1.0.0/16',
);
const networks = list.pipe(z.array(network));
const longSecret = z.string().min(16, 'must be at least 16 characters');
const confidentialUrl = z
  .url()
  .regex(/^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/i, 'must be an https:// URL');
const lowerCase = <Schema extends z.ZodType<unknown, string>>(schema: Schema) => z.string().toLowerCase().pipe(schema);

/** Each key is an environment variable: `apiPort` is `CARTWIRE_API_PORT`. */
export const configSchema = z.object({
  host: z.string().default('0.0.0.0').describe('The address to listen on. `up` uses `127.0.0.1`.'),
  apiPort: port.default(8080).describe('The port of the API and the dashboard.'),
  ingestPort: port.default(8081).describe('The port that shops publish to.'),
  opsPort: port
    .default(0)
    .describe('Health and metrics of a process without API or ingest. 0 takes a free port and logs it.'),
  publicUrl: z
    .url()
    .optional()
    .describe('The address of the API as users reach it, for links in mail. Thin payloads need it.'),
  ingestUrl: z.url().optional().describe('The address of ingest as shops reach it.'),
  trustedProxies: list
    .pipe(
      z.array(
        z.union([z.literal('private'), network], 'must list addresses, ranges such as 10.1.0.0/16, or "private"'),
      ),
    )
    .default([])
    .describe(
      'CIDRs of the proxies whose `X-Forwarded-*` headers are believed. `private` is one proxy on any private address.',
    ),
  adminToken: longSecret
    .optional()
    .describe('A bearer token with the admin role, of 16 characters or more. The API needs it.'),
  oidcIssuer: confidentialUrl
    .optional()
    .describe('The issuer of an OpenID Connect provider, through which staff sign in.'),
  oidcClientId: z.string().optional().describe("Cartwire's client id at that provider."),
  oidcClientSecret: z.string().optional().describe("That client's secret."),
  oidcGroups: groupRights.optional().describe("JSON that gives the provider's groups their roles and stores."),
  oidcGroupsClaim: z.string().default('groups').describe("The claim that lists a person's groups."),
  oidcScopes: z.string().optional().describe('By default `openid profile email`, and `groups` if the provider has it.'),
  encryptionKey: longSecret
    .optional()
    .describe('Encrypts stored secrets. Any long random text: `openssl rand -base64 32`.'),
  oldEncryptionKeys: list.default([]).describe('Further keys that may decrypt, while the key is being rotated.'),
  allowedNetworks: networks
    .default([])
    .describe('CIDRs that targets may be in although they are private, plain HTTP included.'),
  egressProxy: z.url().optional().describe('An HTTP proxy for requests to receivers and shops.'),
  kafkaBrokers: list.optional().describe('`host:port` of one or more brokers.'),
  kafkaTls: z
    .stringbool()
    .default(false)
    .describe('Use TLS. Implied by a CA or certificate file, and by `aws-msk-iam`.'),
  kafkaCaFile: z.string().optional().describe("A PEM file with the brokers' CA."),
  kafkaCertFile: z.string().optional().describe('A PEM file with the client certificate.'),
  kafkaKeyFile: z.string().optional().describe("A PEM file with the client certificate's key."),
  kafkaSaslMechanism: lowerCase(z.enum(['plain', 'scram-sha-256', 'scram-sha-512', 'oauthbearer', 'aws-msk-iam']))
    .optional()
    .describe('`plain`, `scram-sha-256`, `scram-sha-512`, `oauthbearer` or `aws-msk-iam`.'),
  kafkaUsername: z.string().optional().describe('The SASL user, or the OAuth client id.'),
  kafkaPassword: z.string().optional().describe("The SASL password, or the OAuth client's secret."),
  kafkaOauthTokenUrl: confidentialUrl.optional().describe('The token endpoint, for `oauthbearer`.'),
  kafkaOauthScope: z.string().optional().describe('The scope to ask it for.'),
  kafkaAwsRegion: z.string().optional().describe("The cluster's region, for `aws-msk-iam`."),
  kafkaPartitions: positive.int().default(12).describe('Partitions of each topic that `migrate` makes. `up` uses 2.'),
  kafkaReplication: positive
    .int()
    .optional()
    .describe('Replicas of each topic that `migrate` makes. By default 3, or as many as there are brokers.'),
  kafkaCompression: lowerCase(z.enum(['lz4', 'none']))
    .default('lz4')
    .describe(
      '`lz4` or `none`, for what Cartwire writes. `up` uses `none` with its own broker, where no network is to be spared.',
    ),
  kafkaRetentionDays: positive.min(2).default(7).describe('Retention of the topics that `migrate` makes.'),
  topicPrefix: z
    .string()
    .regex(/^[\w.-]{1,100}$/, 'must be letters, digits, ".", "_" or "-"')
    .default('cartwire')
    .describe('Prefixes topics and consumer groups.'),
  databaseUrl: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must be a postgres:// URL')
    .optional()
    .describe('A `postgres://` URL. TLS follows its `sslmode` and `sslrootcert`.'),
  databasePoolSize: positive.int().default(10).describe('Connections per service.'),
  retentionDays: positive.int().default(30).describe('How long the log keeps events and deliveries.'),
  disableAfterSeconds: positive
    .default(86_400)
    .describe('How long an endpoint may do nothing but fail before it is disabled.'),
  dlqNoticeThreshold: positive
    .int()
    .default(10)
    .describe('Dead letters of one endpoint within an hour that raise a notice.'),
  shopCheckSeconds: positive.default(300).describe("How often each shop's webhooks and permissions are checked."),
  noticeIntervalSeconds: positive.default(30).describe('How long notices are gathered into one mail.'),
  smtpUrl: z.url().optional().describe('An `smtp://` or `smtps://` URL. Without it no mail is sent.'),
  mailFrom: z.string().default('Cartwire <cartwire@localhost>').describe('The sender of notices.'),
  operatorEmails: list.default([]).describe('Who is told when neither the endpoint nor its store names anyone.'),
  traceUrl: z.string().optional().describe('A link to a trace, with `{trace_id}` in it.'),
  logLevel: lowerCase(z.enum(['debug', 'info', 'warn', 'error', 'silent']))
    .default('info')
    .describe('`debug`, `info`, `warn`, `error` or `silent`.'),
  dataDir: z.string().default('.cartwire').describe("Where `up` keeps its servers' data, token and key."),
  localKafkaPort: port.default(9092).describe('The port of the broker that `up` starts.'),
  localPostgresPort: port.default(0).describe('The port of the Postgres that `up` starts. 0 takes a free one.'),
});

export type Config = z.infer<typeof configSchema>;

/** The injection token of {@link Config}. */
export const CONFIG = Symbol('CONFIG');

/** A fault in how Cartwire was set up. Its message is all that the operator needs to see. */
export class SetupError extends Error {}

export const variableOf = (key: string): string => `CARTWIRE_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;

/** Reports every bad or missing variable at once, and never its value. An empty variable counts as not set. */
export function readConfig(env: NodeJS.ProcessEnv, needed: readonly (keyof Config)[] = []): Config {
  const given = Object.fromEntries(
    Object.keys(configSchema.shape).map((key) => [key, env[variableOf(key)]?.trim() || undefined]),
  );
  const result = configSchema.safeParse(given);
  const faults = [
    ...needed.filter((key) => given[key] === undefined).map((key) => `${variableOf(key)}: must be set`),
    ...(result.error?.issues.map(({ path, message }) => `${variableOf(String(path[0]))}: ${message}`) ?? []),
  ];
  if (!result.success || faults.length > 0)
    throw new SetupError(`Bad environment variables:\n  ${faults.join('\n  ')}`);
  return result.data;
}
