import type { Installation } from '../../test/rig/index.js';
import { selfSigned } from '../load/certificate.js';
import { ORDER_TEMPLATE } from '../load/orders.js';
import { figure, report, share } from '../report.js';
import type { Stack } from '../stack.js';
import { Trial, type Shape } from './trial.js';
import { byHttp, byInbox, byShopify } from './ways.js';

export const SECONDS = Number(process.env.BENCH_SECONDS ?? 6);
const WARM_UP_SECONDS = 3;

export const rateOf = (cw: Installation, shape: Partial<Shape> = {}, answerMs = 0): Promise<number> =>
  Trial.run(cw, shape, async (trial) => {
    trial.answerMs = answerMs;
    await trial.flood(WARM_UP_SECONDS);
    return (await trial.flood(SECONDS)).perSecond;
  });

/** Reports each case as a share of the plain rate just before and after it, since a machine's speed drifts. */
export async function compare(
  cw: Installation,
  cases: Record<string, () => Promise<number>>,
  plain: Partial<Shape> = {},
): Promise<void> {
  const plainRates = [await rateOf(cw, plain)];
  for (const [name, measure] of Object.entries(cases)) {
    const rate = await measure();
    plainRates.push(await rateOf(cw, plain));
    report(name, figure(rate, '/s'), share(rate, (plainRates.at(-2)! + plainRates.at(-1)!) / 2));
  }
  const range = `${figure(Math.min(...plainRates))} to ${figure(Math.max(...plainRates), '/s')}`;
  report('plain: 1 KB events by HTTP, each to 1 of 10 endpoints', range);
}

export const shapes = ({ cw }: Stack): Promise<void> =>
  compare(cw, {
    'each event to 10 endpoints': () => rateOf(cw, { stores: 1, endpointsPerStore: 10, toAll: true }),
    'each event to 20 endpoints that take 100 ms': () =>
      rateOf(cw, { stores: 1, endpointsPerStore: 20, toAll: true }, 100),
    '10,000 endpoints in 1,000 stores': () => rateOf(cw, { stores: 1000, endpointsPerStore: 10 }),
  });

export const ways = ({ cw }: Stack): Promise<void> =>
  compare(cw, {
    'through the Kafka inbox': () => rateOf(cw, { way: byInbox }),
    'in HTTP arrays of 100': () => rateOf(cw, { way: byHttp(100) }),
    'through a Shopify source': () => rateOf(cw, { way: byShopify }),
  });

export const sizes = ({ cw }: Stack): Promise<void> =>
  compare(cw, {
    'bodies of 200 B': () => rateOf(cw, { bytes: 200 }),
    'bodies of 10 KB': () => rateOf(cw, { bytes: 10_000 }),
    'bodies of 100 KB': () => rateOf(cw, { bytes: 100_000 }),
  });

const FILTER = 'data.object.currency == "EUR" && size(data.object.line_items) > 0';

export async function features({ cw }: Stack): Promise<void> {
  const certificate = await selfSigned();
  const shaping = { filter: FILTER, withheld_fields: ['data.object.email'] };
  await compare(cw, {
    'HTTPS receivers': () => rateOf(cw, { certificate, options: { tls: { ca: certificate.cert } } }),
    'CEL filters': () => rateOf(cw, { options: { filter: FILTER } }),
    'filters and withheld fields': () => rateOf(cw, { options: shaping }),
    'plain, while other endpoints have those': () => Trial.run(cw, { stores: 100, options: shaping }, () => rateOf(cw)),
    'a template over the whole order': () => rateOf(cw, { options: { template: ORDER_TEMPLATE } }),
    'ordered, over 5,000 entities': () => rateOf(cw, { entities: 5000, options: { ordering: 'entity' } }),
    'ordered, over 500 entities': () => rateOf(cw, { entities: 500, options: { ordering: 'entity' } }),
    'in batches of up to 100': () => rateOf(cw, { options: { batch: { max_wait_ms: 100 } } }),
  });
}
