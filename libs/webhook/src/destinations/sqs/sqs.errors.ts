import { DestinationError } from '../destination.js';

/** SQS answers most faults with 400, throttling too, so its code decides. The first match counts. */
const KINDS: [RegExp, DestinationError['kind']][] = [
  [/Throttl|OverLimit/, 'throttled'],
  // Our clock was wrong, and the client has now corrected for that.
  [/RequestExpired|RequestTimeTooSkewed|Signature (expired|not yet current)/, 'unavailable'],
  [/QueueDoesNotExist|NonExistentQueue/, 'missing'],
  [/InvalidClientTokenId|UnrecognizedClient|Signature|ExpiredToken|InvalidAccessKeyId/, 'unauthenticated'],
  [/AccessDenied|NotAuthorized|OptInRequired|^Kms/i, 'forbidden'],
  [/TooLong|must be shorter/, 'tooLarge'],
];

export function destinationErrorOf(code: string, message: string, isOurFault: boolean): DestinationError {
  const text = `${code}: ${message}`;
  const kind = KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? (isOurFault ? 'invalid' : 'unavailable');
  return new DestinationError(kind, `SQS said: ${text}`);
}

/** Turns an error of the client into a {@link DestinationError}, if SQS has answered. */
export function classified(error: Error & { $metadata?: { httpStatusCode?: number } }): Error {
  const status = error.$metadata?.httpStatusCode ?? 0;
  if (status < 300) return error;
  if (status === 413 || status === 429)
    return new DestinationError(status === 413 ? 'tooLarge' : 'throttled', `SQS answered ${status}`);
  if (error instanceof SyntaxError)
    return new DestinationError('unavailable', `the answer, ${status}, is not one of SQS`);
  return destinationErrorOf(error.name, error.message, status < 500 && status !== 408);
}
