import { stringifyJson } from '../../../../libs/client/src/json.js';

/** What could move the cursor, recolour the terminal or reverse the text around it. */
const CONTROLS = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Makes text from outside safe to print on a terminal. The escapes are JSON's, so a line of JSON keeps its meaning. */
export const printable = (text: string): string =>
  text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** JSON text on one line. A raw line break or tab can stand only between its tokens. */
export const oneLine = (json: string): string => json.replace(/[\r\n\t]\s*/g, '');

/** Settles when a reader such as `head` leaves before the output ends, which is no fault. */
export const readerGone = new Promise<void>((resolve, reject) =>
  process.stdout.on('error', (error: NodeJS.ErrnoException) => (error.code === 'EPIPE' ? resolve() : reject(error))),
);

export const print = (line: string): void => void process.stdout.write(`${printable(line)}\n`);

/** Remarks go to standard error, so that standard output stays what a command produces. */
export const remark = (line: string): void => void process.stderr.write(`${printable(line)}\n`);

export const printJson = (value: unknown): void => stringifyJson(value, 2).split('\n').forEach(print);

export function printTable(rows: readonly (readonly (string | number | null)[])[]): void {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell ?? '-'))));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  for (const row of cells)
    print(
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join('  ')
        .trimEnd(),
    );
}

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

const LOG_EVERY_MS = 2000;

/** One line that a terminal rewrites. A log gets a new line now and then. */
export class Progress {
  private loggedAt = Date.now();

  show(line: string): void {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${printable(line).slice(0, process.stderr.columns - 1)}`);
    else if (Date.now() - this.loggedAt >= LOG_EVERY_MS) {
      this.loggedAt = Date.now();
      remark(line);
    }
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
