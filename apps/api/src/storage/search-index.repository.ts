import { Injectable } from '@nestjs/common';
import { Database, readPage, type IndexPage } from '#database';

/** More than this many changed events wait only after a bulk change, and are then found a moment later. */
const MOST_CHANGES = 5000;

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

export interface AcceptedSpan {
  since?: Date;
  until?: Date;
}

const PAGES = `
  SELECT first_seq, page.* FROM search_segments s, LATERAL (
    SELECT DISTINCT ON (last_hash) found.* FROM unnest($1::integer[]) hash, LATERAL (
      SELECT base_hash, last_hash, postings FROM search_pages
      WHERE segment_id = s.id AND last_hash >= hash ORDER BY last_hash LIMIT 1) found) page
  WHERE last_seq >= $2 AND first_seq <= $3`;

/** Reads the index that audit keeps. Answers are in terms of `seq`, so segments may be merged between two questions. */
@Injectable()
export class SearchIndexRepository {
  constructor(private readonly database: Database) {}

  /** The part of the index that may have events accepted in a span of time. */
  async coverage({ since, until }: AcceptedSpan = {}): Promise<Coverage> {
    const [row] = await this.database.rows<Coverage>(
      `SELECT coalesce(min(first_seq) FILTER (WHERE wanted), 1) AS first, coalesce(max(last_seq) FILTER (WHERE wanted), 0) AS last,
         coalesce(max(last_seq), 0) AS indexed, to_json(ARRAY(SELECT seq FROM search_changes LIMIT ${MOST_CHANGES})) AS changed
       FROM (SELECT *, last_accepted_at >= $1 AND first_accepted_at < $2 AS wanted FROM search_segments) s`,
      [since ?? '-infinity', until ?? 'infinity'],
    );
    return row!;
  }

  /** The earliest and the latest time at which an indexed event in a range may have been accepted. */
  async acceptedIn({ first, last }: SeqRange): Promise<[Date | null, Date | null]> {
    const [row] = await this.database.rows<Record<'earliest' | 'latest', Date | null>>(
      `SELECT min(first_accepted_at) AS earliest, max(last_accepted_at) AS latest
       FROM search_segments WHERE last_seq >= $1 AND first_seq <= $2`,
      [first, last],
    );
    return [row!.earliest, row!.latest];
  }

  /** Visits the events in a range that have one of these hashes, once for each. */
  async visit(hashes: readonly number[], { first, last }: SeqRange, visit: (seq: number) => void): Promise<void> {
    const only = new Set(hashes);
    const inRange = (_: number, seq: number) => {
      if (seq >= first && seq <= last) visit(seq);
    };
    for (const page of await this.database.rows<IndexPage & { first_seq: number }>(PAGES, [hashes, first, last]))
      readPage(page, page.first_seq, inRange, only);
  }
}
