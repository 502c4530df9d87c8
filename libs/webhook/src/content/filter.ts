import type { Endpoint, Envelope } from '#contracts';
import { compileExpression, summaryOf, type Expression } from './expression.js';

const compiled = new WeakMap<object, Expression>();

export function filterFault(filter: string): string | undefined {
  try {
    const { type } = compileExpression(filter);
    return type === 'bool' || type === 'dyn' ? undefined : `must give true or false, but gives a ${type}`;
  } catch (error) {
    return `is not a usable CEL expression: ${summaryOf(error)}`;
  }
}

/** Why the endpoint's filter refuses an event, or undefined if it takes it. Without a filter the event is not parsed. */
export function selects(endpoint: Pick<Endpoint, 'filter'>, envelope: () => Envelope): string | undefined {
  if (!endpoint.filter?.trim()) return undefined;
  try {
    let filter = compiled.get(endpoint);
    if (!filter) compiled.set(endpoint, (filter = compileExpression(endpoint.filter)));
    const value = filter.evaluate(envelope());
    if (value === true) return undefined;
    return value === false ? 'the filter is false' : 'the filter gives neither true nor false';
  } catch (error) {
    return `the filter cannot be evaluated: ${summaryOf(error)}`;
  }
}
