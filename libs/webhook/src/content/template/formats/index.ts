import { textOf, type Data, type Encoded } from '../values.js';
import { csvFormat, separatorIn } from './csv.js';
import { FORM_FORMAT } from './form.js';
import { JSON_FORMAT, JSON_LINES_FORMAT } from './json.js';
import { asLines, Writer, type Format } from './writer.js';
import { HTML_FORMAT, XML_FORMAT } from './xml.js';

class TextWriter extends Writer {
  text(text: string): void {
    this.add(text);
  }

  protected escape(value: Data | Encoded): void {
    this.add(textOf(value));
  }
}

/** `literals` are all of the template's own text, and `opening` is the part that every result begins with. */
export function formatFor(contentType: string, literals: readonly string[], opening: string): Format {
  const subtype = /\/([^; ]+)/.exec(contentType.toLowerCase())![1]!.replace(/^x-/, '');
  if (/(^|\+)(ndjson|jsonl|jsonlines|json-lines)$/.test(subtype)) return JSON_LINES_FORMAT;
  if (/(^|[.+-])json/.test(subtype)) return JSON_FORMAT;
  if (/(^|\+)xml$/.test(subtype)) return XML_FORMAT;
  if (subtype === 'html') return HTML_FORMAT;
  if (/(^|\+)csv$|^comma-separated-values$/.test(subtype)) return csvFormat(separatorIn(literals), literals, opening);
  if (subtype === 'tab-separated-values' || subtype === 'tsv') return csvFormat('\t', literals, opening);
  if (subtype === 'www-form-urlencoded') return FORM_FORMAT;
  return { writer: () => new TextWriter(), join: asLines };
}
