import { parseTarget, withoutPathSecrets } from '#webhook';
import { shownTemplate, unmaskedUrl } from './masks.js';

const HERE = 'https://erp.example.com';
const saved = (given: string, stored: string) => unmaskedUrl('url', HERE + given, HERE + stored);

test.each([
  '/hooks/s%C3%BC%2F%3Fx/?key=a%26b',
  "/hooks/$&$1/o'brien",
  '/hooks//sesame;v=1?next=/a/b',
  '/hooks/%2A%2A%2A/sesame',
  '/hooks/***/sesame',
  '/hooks/***.json',
  '/?v=1&v=2&sesame&empty=',
])('%s is kept when it is sent back as a viewer reads it', (stored) => {
  const shown = withoutPathSecrets(parseTarget(HERE + stored).display);
  expect(unmaskedUrl('url', shown, HERE + stored)).toBe(HERE + stored);
});

test.each(['/sésame-{id}/{kind}', '/?{id}&sesame', '/?v={id}&v=sesame'])('so is the load URL %s', (stored) => {
  expect(unmaskedUrl('load_url', withoutPathSecrets(shownTemplate(HERE + stored)), HERE + stored)).toBe(HERE + stored);
});

test.each([
  ['/v1/sesame?key=k', '/v2/***?more=1&key=***', '/v2/sesame?more=1&key=k'],
  ['/one/two', '/new/***', '/new/two'],
  ['/sesame?key=k', '/***', '/sesame'],
  ['/?v=1&v=2', '/?v=3&v=***', '/?v=3&v=2'],
  ['/sesame', '/%2A%2A%2A', '/%2A%2A%2A'],
])('%s, edited to %s, becomes %s', (stored, given, url) => expect(saved(given, stored)).toBe(HERE + url));

test.each([
  ['/hooks/catch/sesame', '/catch/***/v2', 'unclear'],
  ['/hooks/one/two/', '/v2/hooks/***/***', 'unclear'],
  ['/hooks/sesame', '/v2/hooks/***', 'unclear'],
  ['/hooks/sesame', '/hooks/***.json', 'unclear'],
  ['/hooks/orders', '/hooks/***', 'unclear'],
  ['/?v=1&v=2', '/?v=***', 'unclear'],
  ['/?v=1', '/?v=***&v=***', 'no stored value'],
  ['/?v=1', '/?v=***1', 'no stored value'],
])('%s cannot be edited to %s', (stored, given, words) => expect(() => saved(given, stored)).toThrow(words));

test('a mask holds for any spelling of its origin, and for no other', () => {
  const at = (origin: string) => unmaskedUrl('url', `${origin}/***`, `${HERE}/sesame`);
  expect(at(' HTTPS://ERP.example.com:443')).toBe('HTTPS://ERP.example.com:443/sesame');
  for (const origin of ['http://erp.example.com', `${HERE}:8443`, `${HERE}.au`])
    expect(() => at(origin)).toThrow('another host');
});
