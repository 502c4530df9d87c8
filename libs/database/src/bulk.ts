/** SQL for a time given in milliseconds. */
export const timeOf = (ms: string): string => `to_timestamp(${ms} / 1000::float8)`;

/** SQL for a time in milliseconds. */
export const millisecondsOf = (time: string): string => `(extract(epoch FROM ${time}) * 1000)::bigint`;

/**
 * The bodies of a bulk insert as one binary parameter, which the statement cuts with
 * `substring($n::bytea FROM body_at FOR body_length)`. In an array, each would travel as hex.
 */
export class Bodies {
  private readonly parts: Buffer[] = [];
  private length = 0;

  /** Gives `body_at`. */
  add(body: Buffer): number {
    this.parts.push(body);
    this.length += body.length;
    return this.length - body.length + 1;
  }

  get parameter(): Buffer {
    return Buffer.concat(this.parts, this.length);
  }
}
