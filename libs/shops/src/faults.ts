/** A message or an entity that cannot become an event. Trying again would not help. */
export class MessageFault extends Error {
  constructor(
    readonly code: string,
    reason: string,
  ) {
    super(reason);
  }
}

/** A shop's API did not give what was asked for. The message holds no credential and no query. */
export class ShopError extends Error {
  constructor(
    reason: string,
    /** Undefined where there was no answer. */
    readonly status?: number,
  ) {
    super(reason);
  }
}
