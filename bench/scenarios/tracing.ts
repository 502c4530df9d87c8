import { receive } from '../../test/rig/index.js';
import { figure, report, share } from '../report.js';
import { up } from '../stack.js';
import { rateOf } from './rates.js';

async function rateWith(env: Record<string, string>): Promise<number> {
  const stack = await up(env);
  try {
    await rateOf(stack.cw);
    return await rateOf(stack.cw);
  } finally {
    await stack.stop();
  }
}

/** Sampling is read at start-up, so each case has a stack of its own. The collector takes the spans and drops them. */
export async function tracing(): Promise<void> {
  const collector = await receive(() => {
    collector.requests.length = 0;
    return 200;
  });
  const exporting = (ratio: string) =>
    rateWith({
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_TRACES_SAMPLER: 'parentbased_traceidratio',
      OTEL_TRACES_SAMPLER_ARG: ratio,
    });
  const [before, few, all, after] = [
    await rateWith({}),
    await exporting('0.01'),
    await exporting('1'),
    await rateWith({}),
  ];
  await collector.close();
  const base = Math.round((before + after) / 2);
  report('no traces exported', figure(base, '/s'));
  report('1% of traces exported', figure(few, '/s'), share(few, base));
  report('100% of traces exported', figure(all, '/s'), share(all, base));
}
