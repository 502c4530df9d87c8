import { createHash, sign } from 'node:crypto';
import { hmacOf, type Endpoint } from '#contracts';
import { SCHEMES, type Scheme, type SchemeName } from './schemes.js';
import { hmacKeyOf, isPrivateKey, privateKeyOf } from './secrets.js';

export type SigningChoices = Pick<Endpoint, 'signature_scheme' | 'signature_headers' | 'secrets'>;
export type Sign = (id: string, seconds: string, body: Buffer) => string;

type HeaderNames = {
  signature: string;
  timestamp: string | undefined;
  /** A further header for the id, beside `webhook-id`. */
  id: string | undefined;
  type: string | undefined;
  /** Where a scheme with room for one signature carries the new secret's, while the old one still signs. */
  next: string | undefined;
  repeatedId: string | undefined;
  repeatedTimestamp: string | undefined;
  repeatedSignature: string | undefined;
};

export function signatureHeaderNames({ signature_scheme, signature_headers }: SigningChoices): HeaderNames {
  const { names, separator, repeatAs } = SCHEMES[signature_scheme];
  const { signature, timestamp, id, type } = { ...names, ...signature_headers };
  return {
    signature,
    timestamp,
    id: id?.toLowerCase() === 'webhook-id' ? undefined : id,
    type,
    next: separator ? undefined : `${signature}-Next`,
    repeatedId: repeatAs && `${repeatAs}id`,
    repeatedTimestamp: repeatAs && `${repeatAs}timestamp`,
    repeatedSignature: repeatAs && `${repeatAs}signature`,
  };
}

function signWith(secret: string, scheme: SchemeName, endpointId: string): Sign {
  if (scheme === 'standard' && isPrivateKey(secret)) {
    const key = privateKeyOf(secret);
    return (id, seconds, body) => {
      const digest = createHash('sha256').update(`${endpointId}.${id}.${seconds}.`).update(body).digest();
      return `v2a,${sign(null, digest, key).toString('base64')}`;
    };
  }
  const key = hmacKeyOf(secret, scheme);
  const { head, label, encoding } = SCHEMES[scheme];
  return (id, seconds, body) => label + hmacOf(key, encoding, head(id, seconds), body);
}

/** Signs for one endpoint, with its current secret and with the rotated ones whose overlap has not ended. */
export class Signer {
  private readonly scheme: Scheme;
  private readonly names: HeaderNames;
  private readonly current: Sign;
  /** The one that ends first is first. */
  private readonly previous: { sign: Sign; until: number }[];
  /** The secret that the receiver last accepted, where the scheme has room for one signature. */
  private accepted: Sign | undefined;

  constructor(endpoint: SigningChoices & Pick<Endpoint, 'id'>) {
    this.scheme = SCHEMES[endpoint.signature_scheme];
    this.names = signatureHeaderNames(endpoint);
    this.current = signWith(endpoint.secrets.secret, endpoint.signature_scheme, endpoint.id);
    this.previous = endpoint.secrets.previous
      .map(({ secret, until }) => ({ sign: signWith(secret, endpoint.signature_scheme, endpoint.id), until }))
      .sort((a, b) => a.until - b.until);
  }

  /** Whether the receiver may hold any of several secrets, and reads only one signature. */
  mustChoose(now: number): boolean {
    return this.names.next !== undefined && this.previous.some(({ until }) => until > now);
  }

  /** The secrets that the receiver may hold, the likeliest first: the one that it last accepted, then the oldest. */
  choices(now: number): Sign[] {
    const live = [...this.previous.filter(({ until }) => until > now).map(({ sign }) => sign), this.current];
    return live.sort((a, b) => Number(b === this.accepted) - Number(a === this.accepted));
  }

  noteAccepted(choice: Sign): void {
    this.accepted = choice;
  }

  /** Appends names and values to `headers`. `choice` is needed where {@link mustChoose} says so. */
  sign(
    headers: string[],
    { id, body, type }: { id: string; body: Buffer; type?: string },
    now: number,
    choice?: Sign,
  ): void {
    const { names, scheme } = this;
    const seconds = String(Math.floor(now / 1000));
    let signature = this.current(id, seconds, body);
    if (!names.next) {
      for (const old of this.previous)
        if (old.until > now) signature += scheme.separator! + old.sign(id, seconds, body);
    } else if (choice) {
      headers.push(names.next, signature);
      signature = choice(id, seconds, body);
    }
    headers.push(names.signature, scheme.opening ? scheme.opening(seconds) + signature : signature);
    if (names.timestamp) headers.push(names.timestamp, scheme.time?.(seconds) ?? seconds);
    if (names.id) headers.push(names.id, id);
    if (names.type && type) headers.push(names.type, type);
    if (names.repeatedId)
      headers.push(names.repeatedId, id, names.repeatedTimestamp!, seconds, names.repeatedSignature!, signature);
  }
}
