import { DateTime } from 'luxon';

const UTC = { zone: 'utc' };
/** Larger Unix times are in milliseconds: in seconds this is the year 5138. */
const LAST_SECOND = 1e11;

const UNIX_TIME = /^\d{9,13}(\.\d+)?$/;

const NAMED_DATES = ['d MMM yyyy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy'];
const CLOCKS = ['', ' H:mm', ' H:mm:ss', ' h:mm a', ' h:mm:ss a'];

function readWithMonthName(text: string): DateTime {
  let time: DateTime = DateTime.fromRFC2822(text.replace(/UTC$/, 'GMT'), UTC);
  const words = text.replace(/ (UTC|GMT)$/, '').replace(/(,? |-)+/g, ' ');
  for (const format of NAMED_DATES.flatMap((date) => CLOCKS.map((clock) => date + clock)))
    if (!time.isValid) time = DateTime.fromFormat(words, format, { ...UTC, locale: 'en-US' });
  return time;
}

function read(text: string): DateTime {
  if (UNIX_TIME.test(text)) return DateTime.fromMillis(Number(text) * (Number(text) < LAST_SECOND ? 1000 : 1), UTC);
  if (!/^\d{4}[-/.]?\d\d[-/.]?\d\d/.test(text)) return readWithMonthName(text);
  const iso = text
    .toUpperCase()
    .replace(/^(\d{4})[/.](\d\d)[/.]/, '$1-$2-')
    .replace(/ ?(UTC|GMT)$/, 'Z')
    .replace(' ', 'T')
    .replace(' ', '');
  return DateTime.fromISO(iso, UTC);
}

/**
 * Reads ISO 8601 (with "T" or a space; UTC unless it says otherwise), RFC 2822, a date with its month's English
 * name, or Unix seconds or milliseconds. Spellings such as 01/02/2027, which countries read differently,
 * give undefined.
 */
export function parseTime(text: string): Date | undefined {
  const time = read(text.trim());
  return time.isValid && time.year >= 1 && time.year <= 9999 ? time.toJSDate() : undefined;
}

/** What a text gives as a time, and the bounds of what it may mean. All are in milliseconds. */
export interface RoughTime {
  stated: number;
  earliest: number;
  latest: number;
}

const HOUR_MS = 3_600_000;
const [MOST_HOURS_AHEAD, MOST_HOURS_BEHIND] = [14, 12];
const CLOCK = /\d:\d|\dT\d/i;
/** That is how many systems write a date. */
const MIDNIGHT = /[ T]0?0:00(:00(\.0+)?)?(?![:.\d])/i;
const ZONE = /(:\d\d|T\d{4,6})([.,]\d+)?( [AP]M)? ?([+-]\d\d|Z|UT|GMT|[ECMP][SD]T)/i;

/** Like {@link parseTime}, but a date may mean any hour of its day, and a time without a zone may be of any zone. */
export function parseRoughTime(text: string, isUtc = false): RoughTime | undefined {
  const stated = parseTime(text)?.getTime();
  if (stated === undefined) return undefined;
  const isUnix = UNIX_TIME.test(text.trim());
  const isDate = !isUnix && (!CLOCK.test(text) || MIDNIGHT.test(text));
  const isLocal = isDate || !(isUnix || isUtc || ZONE.test(text));
  return {
    stated,
    earliest: stated - (isLocal ? MOST_HOURS_AHEAD : 0) * HOUR_MS,
    latest: stated + ((isLocal ? MOST_HOURS_BEHIND : 0) + (isDate ? 24 : 0)) * HOUR_MS,
  };
}

export const TIME_HINT = 'must be a time such as "2027-01-31T10:00:00Z"';
