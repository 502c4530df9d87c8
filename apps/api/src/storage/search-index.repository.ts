import { Injectable } from '@nestjs/common';
import { Database, pageOf, SeqSet, timeOf } from '#database';

/** More than this many changed events wait only after a bulk change, and are then found a moment later. */
const MOST_CHANGES = 5000;
/** Up to this many events that are not indexed yet, it pays to ask for their days before they are read. */
const MOST_UNINDEXED = 10_000;

/** Both ends are included. */
export interface SeqRange {
  first: number;
  last: number;
}

export interface Coverage extends SeqRange {
  /** The `seq` up to which the whole log is indexed. */
  indexed: number;
  /** Events whose postings are out of date. */
  changed: number[];
}

/** A part of the log for Postgres to read: these events or, without `seqs`, all. */
export interface LogSlice extends SeqRange {
  seqs?: number[];
  /** Spares Postgres the days that cannot have them. */
  accepted?: [earliest: Date, latest: Date];
}

export interface AcceptedSpan {
  since?: Date;
  until?: Date;
}

const INDEXED = 'SELECT coalesce(max(last_seq), 0) FROM search_segments';

/** Of a segment that reaches beyond the span of time, only the parts count that reach into it. */
const COVERAGE = `
  SELECT coalesce(min(coalesce(part.first_seq, s.first_seq)), 1) AS first, coalesce(max(coalesce(part.last_seq, s.last_seq)), 0) AS last,
    (${INDEXED}) AS indexed,
    to_json(ARRAY(SELECT seq FROM search_changes LIMIT ${MOST_CHANGES})) AS changed
  FROM search_segments s LEFT JOIN jsonb_to_recordset(CASE WHEN first_accepted_at < $1 OR last_accepted_at >= $2 THEN parts END)
    AS part(first_seq bigint, last_seq bigint, first_accepted float8, last_accepted float8) ON true
  WHERE last_accepted_at >= $1 AND first_accepted_at < $2 AND (part.first_seq IS NULL OR
    ${timeOf('last_accepted')}::timestamptz(3) >= $1 AND ${timeOf('first_accepted')}::timestamptz(3) < $2)`;

const UNINDEXED = `
  SELECT count(*), max(seq) AS last, min(accepted_at) AS earliest, max(accepted_at) AS latest
  FROM (SELECT seq, accepted_at FROM events WHERE seq BETWEEN $1 AND $2 ORDER BY seq LIMIT ${MOST_UNINDEXED}) e`;

/** Only numbers enter this text. */
const pagesWith = (hashes: readonly number[], { first, last }: SeqRange) => `
  SELECT first_seq::float8, page.* FROM search_segments s, LATERAL (
    SELECT DISTINCT ON (last_hash) found.* FROM unnest('{${hashes.map(Number).join()}}'::integer[]) hash, LATERAL (
      SELECT base_hash, last_hash, postings FROM search_pages
      WHERE segment_id = s.id AND last_hash >= hash ORDER BY last_hash LIMIT 1) found) page
  WHERE last_seq >= ${Number(first)} AND first_seq <= ${Number(last)}`;

/** Reads the index that audit keeps. Answers are in terms of `seq`, so segments may be merged between two questions. */
@Injectable()
export class SearchIndexRepository {
  constructor(private readonly database: Database) {}

  /** The `seq` up to which the whole log is indexed. */
  async indexedUpTo(): Promise<number> {
    return (await this.database.lookUp<{ indexed: number }>('indexed-up-to', `SELECT (${INDEXED}) AS indexed`)).indexed;
  }

  /** The part of the index that may have events accepted in a span of time. */
  async coverage({ since, until }: AcceptedSpan): Promise<Coverage> {
    const [row] = await this.database.rows<Coverage>(COVERAGE, [since ?? '-infinity', until ?? 'infinity']);
    return row!;
  }

  /** The events that a range beyond the index has now, if any. */
  async unindexedIn(range: SeqRange): Promise<LogSlice[]> {
    const { first } = range;
    if (first > range.last) return [];
    type Found = { count: number; last: number; earliest: Date; latest: Date };
    const { count, last, earliest, latest } = await this.database.lookUp<Found>('unindexed', UNINDEXED, [
      first,
      range.last,
    ]);
    if (count === MOST_UNINDEXED) return [range];
    return count === 0 ? [] : [{ first, last, accepted: [earliest, latest] }];
  }

  /** The earliest and the latest time at which an indexed event in a range may have been accepted. */
  async acceptedIn({ first, last }: SeqRange): Promise<LogSlice['accepted']> {
    const { earliest, latest } = await this.database.lookUp<Record<'earliest' | 'latest', Date | null>>(
      'accepted-in',
      `SELECT min(first_accepted_at) AS earliest, max(last_accepted_at) AS latest
       FROM search_segments WHERE last_seq >= $1 AND first_seq <= $2`,
      [first, last],
    );
    return earliest && latest ? [earliest, latest] : undefined;
  }

  /** The events in a range that have one of these hashes. */
  async eventsWith(hashes: readonly number[], range: SeqRange): Promise<SeqSet> {
    const [events, only] = [new SeqSet(range.first, range.last), new Set(hashes)];
    for (const row of await this.database.binaryRows(pagesWith(hashes, range))) events.addPage(...pageOf(row), only);
    return events;
  }
}
