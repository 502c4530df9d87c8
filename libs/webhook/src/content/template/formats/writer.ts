import { LIMITS } from '#contracts';
import { spend } from '../../budget.js';
import { TemplateError } from '../errors.js';
import type { Scope } from '../scope.js';
import { Captured, Encoded, spendOnText, textOf, type Data, type Value } from '../values.js';

/** Takes the author's text and the values in turn. Only the text can give the result its structure. */
export interface Sink {
  text(text: string): void;
  value(value: Value): void;
}

export type Run = (scope: Scope, sink: Sink) => void;

/** A result is never larger than what the log keeps of a body. */
const MOST_BYTES = LIMITS.loggedBodyBytes;

export function checkSize(bytes: number): void {
  if (bytes > MOST_BYTES) throw new Error(`the result is larger than the limit of ${MOST_BYTES} bytes`);
}

export const malformed = (reason: string, result: string): TemplateError =>
  new TemplateError(
    result.trim() ? `the result is ${reason}` : 'the result is empty. To skip an event, give the endpoint a filter',
    result,
  );

export class Capture implements Sink {
  readonly result = new Captured();

  text(text: string): void {
    this.add(text, text);
  }

  value(value: Value): void {
    this.add({ value }, textOf(value));
  }

  private add(part: Captured['parts'][number], text: string): void {
    spend(1);
    this.result.parts.push(part);
    this.result.text += text;
    checkSize(this.result.text.length);
  }
}

/** Writes one result in one language. It follows the author's text, to know how a value must be escaped where it stands. */
export abstract class Writer implements Sink {
  protected result = '';

  abstract text(text: string): void;

  value(value: Value): void {
    if (value instanceof Captured) this.replay(value);
    else if (value instanceof Encoded && value.language === 'raw') this.text(value.text);
    else this.escape(value);
  }

  /** Throws a {@link TemplateError} if the result is malformed. */
  finish(): string {
    return this.result;
  }

  protected abstract escape(value: Data | Encoded): void;

  /** Whether it stands between quotes, where the text of a capture is content and not structure. */
  protected isQuoting(): boolean {
    return false;
  }

  /** What the author means by such text. */
  protected unescape(text: string): string {
    return text;
  }

  protected add(text: string): void {
    spendOnText(text);
    this.result += text;
    checkSize(this.result.length);
  }

  private replay({ parts }: Captured): void {
    const isQuoted = this.isQuoting();
    spend(2 * parts.length);
    for (const part of parts)
      if (typeof part !== 'string') this.value(part.value);
      else if (isQuoted) this.escape(this.unescape(part));
      else this.text(part);
  }
}

export interface Format {
  writer(): Writer;
  /** The body of a batch, from the results for its events. */
  join(results: readonly string[]): string;
}

export const asLines = (results: readonly string[]): string =>
  results.map((result) => (result === '' || result.endsWith('\n') ? result : `${result}\n`)).join('');
