import { SOURCE_HEADER } from '#contracts';
import { headerOf, resubmittedIdOf, type KafkaRecord } from '#kafka';
import type { ShopMessage } from '#shops';

const OWN_INBOX = 'inbox.';

export const messageOf = ({ value, headers }: KafkaRecord): ShopMessage => ({
  body: value ?? Buffer.alloc(0),
  headers: Object.fromEntries(Object.entries(headers).map(([name, text]) => [name.toLowerCase(), text?.toString()])),
});

/** A source's own inbox speaks for that source alone. Elsewhere a record's header may name one. */
export const sourceIdOf = (record: KafkaRecord): string | undefined =>
  record.topic.startsWith(OWN_INBOX) ? record.topic.slice(OWN_INBOX.length) : headerOf(record, SOURCE_HEADER);

/**
 * The idempotency key of a record's events that have none of their own. All copies of a resubmission share one.
 * Any other record goes by its position, and its timestamp keeps keys apart when a topic is made anew.
 */
export const defaultKeyOf = (record: KafkaRecord): string =>
  resubmittedIdOf(record) ?? `${record.topic}/${record.partition}/${record.offset}/${record.timestamp}`;
