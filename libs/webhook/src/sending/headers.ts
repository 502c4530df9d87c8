import { contentTypeOf, type Endpoint } from '#contracts';
import { basicAuth } from '../egress/target.js';
import { FieldError } from '../field-error.js';
import { signatureHeaderNames, type SigningChoices } from '../signing/signer.js';

const MOST_HEADERS = 50;
const MOST_BYTES = 16_384;
const NAME = /^[\w!#$%&'*+.^`|~-]{1,100}$/;
const VALUE = /^[\t -~]*$/;
const OURS =
  /^(host|connection|keep-alive|upgrade|expect|te|trailer|transfer-encoding|content-(length|type|encoding)|user-agent|traceparent|webhook-id)$/;

type HeaderChoices = SigningChoices & Pick<Endpoint, 'compression' | 'template'>;

/** The headers that are the same in every request to an endpoint: names and values in turn. */
export function fixedHeaders(endpoint: HeaderChoices, userAgent: string): string[] {
  const {
    secrets: { auth, headers },
    compression,
  } = endpoint;
  const fixed = ['content-type', contentTypeOf(endpoint), 'user-agent', userAgent];
  if (compression !== 'none') fixed.push('content-encoding', compression);
  if (auth?.type === 'basic') fixed.push('authorization', basicAuth(auth.username, auth.password));
  if (auth?.type === 'bearer') fixed.push('authorization', `Bearer ${auth.token.trim()}`);
  for (const [name, value] of Object.entries(headers)) fixed.push(name, value.trim());
  return fixed;
}

/** Refuses a header that could not be sent, or that would stand beside one of ours. */
export function checkHeaders(endpoint: SigningChoices): void {
  const { auth, headers } = endpoint.secrets;
  if (auth?.type === 'bearer' && !VALUE.test(auth.token.trim()))
    throw new FieldError('auth.token', 'must be printable ASCII on one line');
  if (auth?.type === 'basic' && auth.username.includes(':')) throw new FieldError('auth.username', 'cannot hold ":"');

  const taken = new Map(auth ? [['authorization', 'is set by "auth" or by the user in the URL']] : []);
  const claim = (field: string, name: string, use: string) => {
    const fault = OURS.test(name.toLowerCase()) ? 'is set by Cartwire' : taken.get(name.toLowerCase());
    if (fault) throw new FieldError(field, `"${name}" ${fault}`);
    taken.set(name.toLowerCase(), use);
  };
  for (const name of Object.values(signatureHeaderNames(endpoint)))
    if (name) claim('signature_headers', name, 'is a header of the signature');
  for (const name of ['webhook-timestamp', 'webhook-signature']) taken.set(name, 'is set by Cartwire');

  const entries = Object.entries(headers);
  if (entries.length > MOST_HEADERS || entries.flat().join('').length > MOST_BYTES)
    throw new FieldError('headers', `must be at most ${MOST_HEADERS} headers and ${MOST_BYTES} bytes`);
  for (const [name, value] of entries) {
    if (!NAME.test(name)) throw new FieldError('headers', `${JSON.stringify(name.slice(0, 100))} is not a header name`);
    if (!VALUE.test(value.trim()))
      throw new FieldError('headers', `the value of "${name}" must be printable ASCII on one line`);
    claim('headers', name, 'is given twice');
  }
}
