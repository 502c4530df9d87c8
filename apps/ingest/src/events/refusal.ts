/** Input that we will not take. Over HTTP it becomes the answer; from a topic, a record on `rejected`. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    reason: string,
    readonly context: { field?: string; storeId?: string } = {},
  ) {
    super(reason);
  }
}

export const badField = (field: string, problem: string): Refusal =>
  new Refusal(422, 'invalid_field', `${field} ${problem}`, { field });

/** What the copy of the settings lacks may have been made since Postgres last answered, so the sender has to try again. */
export const settingsUnconfirmed = (what: string): Refusal =>
  new Refusal(503, 'unavailable', `${what} is not known here, and Postgres does not answer`);
