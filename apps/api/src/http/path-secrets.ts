// Chat and automation services put their secret into a URL's path. Nothing marks it, so all but plain words count as one.
import { unescape } from 'node:querystring';
import { MASK } from './masks.js';

const HTTP_PATH = /(?<=^https?:\/\/[^/?]*)\/[^?]*/;
/** Such as `orders`, `ERP`, `newOrder`, `v2`, `b2b` or `2026`. */
const WORD = /^(\d{0,4}|[a-z]\d[a-z]|(\p{Lu}{1,5}|\p{Lu}?\p{Ll}{1,19})(\p{Lu}\p{Ll}{2,19})*\d{0,2})$/u;
const UNSPEAKABLE = /[b-df-hj-np-tv-xz]{6}/i;

const isPlain = (segment: string): boolean =>
  unescape(segment)
    .split(/[^\p{L}\p{N}]+/u)
    .every((part) => WORD.test(part) && !UNSPEAKABLE.test(part));

/** Only HTTP has such secrets. The path of another destination names its queue or folder. */
export const withoutPathSecrets = (url: string): string =>
  url.replace(HTTP_PATH, (path) => path.replace(/[^/]+/g, (segment) => (isPlain(segment) ? segment : MASK)));

/** The URL, or a mask for the whole of it if its path may hold a secret. */
export const unlessSecret = (url: string): string => (withoutPathSecrets(url) === url ? url : MASK);
