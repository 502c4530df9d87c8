// The stored form of the index. A page is a run of terms. Each is the step from the hash before it, then the steps
// from one of its events to the next, then a zero byte. Steps are varints, so a frequent term costs a byte an event.

/** Four rows of this size fill a block of Postgres. A term with more postings has a page to itself. */
const PAGE_BYTES = 1960;
const DIGIT_MASK = 255;
/** A hash's step, an event's step and the zero byte. */
const MOST_BYTES_PER_POSTING = 5 + 8 + 1;

export interface IndexPage {
  /** The last hash of the page before. */
  base_hash: number;
  last_hash: number;
  postings: Buffer;
}

/** A page, and the `first_seq` of its segment, from a binary row of `first_seq::float8, base_hash, last_hash, postings`. */
export const pageOf = ([firstSeq, base, last, postings]: Buffer[]): [page: IndexPage, firstSeq: number] => [
  { base_hash: base!.readInt32BE(), last_hash: last!.readInt32BE(), postings: postings! },
  firstSeq!.readDoubleBE(),
];

interface Columns {
  hashes: Int32Array;
  seqs: Float64Array;
}

/** Postings are sorted and written here. Fresh megabytes each time would have V8 collect its whole heap every second. */
let scratch = new ArrayBuffer(0);

/** Pairs of a term's hash and an event's `seq`, gathered in any order. */
export class Postings {
  size = 0;
  private hashes: Int32Array;
  private seqs: Float64Array;

  constructor(expected = 1024) {
    this.hashes = new Int32Array(expected);
    this.seqs = new Float64Array(expected);
  }

  add(hash: number, seq: number): void {
    if (this.size === this.hashes.length) this.growTo(this.size * 2 + 1);
    this.hashes[this.size] = hash;
    this.seqs[this.size++] = seq;
  }

  /** Empties the list, and keeps its memory. */
  clear(expected: number): void {
    this.size = 0;
    if (expected > this.hashes.length) this.growTo(expected + (expected >> 2));
  }

  addAll({ hashes, seqs, size }: Postings): void {
    if (this.size + size > this.hashes.length) this.growTo(this.size + size);
    this.hashes.set(hashes.subarray(0, size), this.size);
    this.seqs.set(seqs.subarray(0, size), this.size);
    this.size += size;
  }

  /**
   * The pages of a segment that begins at `firstSeq`. A pair that was added twice is written once. The next call, on
   * any list, overwrites their bytes.
   */
  toPages(firstSeq: number): IndexPage[] {
    const { hashes, seqs, size } = this;
    if (scratch.byteLength < size * MOST_BYTES_PER_POSTING)
      scratch = new ArrayBuffer(hashes.length * MOST_BYTES_PER_POSTING);
    sortByHash({ hashes, seqs }, size);
    const bytes = Buffer.from(scratch);
    const pages: IndexPage[] = [];
    let [pageStart, at, baseHash, lastHash] = [0, 0, 0, 0];
    const endPage = (end: number) => {
      pages.push({ base_hash: baseHash, last_hash: lastHash, postings: bytes.subarray(pageStart, end) });
      pageStart = end;
      baseHash = lastHash;
    };
    for (let from = 0, to; from < size; from = to) {
      const hash = hashes[from]!;
      let isRising = true;
      for (to = from + 1; to < size && hashes[to] === hash; to++) isRising &&= seqs[to]! >= seqs[to - 1]!;
      if (!isRising) seqs.subarray(from, to).sort();
      const termStart = at;
      at = writeVarint(bytes, at, hash - lastHash);
      for (let index = from, before = firstSeq - 1; index < to; before = seqs[index++]!)
        if (seqs[index] !== before) at = writeVarint(bytes, at, seqs[index]! - before);
      bytes[at++] = 0;
      if (at - pageStart > PAGE_BYTES && termStart > pageStart) endPage(termStart);
      lastHash = hash;
    }
    if (at > pageStart) endPage(at);
    return pages;
  }

  private growTo(room: number): void {
    const { hashes, seqs } = this;
    this.hashes = new Int32Array(room);
    this.seqs = new Float64Array(room);
    this.hashes.set(hashes);
    this.seqs.set(seqs);
  }
}

/**
 * A radix sort. It is stable, so events that were added in their order stay in it. The highest digit comes first, and
 * leaves ranges that fit the processor's cache.
 */
function sortByHash(own: Columns, size: number): void {
  const seqs = new Float64Array(scratch, 0, size);
  const spare = { seqs, hashes: new Int32Array(scratch, seqs.byteLength, size) };
  let from = 0;
  for (const to of sortByDigit(own, spare, 0, size, 23).slice(0, -1)) {
    if (to === from) continue;
    sortByDigit(spare, own, from, to, 0);
    sortByDigit(own, spare, from, to, 8);
    sortByDigit(spare, own, from, to, 16);
    from = to;
  }
}

const places = new Int32Array(DIGIT_MASK + 2);

/** Copies a range to `sorted`, in the order of 8 bits of its hashes. Until the next call, it gives each digit's end. */
function sortByDigit({ hashes, seqs }: Columns, sorted: Columns, from: number, to: number, shift: number): Int32Array {
  places.fill(0);
  places[0] = from;
  for (let index = from; index < to; index++) places[((hashes[index]! >> shift) & DIGIT_MASK) + 1]!++;
  for (let digit = 1; digit <= DIGIT_MASK; digit++) places[digit]! += places[digit - 1]!;
  const { hashes: sortedHashes, seqs: sortedSeqs } = sorted;
  for (let index = from; index < to; index++) {
    const hash = hashes[index]!;
    const place = places[(hash >> shift) & DIGIT_MASK]!++;
    sortedHashes[place] = hash;
    sortedSeqs[place] = seqs[index]!;
  }
  return places;
}

function writeVarint(bytes: Buffer, at: number, value: number): number {
  for (; value > 127; value = Math.floor(value / 128)) bytes[at++] = (value & 127) | 128;
  bytes[at] = value;
  return at + 1;
}

/** Visits the postings of a page of the segment that begins at `firstSeq`: all, or those of the hashes in `only`. */
export function readPage(
  { base_hash, postings }: IndexPage,
  firstSeq: number,
  visit: (hash: number, seq: number) => void,
  only?: ReadonlySet<number>,
): void {
  let at = 0;
  const readVarint = () => {
    let byte = postings[at++]!;
    let value = byte & 127;
    for (let weight = 128; byte > 127; weight *= 128) {
      byte = postings[at++]!;
      value += (byte & 127) * weight;
    }
    return value;
  };
  for (let hash = base_hash; at < postings.length; at++) {
    hash += readVarint();
    if (only && !only.has(hash)) while (postings[at]) at++;
    else
      for (let seq = firstSeq - 1; postings[at];) {
        seq += readVarint();
        visit(hash, seq);
      }
  }
}
