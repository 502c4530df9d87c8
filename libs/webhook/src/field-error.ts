/** A setting or an address that cannot be used. The message names the cause and never holds a secret. */
export class FieldError extends Error {
  constructor(
    /** The field at fault, as the API spells it. */
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}
