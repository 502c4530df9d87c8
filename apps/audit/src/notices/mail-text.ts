import type { Notice } from './notices.repository.js';

const MOST_LISTED = 100;

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

function paragraphOf({ type, details, subject, created_at }: Notice): string {
  if (type === 'cartwire.source.unhealthy') {
    const name = oneLine(`${subject.id} ${subject.name} (${subject.platform}): ${details.status}`);
    return [name, ...details.problems.map(({ since, message }) => `${since}: ${oneLine(message)}`)].join('\n');
  }
  const cause = details.reason === 'gone' ? 'it answered 410 Gone' : 'every attempt has failed for too long';
  const news =
    type === 'cartwire.endpoint.disabled'
      ? `Disabled, because ${cause}. Its deliveries are held, and are sent once you enable it.`
      : `${details.dead_lettered} deliveries went to the dead-letter queue within an hour. Replay them once it works.`;
  const name = oneLine(`${subject.id} ${subject.description}`);
  return `${subject.url}\n${name}\n${created_at.toISOString()}: ${news}`;
}

function headlineOf(notices: readonly Notice[]): string {
  const countOf = (some: readonly Notice[]) => new Set(some.map(({ subject }) => subject.id)).size;
  const shops = countOf(notices.filter(({ type }) => type === 'cartwire.source.unhealthy'));
  const endpoints = countOf(notices) - shops;
  if (shops > 0 && endpoints > 0) return 'shops and webhook endpoints need attention';
  if (shops > 0) return shops > 1 ? `${shops} shops need attention` : 'a shop needs attention';
  if (endpoints > 1) return `${endpoints} webhook endpoints need attention`;
  const disabled = notices.some(({ type }) => type === 'cartwire.endpoint.disabled');
  return disabled ? 'a webhook endpoint was disabled' : 'deliveries to a webhook endpoint are failing';
}

/** One plain-text mail for all of a recipient's notices. Nothing that a user wrote goes into a header. */
export function mailOf(notices: readonly Notice[], dashboardUrl?: string): { subject: string; text: string } {
  const paragraphs = notices.slice(0, MOST_LISTED).map(paragraphOf);
  if (notices.length > MOST_LISTED) paragraphs.push(`And ${notices.length - MOST_LISTED} more.`);
  if (dashboardUrl) paragraphs.push(`Dashboard: ${dashboardUrl}`);
  return {
    subject: `Cartwire: ${headlineOf(notices)}`,
    text: `${paragraphs.join('\n\n')}\n`,
  };
}
