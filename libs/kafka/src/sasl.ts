import type { SASLOptions } from 'kafkajs';
import { SetupError, variableOf, type Config } from '#runtime';

const TOKEN_TIMEOUT_SECONDS = 8;

type Mechanism = NonNullable<Config['kafkaSaslMechanism']>;

const LOGIN = ['kafkaUsername', 'kafkaPassword'] as const;
const NEEDS: Record<Mechanism, readonly (keyof Config)[]> = {
  plain: LOGIN,
  'scram-sha-256': LOGIN,
  'scram-sha-512': LOGIN,
  oauthbearer: [...LOGIN, 'kafkaOauthTokenUrl'],
  'aws-msk-iam': ['kafkaAwsRegion'],
};

/** Gets tokens by OAuth's client credentials grant. Connections share one until half of its life is over. */
function clientCredentials({ kafkaOauthTokenUrl, kafkaOauthScope: scope, kafkaUsername, kafkaPassword }: Config) {
  let cached = { value: '', until: 0 };
  return async () => {
    if (Date.now() < cached.until) return cached;
    const oauth = await import('openid-client');
    const server = { issuer: kafkaOauthTokenUrl!, token_endpoint: kafkaOauthTokenUrl };
    const client = new oauth.Configuration(server, kafkaUsername!, {}, oauth.ClientSecretBasic(kafkaPassword));
    client.timeout = TOKEN_TIMEOUT_SECONDS;
    // The variable's schema allows plain HTTP on loopback alone.
    oauth.allowInsecureRequests(client);
    const token = await oauth
      .clientCredentialsGrant(client, scope ? { scope } : {})
      .catch((cause: Error & { error?: string }) => {
        throw new Error(`CARTWIRE_KAFKA_OAUTH_TOKEN_URL gave no token: ${cause.error ?? cause.message}`, { cause });
      });
    cached = { value: token.access_token, until: Date.now() + (token.expires_in ?? 0) * 500 };
    return cached;
  };
}

/** MSK takes a signed request as an OAUTHBEARER token. AWS's signer finds the credentials in the usual places. */
const mskIam = (region: string) => async () => {
  const { generateAuthToken } = await import('aws-msk-iam-sasl-signer-js');
  return { value: (await generateAuthToken({ region })).token };
};

export function saslOf(config: Config): SASLOptions | undefined {
  const { kafkaSaslMechanism: mechanism, kafkaUsername: username, kafkaPassword: password } = config;
  if (!mechanism && (username || password))
    throw new SetupError('CARTWIRE_KAFKA_USERNAME and CARTWIRE_KAFKA_PASSWORD need CARTWIRE_KAFKA_SASL_MECHANISM');
  if (!mechanism) return undefined;
  if (NEEDS[mechanism].some((key) => !config[key]))
    throw new SetupError(`CARTWIRE_KAFKA_SASL_MECHANISM needs ${NEEDS[mechanism].map(variableOf).join(' and ')}`);
  if (mechanism === 'oauthbearer') return { mechanism, oauthBearerProvider: clientCredentials(config) };
  if (mechanism === 'aws-msk-iam')
    return { mechanism: 'oauthbearer', oauthBearerProvider: mskIam(config.kafkaAwsRegion!) };
  return { mechanism, username, password } as SASLOptions;
}
