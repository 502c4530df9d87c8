/** A template gives no body for an event. */
export class TemplateError extends Error {
  constructor(
    message: string,
    /** The result, where there is one and it is malformed. */
    readonly result?: string,
  ) {
    super(message);
  }
}

/** There is no room for a template's work now. It may succeed later as it is. */
export class TemplateBusyError extends Error {}
