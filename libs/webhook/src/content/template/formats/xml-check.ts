// Finds what an author gets wrong in XML: a tag that is not closed, a bare "&", a second root. It does not validate.

const NAME = String.raw`[A-Za-z_\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02ff\u0370-\u037d\u037f-\u1fff\u3001-\ud7ff][\w.:\u00b7\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u037d\u037f-\u1fff\u3001-\ud7ff-]*`;
const ENTITY = String.raw`&(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);`;
const quoted = (quote: string) => `${quote}[^<&${quote}]*(?:${ENTITY}[^<&${quote}]*)*${quote}`;
const sticky = (source: string) => new RegExp(source, 'sy');

const WHOLE_NAME = new RegExp(`^${NAME}$`);
const TAG_NAME = sticky(NAME);
const TAG_REST = sticky(String.raw`(?:\s+${NAME}\s*=\s*(?:${quoted('"')}|${quoted("'")}))*\s*/?>`);
const CLOSING_REST = sticky(String.raw`\s*>`);
const CONTENT = sticky(`[^<&]*(?:${ENTITY}[^<&]*)*`);
const SPACE = sticky(String.raw`[ \t\r\n]*`);
const OTHER_MARKUP = sticky(String.raw`<(?:!\[CDATA\[.*?\]\]|!--.*?--|\?.*?\?|!DOCTYPE[^>[]*)>`);
const OTHER_ENCODING = /^<\?xml\s[^>]*encoding\s*=\s*["'](?!utf-?8["'])/i;

export const isXmlName = (text: string): boolean => WHOLE_NAME.test(text);

/** The end of a match at a position, or -1. */
function past(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return at >= 0 && pattern.test(text) ? pattern.lastIndex : -1;
}

export function xmlFault(text: string): string | undefined {
  if (OTHER_ENCODING.test(text)) return 'in its declared encoding: it is sent as UTF-8';
  const open: string[] = [];
  let hasRoot = false;
  const nextMarkup = (from: number) => past(open.length > 0 ? CONTENT : SPACE, text, from);
  for (let at = nextMarkup(0); at < text.length; at = nextMarkup(at)) {
    const start = at;
    const fault = (reason: string) => `at position ${start}: ${reason}`;
    if (text[at] !== '<') return fault(open.length > 0 ? '"&" must be written "&amp;"' : 'text outside the root');
    const mark = text[at + 1];
    if (mark === '/') {
      const name = open.pop();
      at = name && text.startsWith(name, at + 2) ? past(CLOSING_REST, text, at + 2 + name.length) : -1;
      if (at < 0) return fault('this is not the end of the element that is open');
    } else if (mark === '!' || mark === '?') at = past(OTHER_MARKUP, text, at);
    else {
      if (hasRoot && open.length === 0) return fault('a second root element');
      hasRoot = true;
      const nameEnd = past(TAG_NAME, text, at + 1);
      at = text[nameEnd] === '>' ? nameEnd + 1 : past(TAG_REST, text, nameEnd);
      if (text[at - 2] !== '/') open.push(text.slice(start + 1, nameEnd));
    }
    if (at < 0) return fault('a tag is malformed');
  }
  if (open.length > 0) return 'at its end: an element is not closed';
  return hasRoot ? undefined : 'at its end: it has no element';
}
