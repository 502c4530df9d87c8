import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';

export const CLIENT = { id: 'cartwire', secret: 'a secret with + and % in it' };
export const KAFKA_AUDIENCE = 'kafka';

interface Options {
  redirectUri?: string;
  /** The claims of each account, by its login. */
  accounts?: Record<string, object>;
  /** The logins whose claims are in the ID token too, and those for which the user info fails. */
  inIdToken?: string[];
  withoutUserInfo?: string[];
  /** How long a token for Kafka lasts. */
  tokenSeconds?: number;
}

export interface IdentityProvider {
  issuer: string;
  /** How many tokens it has given by client credentials. */
  issued(): number;
  close(): Promise<void>;
}

/** The provider's own pages load a font from the internet, so this one asks for the login. */
async function interact(provider: Provider, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const login = new URL(request.url!, provider.issuer).searchParams.get('login');
  if (login === null) {
    response.setHeader('content-type', 'text/html');
    return void response.end('<form><label>Login <input name="login"></label></form>');
  }
  if (login === '') return provider.interactionFinished(request, response, { error: 'access_denied' });
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: login, clientId: CLIENT.id });
  grant.addOIDCScope(String(params.scope));
  const result = { login: { accountId: login }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

/** A real OpenID provider. It is at `localhost`, which to a browser is another site than 127.0.0.1. */
export async function startIdentityProvider(options: Options = {}): Promise<IdentityProvider> {
  const {
    redirectUri = 'https://127.0.0.1/',
    accounts = {},
    inIdToken = [],
    withoutUserInfo = [],
    tokenSeconds = 600,
  } = options;
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://localhost:${(server.address() as AddressInfo).port}`;
  const forKafka = { scope: '', audience: KAFKA_AUDIENCE, accessTokenFormat: 'jwt' } as const;
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT.id,
        client_secret: CLIENT.secret,
        redirect_uris: [redirectUri],
        grant_types: ['authorization_code', 'client_credentials'],
      },
    ],
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['signs the cookies of a test'] },
    claims: { openid: ['sub'], profile: ['name'], email: ['email'], groups: ['groups'] },
    conformIdTokenClaims: false,
    findAccount: (_, sub) => ({
      accountId: sub,
      claims(use) {
        if (use === 'userinfo' && withoutUserInfo.includes(sub)) throw new Error('The directory is down');
        return use === 'userinfo' || inIdToken.includes(sub) ? { sub, ...accounts[sub] } : { sub };
      },
    }),
    pkce: { required: () => true },
    ttl: {
      ClientCredentials: tokenSeconds,
      AccessToken: 600,
      IdToken: 600,
      Grant: 600,
      Interaction: 600,
      Session: 600,
    },
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        defaultResource: ({ oidc }) => (oidc.route === 'token' ? 'urn:kafka' : undefined),
        getResourceServerInfo: () => forKafka,
      },
    },
  });
  let issued = 0;
  provider.on('client_credentials.issued', () => issued++);
  const answer = provider.callback();
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    void (request.url!.startsWith('/interaction/') ? interact(provider, request, response) : answer(request, response));
  });
  const close = async () => {
    server.close().closeAllConnections();
    await once(server, 'close');
  };
  return { issuer, issued: () => issued, close };
}
