import { MASK } from '../../http/masks.js';
import { ALSO_NAMES, WORDS } from './vocabulary.js';

/** A backslash stays with what it escapes, so that `M\u00fcller` is one word, and so is any part of it. */
const TOKEN = /[^\s"'`,:;=()[\]{}<>!?&|]+/g;
const BETWEEN_WORDS = /[_./-]|(?<=[a-z])(?=[A-Z])|\d$(?<=^[a-z]{2,}\d)/;
const MASKS_IN_A_ROW = /\*\*\*(?:[ ']\*\*\*)+/g;

/** A number is harmless only as a status, a version, a place in an array or a limit. It could else be a postcode. */
const BEFORE_NUMBER = /(answered |status |version |HTTP |\[)$/;
const AFTER_NUMBER = /^ (ms|seconds|minutes|hours|bytes|characters|levels|events|objects|steps)\b/;
const SENTENCE_START = /(^|\. |: ")$/;

function isWord(word: string, beginsSentence: boolean): boolean {
  const lower = word.toLowerCase();
  return WORDS.has(lower) || (ALSO_NAMES.has(lower) && (word === lower || beginsSentence));
}

/** Whether a word, or a name such as `data.object.lastName`, has only known words. */
export function isKnown(token: string, beginsSentence = false): boolean {
  const words = token.split(BETWEEN_WORDS).filter(Boolean);
  const isCompound = words.length > 1 && /_|[a-z][A-Z]/.test(token);
  return words.every((word) => isWord(word, beginsSentence || isCompound));
}

function isHarmless(token: string, before: string, after: string): boolean {
  if (token === 'UTF-8' || (token === 's' && /\w'$/.test(before))) return true;
  if (/^\d{1,9}\.?$/.test(token)) return AFTER_NUMBER.test(after) || (token.length < 5 && BEFORE_NUMBER.test(before));
  return isKnown(token, SENTENCE_START.test(before) && /^ [a-z]/.test(after));
}

/** Free text, such as an error, an answer or a filter, with nothing left but punctuation and known words. */
export const maskText = (text: string): string =>
  text
    .replace(TOKEN, (token, at: number) => {
      const end = at + token.length;
      return isHarmless(token, text.slice(Math.max(0, at - 9), at), text.slice(end, end + 12)) ? token : MASK;
    })
    .replace(MASKS_IN_A_ROW, MASK);
