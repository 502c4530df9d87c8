import { spend } from '../../budget.js';
import { spendOnText, textOf, type Data, type Encoded } from '../values.js';
import { checkSize, malformed, Writer, type Format } from './writer.js';

const SEPARATORS = [',', ';', '\t', '|'];
/** With any separator, since the reader may be set to another than the author's. */
const NEEDS_QUOTES = /[,;\t|"\r\n]/;
/** A reader of tab-separated values may know no quotes, so they get as few as can be. */
const NEEDS_QUOTES_BETWEEN_TABS = /^"|[\t\r\n]/;
/** What a spreadsheet would run. A signed amount or a phone number is not that. */
const FORMULA = /^(?:[\t\r]|\s*[=+@-])/;
const SIGNED_DIGITS = /^[+-]\d[\d ().,/-]*$/;
const INDENT = /^[ \t]*$/;

const isBreak = (character: string): boolean => character === '\n' || character === '\r';

/** Gathers each cell before it writes it, so that one made of several values is quoted as a whole. */
class CsvWriter extends Writer {
  private cell = '';
  private hasValue = false;
  private quotes: 'none' | 'open' | 'closed' = 'none';
  /** Whether the last thing written was the quote that closed the cell. Another one then stands for a quote. */
  private followsQuote = false;
  /** The separator or line break after the last cell. */
  private lastEnd = '\n';

  constructor(private readonly separator: string) {
    super();
  }

  text(text: string): void {
    spend(text.length / 2);
    for (const character of text) {
      const { quotes, followsQuote } = this;
      this.followsQuote = false;
      if (character === '"' && quotes === 'open') [this.quotes, this.followsQuote] = ['closed', true];
      else if (character === '"' && (followsQuote || (quotes === 'none' && !this.hasValue && this.cell === ''))) {
        this.quotes = 'open';
        if (followsQuote) this.cell += '"';
      } else if (quotes !== 'open' && (character === this.separator || isBreak(character))) this.endCell(character);
      else this.cell += character;
    }
  }

  override finish(): string {
    const isOpen = this.quotes === 'open';
    this.endCell('');
    if (isOpen) throw malformed('not CSV: a quote is not closed', this.result);
    return this.result;
  }

  protected escape(value: Data | Encoded): void {
    const text = textOf(value);
    spendOnText(text);
    this.cell += text;
    checkSize(this.cell.length);
    [this.hasValue, this.followsQuote] = [true, false];
  }

  protected override isQuoting(): boolean {
    return this.quotes === 'open';
  }

  private endCell(end: string): void {
    const { hasValue, lastEnd } = this;
    const isWholeLine = end !== this.separator && isBreak(lastEnd);
    const isEmptyLine = isWholeLine && !hasValue && this.quotes === 'none' && INDENT.test(this.cell);
    if (isEmptyLine) this.cell = '';
    // Tags on lines of their own leave empty lines, which a reader would take for rows.
    if (isEmptyLine && lastEnd + end !== '\r\n') return;
    this.lastEnd = end;
    const cell = hasValue && FORMULA.test(this.cell) && !SIGNED_DIGITS.test(this.cell) ? `'${this.cell}` : this.cell;
    const needsQuotes = this.separator === '\t' ? NEEDS_QUOTES_BETWEEN_TABS : NEEDS_QUOTES;
    const isQuoted = this.quotes !== 'none' || (hasValue && needsQuotes.test(cell));
    spend(isQuoted ? 2 + cell.length / 8 : 1);
    this.add((isQuoted ? `"${cell.replaceAll('"', '""')}"` : cell) + end);
    [this.cell, this.hasValue, this.quotes] = ['', false, 'none'];
  }
}

/** The one that the author uses most outside quotes. One with a space after it is more likely part of a sentence. */
export function separatorIn(literals: readonly string[]): string {
  const text = literals.join('_').replace(/"[^"]*"/g, '');
  const weightOf = (separator: string) =>
    text
      .split(separator)
      .slice(1)
      .reduce((sum, next) => sum + (next.startsWith(' ') ? 0.001 : 1), 0);
  return SEPARATORS.reduce((best, separator) => (weightOf(separator) > weightOf(best) ? separator : best));
}

/** A first line that is all the author's text, with more after it, is a heading. A batch has it once. */
export function csvFormat(separator: string, literals: readonly string[], opening: string): Format {
  const heading = opening.split(/(?<=\n)/).find((line) => line.endsWith('\n') && line.trim()) ?? '';
  const lineEnd = literals.some((text) => text.includes('\r\n')) ? '\r\n' : '\n';
  return {
    writer: () => new CsvWriter(separator),
    join: (results) =>
      results
        .map((result, place) => (place > 0 && result.startsWith(heading) ? result.slice(heading.length) : result))
        .map((rows) => (rows === '' || rows.endsWith('\n') ? rows : rows + lineEnd))
        .join(''),
  };
}
