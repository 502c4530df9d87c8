// Filters, conversions and templates are written by tenants and run on a thread that all tenants share. Their work is counted in
// steps, not in time, so that the same event and settings give the same result on every machine and every retry.

/** A step is about the work of one operator of an expression. */
export const BUDGET_STEPS = 500_000;

/** It is worded at the start, since a process's first formatted number takes the thread for 10 ms or more. */
const OVER_BUDGET = `it takes more than the limit of ${BUDGET_STEPS.toLocaleString('en-US')} steps`;

export class OverBudgetError extends Error {
  constructor(message = OVER_BUDGET) {
    super(message);
  }
}

let stepsLeft = Infinity;
let spent = 0;

/** All steps taken in this process so far. The difference of two readings is the cost of the work between them. */
export const stepsSpent = (): number => spent;

/** Runs synchronous work with a fresh budget. */
export function withinBudget<Result>(work: () => Result, steps = BUDGET_STEPS): Result {
  const outer = stepsLeft;
  stepsLeft = steps;
  try {
    return work();
  } finally {
    spent += steps - Math.max(0, stepsLeft);
    stepsLeft = outer;
  }
}

/** Call it before the work that it pays for, so that work which is too large never begins. */
export function spend(steps: number): void {
  stepsLeft -= steps;
  if (stepsLeft < 0) throw new OverBudgetError();
}
