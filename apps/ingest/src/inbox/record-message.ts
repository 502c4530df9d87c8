import type { KafkaRecord } from '#kafka';
import type { ShopMessage } from '#shops';

export const messageOf = ({ value, headers }: KafkaRecord): ShopMessage => ({
  body: value ?? Buffer.alloc(0),
  headers: Object.fromEntries(Object.entries(headers).map(([name, text]) => [name.toLowerCase(), text?.toString()])),
});
