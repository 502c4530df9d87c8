import { withoutPathSecrets } from './path-secrets.js';

test.each([
  ['/hooks/catch/123456/o3xk9p/', '/hooks/catch/***/***/'],
  ['/services/T024BE7LD/B01ABCDEF/aB3dE6gH9jK2mN5pQ8sT1vW4', '/services/***/***/***'],
  ['/webhook/0b5e8c1a-6f2d-4c3b-9a7e-1d2f3a4b5c6d', '/webhook/***'],
  ['/bot1234:AAH-k2/sendMessage?chat_id=***', '/***/***?chat_id=***'],
  ['/in/s3cr3t', '/in/***'],
  ['/in/qwrtzkpx', '/in/***'],
  ['/hooks/sesame', '/hooks/***'],
  ['/orders/correct-horse-battery/4711', '/orders/***/***'],
])('the path %s is shown as %s', (path, shown) => {
  expect(withoutPathSecrets(`https://h4x9k2.example.com${path}`)).toBe(`https://h4x9k2.example.com${shown}`);
});

test.each([
  'https://erp.example.com/',
  'http://[::1]:8080/api/v2/b2b/ERP/newOrder.php?key=***',
  'https://erp.example.com/2026-01/order-confirmations_for-the-warehouse/{kind}/{id}',
  'https://erp.example.com/%7Bkind%7D',
  'sqs://sqs.eu-central-1.amazonaws.com/123456789012/OrdersOfTheWarehouse1a',
])('%s has no secret in its path', (url) => {
  expect(withoutPathSecrets(url)).toBe(url);
});
