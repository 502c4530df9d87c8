import type { components } from './openapi.generated.js';

export type Problem = components['responses']['Problem']['content']['application/problem+json'];
export type FieldFault = NonNullable<Problem['errors']>[number];

/** A refusal, or with no `status` the lack of any answer. */
export class ApiError extends Error {
  override readonly name = 'ApiError';

  constructor(
    message: string,
    readonly status?: number,
    /** Set if it was Cartwire that answered, and not a proxy before it. */
    readonly problem?: Problem,
  ) {
    super(message);
  }

  get faults(): FieldFault[] {
    return this.problem?.errors ?? [];
  }

  get isOutage(): boolean {
    return this.status === undefined || this.status >= 500;
  }
}
