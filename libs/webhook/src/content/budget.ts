// Filters, conversions and templates are written by tenants and run on a thread that all tenants share. Their work is counted in
// steps, not in time, so that the same event and settings give the same result on every machine and every retry.

/** A step is about the work of one operator of an expression. */
export const BUDGET_STEPS = 500_000;

/** Built when the module loads: a process's first `toLocaleString` takes 10 ms or more, which no event should wait for. */
const OVER_BUDGET = `it takes more than the limit of ${BUDGET_STEPS.toLocaleString('en-US')} steps`;

export class OverBudgetError extends Error {
  constructor(message = OVER_BUDGET) {
    super(message);
  }
}

/** Steps can be fractions. V8 updates those in place in an object's fields, but allocates each new one in a variable. */
const account = { left: Infinity, spent: 0 };

/** All steps taken in this process so far. The difference of two readings is the cost of the work between them. */
export const stepsSpent = (): number => account.spent;

/** Runs synchronous work with a fresh budget. */
export function withinBudget<Result>(work: () => Result, steps = BUDGET_STEPS): Result {
  const outer = account.left;
  account.left = steps;
  try {
    return work();
  } finally {
    account.spent += steps - Math.max(0, account.left);
    account.left = outer;
  }
}

/** Call it before the work that it pays for, so that work which is too large never begins. */
export function spend(steps: number): void {
  account.left -= steps;
  if (account.left < 0) throw new OverBudgetError();
}
