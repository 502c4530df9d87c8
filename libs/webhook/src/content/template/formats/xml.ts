import { decodeXML } from 'entities';
import { spend } from '../../budget.js';
import { Encoded, textOf, type Data } from '../values.js';
import { asLines, malformed, Writer, type Format } from './writer.js';
import { isXmlName, xmlFault } from './xml-check.js';

type Place = 'text' | 'tag' | '"' | "'" | 'cdata' | 'comment';

const CLOSERS = { '"': '"', "'": "'", cdata: ']]>', comment: '-->' };
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
/** XML cannot hold these, not even escaped. */
const FORBIDDEN = /[^\t\n\r -\ufffd]/g;
const IS_PLAIN = /^[ !#-%(-;=?-\ufffd]*$/;
/** A parser would change a carriage return, and in an attribute all white space. */
const SPECIAL = { text: /[&<>"'\r]/g, attribute: /[&<>"'\t\n\r]/g, comment: /[<>-]/g };
/** Also the start and the end of a value, which could make `]]>` with what stands beside them. */
const CDATA_BREAKS = /(?<=^\]?|\]\])(?=>)|(?<=\])$/g;
/** After `<`, HTML takes these for text. */
const OPENS_NO_TAG = /[\s\d=]/;
const PROLOG = /^(?:<\?xml\s[^>]*>\s*)?(?:<!DOCTYPE[^>[]*>\s*)?/;

const entityOf = (character: string): string => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`;

class MarkupWriter extends Writer {
  private place: Place = 'text';

  text(text: string): void {
    this.add(text);
    for (let at = 0; at < text.length;) at = this.pass(text, at);
  }

  protected escape(value: Data | Encoded): void {
    const { place } = this;
    const isEscaped = value instanceof Encoded && value.language === 'xml' && place !== 'cdata';
    const text = isEscaped ? value.source : textOf(value);
    // It may be only the end of a name, as in `<line{{ forloop.index }}>`.
    if (place === 'tag' && !isXmlName(`_${text}`))
      throw new Error('a value in a tag must be a name, or stand in quotes');
    if (place !== 'cdata' && place !== 'comment' && IS_PLAIN.test(text)) return this.add(text);

    spend(2 + text.length / 2);
    const allowed = text.replace(FORBIDDEN, '\ufffd');
    if (place === 'cdata')
      return this.add(allowed.replace(CDATA_BREAKS, ']]><![CDATA[').replaceAll('\r', ']]>&#13;<![CDATA['));
    this.add(allowed.replace(SPECIAL[place === 'text' || place === 'comment' ? place : 'attribute'], entityOf));
  }

  protected override isQuoting(): boolean {
    return this.place === '"' || this.place === "'";
  }

  protected override unescape(text: string): string {
    spend(text.length / 2);
    return decodeXML(text);
  }

  /** Reads on to the next change of place. */
  private pass(text: string, from: number): number {
    const { place } = this;
    if (place === 'tag') {
      for (let at = from; at < text.length; at++) {
        const character = text[at];
        if (character !== '>' && character !== '"' && character !== "'") continue;
        this.place = character === '>' ? 'text' : character;
        return at + 1;
      }
      return text.length;
    }
    const mark = place === 'text' ? '<' : CLOSERS[place];
    const at = text.indexOf(mark, from);
    if (at < 0) return text.length;
    spend(1);
    if (place !== 'text') this.place = mark.length === 1 ? 'tag' : 'text';
    else if (text[at + 1] !== '!') this.place = OPENS_NO_TAG.test(text.charAt(at + 1)) ? 'text' : 'tag';
    else this.place = text.startsWith('<![CDATA[', at) ? 'cdata' : text.startsWith('<!--', at) ? 'comment' : 'tag';
    return at + mark.length;
  }
}

class XmlWriter extends MarkupWriter {
  override finish(): string {
    // Tags such as `assign` leave line breaks, and nothing may stand before the declaration.
    const result = this.result.trimStart();
    const fault = xmlFault(result);
    if (fault) throw malformed(`not XML ${fault}`, result);
    return result;
  }
}

export const XML_FORMAT: Format = {
  writer: () => new XmlWriter(),
  join: (results) =>
    `<?xml version="1.0" encoding="UTF-8"?>\n<events>\n${asLines(results.map((result) => result.replace(PROLOG, '')))}</events>\n`,
};

export const HTML_FORMAT: Format = { writer: () => new MarkupWriter(), join: asLines };
