import type { DowngradeStep, Envelope } from '#contracts';
import { spendOnWhole } from './costs.js';
import { compileExpression, summaryOf, type Expression } from './expression.js';
import { pathFault, removeFields, renameField, setField } from './fields.js';

const compiled = new WeakMap<DowngradeStep, Expression>();

function expressionOf(step: Extract<DowngradeStep, { op: 'set' }>): Expression {
  if (!compiled.has(step)) compiled.set(step, compileExpression(step.expression));
  return compiled.get(step)!;
}

/** CEL's integers are bigints, which JSON.stringify refuses. */
function toJson(value: unknown): string {
  spendOnWhole(value);
  return JSON.stringify(value, (_, inner: unknown) => (typeof inner === 'bigint' ? Number(inner) : inner));
}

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
  let text = data;
  // Removals that follow each other share one pass over the text.
  const removals: string[] = [];
  for (const step of steps) {
    if (step.op === 'remove') {
      removals.push(step.path);
      continue;
    }
    text = removeFields(text, removals.splice(0));
    if (step.op === 'rename') text = renameField(text, step.path, step.to);
    else {
      envelope ??= newer();
      text = setField(text, step.path, toJson(expressionOf(step).evaluate(envelope)));
    }
  }
  return removeFields(text, removals);
}
