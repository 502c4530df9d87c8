import { sourceOptions } from '#contracts';
import { Bursts } from './bursts.js';

const source = { id: 'src_1', platform: 'woocommerce', options: sourceOptions.parse({}), secrets: {} };

/** A message that notes when it is parsed. */
function messageOf(body) {
  const message = {
    isRead: false,
    body: Buffer.from(body),
    get headers() {
      message.isRead = true;
      return { 'x-wc-webhook-topic': 'order.created' };
    },
  };
  return message;
}

const order = (id, note = '') => messageOf(JSON.stringify({ id, customer_note: note }));
const idIn = (read) => read()[0].content.entity.fields.id();

describe('a burst of messages', () => {
  test('gives each its own mentions or its own fault, in any order', async () => {
    const bursts = new Bursts();
    const messages = [order(1), messageOf('{"id":'), order(3)];
    const [first, broken, third] = await Promise.all(messages.map((message) => bursts.join(source, message)));
    const later = await bursts.join(source, order(4));

    expect(idIn(third)).toBe('3');
    expect(idIn(later)).toBe('4');
    expect(broken).toThrow('The body is not JSON');
    expect(idIn(first)).toBe('1');
  });

  test('parses nothing until it is asked, and then only so many bytes', async () => {
    const bursts = new Bursts();
    const messages = [1, 2, 3].map((id) => order(id, 'x'.repeat(100_000)));
    const reads = await Promise.all(messages.map((message) => bursts.join(source, message)));
    const areRead = () => messages.map(({ isRead }) => isRead);

    expect(areRead()).toEqual([false, false, false]);
    expect(idIn(reads[0])).toBe('1');
    expect(areRead()).toEqual([true, true, false]);
    expect(reads.slice(1).map(idIn)).toEqual(['2', '3']);
  });
});
