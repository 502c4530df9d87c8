import type { DowngradeStep, Envelope } from '#contracts';
import { compileExpression, summaryOf, type Expression } from './expression.js';
import { pathFault, removeField, renameField, setField } from './fields.js';

const compiled = new WeakMap<DowngradeStep, Expression>();

function expressionOf(step: Extract<DowngradeStep, { op: 'set' }>): Expression {
  let expression = compiled.get(step);
  if (!expression) compiled.set(step, (expression = compileExpression(step.expression)));
  return expression;
}

/** CEL's integers are bigints, which JSON.stringify refuses. */
const toJson = (value: unknown): string =>
  JSON.stringify(value, (_, inner: unknown) => (typeof inner === 'bigint' ? Number(inner) : inner));

export function downgradeFault(step: DowngradeStep): string | undefined {
  try {
    if (step.op === 'set') expressionOf(step);
    return pathFault(step.path);
  } catch (error) {
    return `is not a usable CEL expression: ${summaryOf(error)}`;
  }
}

/** Turns `data` into the version before its own. Expressions see `newer`, the event as it was before any step. */
export function downgrade(data: string, steps: readonly DowngradeStep[], newer: () => Envelope): string {
  let envelope: Envelope | undefined;
  return steps.reduce((text, step) => {
    if (step.op === 'remove') return removeField(text, step.path);
    if (step.op === 'rename') return renameField(text, step.path, step.to);
    return setField(text, step.path, toJson(expressionOf(step).evaluate((envelope ??= newer()))));
  }, data);
}
