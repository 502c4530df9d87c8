import { inWords, type FieldFault } from '../parts/field-words.js';

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly faults: FieldFault[] = [],
  ) {
    super(inWords(message, faults));
  }
}

/** An error about one field, which a form finds without asking the API. */
export const badInput = (field: string, message: string) => new ApiError(422, message, [{ field, message }]);
