import type { Endpoint, Envelope } from '#contracts';
import { BUDGET_STEPS, OverBudgetError, withinBudget } from './budget.js';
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

/** `over_budget` is neither yes nor no: the delivery must be held, since sending could leak and dropping could lose. */
export type FilterResult = { outcome: 'taken' } | { outcome: 'refused' | 'over_budget'; reason: string };

const TAKEN: FilterResult = { outcome: 'taken' };

/** Whether an endpoint's filter takes an event. Without a filter the event is not parsed. */
export function applyFilter(
  endpoint: Pick<Endpoint, 'filter'>,
  envelope: () => Envelope,
  steps = BUDGET_STEPS,
): FilterResult {
  if (!endpoint.filter?.trim()) return TAKEN;
  try {
    const filter = compiled.get(endpoint) ?? compileExpression(endpoint.filter);
    compiled.set(endpoint, filter);
    const value = withinBudget(() => filter.evaluate(envelope()), steps);
    if (value === true) return TAKEN;
    const reason = value === false ? 'the filter is false' : 'the filter gives neither true nor false';
    return { outcome: 'refused', reason };
  } catch (error) {
    const outcome = error instanceof OverBudgetError ? 'over_budget' : 'refused';
    return { outcome, reason: `the filter cannot be evaluated: ${summaryOf(error)}` };
  }
}

/** Why the endpoint's filter does not take an event, or undefined if it does. */
export function whyFilteredOut(endpoint: Pick<Endpoint, 'filter'>, envelope: () => Envelope): string | undefined {
  const result = applyFilter(endpoint, envelope);
  return result.outcome === 'taken' ? undefined : result.reason;
}
