/** A pattern of event types, such as `order.*`, as one for SQL's LIKE. */
export const likeOf = (pattern: string): string => pattern.replaceAll('_', '\\_').replace('*', '%');

/** Builds the WHERE of a query on the log. Every value becomes a parameter, so users' text is never SQL. */
export class Conditions {
  readonly values: unknown[] = [];
  private readonly parts: string[] = [];

  param(value: unknown): string {
    return `$${this.values.push(value)}`;
  }

  /** Gives `sql` with its `?` marks standing for `values`. */
  fill(sql: string, ...values: unknown[]): string {
    return sql.replace(/\?/g, () => this.param(values.shift()));
  }

  /** Adds `sql` with its `?` marks standing for `values`, unless one of them is absent. */
  add(sql: string, ...values: unknown[]): this {
    if (values.every((value) => value !== undefined && value !== null)) this.parts.push(this.fill(sql, ...values));
    return this;
  }

  /** One value is compared with `=`: only then does Postgres 15 read an index in the order of its next column. */
  among(column: string, values: readonly unknown[] | null | undefined): this {
    return values?.length === 1 ? this.add(`${column} = ?`, values[0]) : this.add(`${column} = ANY(?)`, values);
  }

  /** `pattern` is a type, `order.*`, `*.created` or `*`. */
  typed(column: string, pattern: string | undefined): this {
    if (pattern === '*') return this;
    if (!pattern?.includes('*')) return this.add(`${column} = ?`, pattern);
    return this.add(`${column} LIKE ?`, likeOf(pattern));
  }

  get sql(): string {
    return this.parts.join(' AND ') || 'true';
  }
}
