// Finds people's full names in text, in the ways that one name is commonly written.
import { unescaped } from './email-addresses.js';

/** Every string is searched for each name, so their number and length are bounded. */
const MOST_NAMES = 100;
const LONGEST_NAME = 100;

const FAMILY_NAME_FIRST = /^([^\s,]+),([^,]+)$/;
const PARTICLE = /(?<!\S)(v[ao]n|de[lnr]?|d[ai]|la) /g;
const POSSESSIVE = /['’ʼ]s(?!\p{L})/gu;
const INITIAL_OR_TITLE = /(?<!\S)(\p{Ll}\.|(mr|mrs|ms|miss|dr|prof|phd|herr|frau)\.?(?!\S))/gu;
const WORD = /[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*/gu;

const withoutAccents = (text: string): string => text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');

/** The words of a text in lower case, with a space between them and a hyphen inside one such as `o-brien`. */
function spellingsOf(text: string): string[] {
  // The way through upper case makes "Strauß" and "STRAUSS" equal, and "Yılmaz" and "YILMAZ".
  const folded = unescaped(text).toLowerCase().toUpperCase().toLowerCase();
  const plain = folded.replace(FAMILY_NAME_FIRST, '$2 $1').replace(POSSESSIVE, '').replace(/['’ʼ]/g, '-');
  const spellings = [plain, plain.replace(/[äöü]/g, '$&e')].flatMap((one) => [one, one.replace(INITIAL_OR_TITLE, '')]);
  return [...new Set(spellings)].map((spelling) => (withoutAccents(spelling).match(WORD) ?? []).join(' '));
}

/** None for a single word, such as "O'Brien" or "van Dyke", which a whole family shares. */
const fullSpellingsOf = (name: string): string[] =>
  spellingsOf(name.replace(PARTICLE, '$1-')).filter((words) => words.includes(' ') && words.length <= LONGEST_NAME);

export const isFullName = (name: string): boolean => fullSpellingsOf(name).length > 0;

/** Looks for some full names in text. */
export class NameMatcher {
  private readonly inText: RegExp;
  private readonly inName: RegExp;

  /** There must be at least one. */
  constructor(fullNames: readonly string[]) {
    const spellings = [...new Set(fullNames)].slice(0, MOST_NAMES).flatMap(fullSpellingsOf);
    const names = spellings.join('|').replace(/[ -]/g, '[ -]');
    this.inText = new RegExp(`(?<![^ -])(?:${names})(?![^ -])`);
    this.inName = new RegExp(`(?<![^ ])(?:${names})(?![^ ])`);
  }

  areIn(text: string): boolean {
    return spellingsOf(text).some((words) => this.inText.test(words));
  }

  /** The same for a text that is somebody's name: "Mary-Ann Lee" and "Ann Lee-Ray" are not Ann Lee. */
  areInName(name: string): boolean {
    return spellingsOf(name).some((words) => this.inName.test(words));
  }
}
