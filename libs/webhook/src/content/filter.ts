import { Environment } from '@marcbachmann/cel-js';
import type { Envelope } from '#contracts';

const environment = new Environment({ homogeneousAggregateLiterals: false, enableOptionalTypes: true })
  .registerVariable('id', 'string')
  .registerVariable('data', 'dyn');

export function filterFault(expression: string): string | undefined {
  return environment.check(expression).error?.message;
}

export function compileFilter(expression: string): (envelope: Envelope) => string | undefined {
  const run = environment.parse(expression);
  return (envelope) => (run(envelope) === true ? undefined : 'its filter is false');
}
