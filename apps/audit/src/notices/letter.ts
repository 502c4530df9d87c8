import type { Notice } from './notices.repository.js';

const MOST_LISTED = 100;

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

function paragraphOf({ type, details, endpoint, created_at }: Notice): string {
  const cause = details.reason === 'gone' ? 'it answered 410 Gone' : 'every attempt has failed for too long';
  const news =
    type === 'cartwire.endpoint.disabled'
      ? `Disabled, because ${cause}. Its deliveries are held, and are sent once you enable it.`
      : `${details.dead_lettered} deliveries went to the dead-letter queue within an hour. Replay them once it works.`;
  const name = oneLine(`${endpoint.id} ${endpoint.description}`);
  return `${endpoint.url}\n${name}\n${created_at.toISOString()}: ${news}`;
}

/** One plain-text mail for all of a recipient's notices. Nothing that a user wrote goes into a header. */
export function letterOf(notices: readonly Notice[], dashboardUrl?: string): { subject: string; text: string } {
  const endpoints = new Set(notices.map(({ endpoint }) => endpoint.id)).size;
  const disabled = notices.some(({ type }) => type === 'cartwire.endpoint.disabled');
  const one = disabled ? 'a webhook endpoint was disabled' : 'deliveries to a webhook endpoint are failing';
  const paragraphs = notices.slice(0, MOST_LISTED).map(paragraphOf);
  if (notices.length > MOST_LISTED) paragraphs.push(`And ${notices.length - MOST_LISTED} more.`);
  if (dashboardUrl) paragraphs.push(`Dashboard: ${dashboardUrl}`);
  return {
    subject: `Cartwire: ${endpoints > 1 ? `${endpoints} webhook endpoints need attention` : one}`,
    text: `${paragraphs.join('\n\n')}\n`,
  };
}
