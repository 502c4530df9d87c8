import { spend } from '../../budget.js';
import { Encoded, textOf, type Data } from '../values.js';
import { Writer, type Format } from './writer.js';

const IS_PLAIN = /^[\w.*-]*$/;

export function encodeForForm(text: string): string {
  spend(text.length / 16);
  if (IS_PLAIN.test(text)) return text;
  spend(5 + text.length / 2);
  return new URLSearchParams({ '': text }).toString().slice('='.length);
}

class FormWriter extends Writer {
  /** Line breaks only lay the template out. The author's `&`, `=`, `+` and `%` keep their meaning. */
  text(text: string): void {
    spend(2 + text.length / 2);
    this.add(text.replace(/\r?\n\s*/g, '').replace(/[^!-~]+/g, encodeForForm));
  }

  protected escape(value: Data | Encoded): void {
    this.add(value instanceof Encoded && value.language === 'form' ? value.text : encodeForForm(textOf(value)));
  }
}

export const FORM_FORMAT: Format = { writer: () => new FormWriter(), join: (results) => results.join('&') };
