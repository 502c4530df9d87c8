import type { IndexPage } from './postings.js';

/** A set of the events in a range of `seq`, with a bit for each. Both ends of the range are included. */
export class SeqSet {
  private readonly width: number;
  private readonly words: Int32Array;

  constructor(
    private readonly first: number,
    last: number,
  ) {
    this.width = last - first + 1;
    this.words = new Int32Array(Math.ceil(this.width / 32));
  }

  /** An event outside the range is left out. */
  add(seq: number): void {
    const offset = seq - this.first;
    if (offset >= 0 && offset < this.width) this.words[offset >> 5]! |= 1 << (offset & 31);
  }

  /** Adds every event of the range. */
  fill(): this {
    this.words.fill(-1);
    this.words[this.words.length - 1] = -1 >>> (this.words.length * 32 - this.width);
    return this;
  }

  /** Adds what `readPage` would visit. A frequent term has millions of postings, which is too many for a call each. */
  addPage({ base_hash, postings }: IndexPage, firstSeq: number, only: ReadonlySet<number>): void {
    for (let at = 0, hash = base_hash; at < postings.length; at++) {
      hash += varintAt(postings, at);
      at = endOfVarint(postings, at) + 1;
      if (only.has(hash)) at = this.addSteps(postings, at, firstSeq - 1 - this.first);
      else while (postings[at]) at++;
    }
  }

  /** Keeps the events that are also in another set of the same range. */
  intersect(other: SeqSet): this {
    const [{ words }, others] = [this, other.words];
    for (let index = 0; index < words.length; index++) words[index]! &= others[index]!;
    return this;
  }

  count(): number {
    const { words } = this;
    let count = 0;
    for (let index = 0; index < words.length; index++) if (words[index]) count += bitsIn(words[index]!);
    return count;
  }

  /** Removes up to `most` events from the start or from the end, and gives them in that order. */
  take(most: number, order: 'asc' | 'desc'): number[] {
    const { words } = this;
    const isRising = order === 'asc';
    const seqs: number[] = [];
    for (let passed = 0; passed < words.length && seqs.length < most; passed++) {
      const index = isRising ? passed : words.length - 1 - passed;
      for (let word = words[index]!; word !== 0 && seqs.length < most; words[index] = word) {
        const bit = 31 - Math.clz32(isRising ? word & -word : word);
        seqs.push(this.first + index * 32 + bit);
        word ^= 1 << bit;
      }
    }
    return seqs;
  }

  /** Adds the events of one term, which follow `offset`, and gives the place of the zero byte that ends them. */
  private addSteps(postings: Buffer, at: number, offset: number): number {
    const end = postings.indexOf(0, at);
    while (at < end && offset < this.width) {
      offset += varintAt(postings, at);
      at = endOfVarint(postings, at) + 1;
      if (offset < 0 || offset >= this.width) continue;
      [at, offset] = addShortSteps(this.words, this.width | 0, postings, at, offset | 0);
    }
    return end;
  }
}

/**
 * Adds the event at `offset` and those that follow it by steps of one byte, and gives where it has stopped. A frequent
 * term has hardly any others, so this loop keeps to 32-bit integers and writes each word once.
 */
function addShortSteps(
  words: Int32Array,
  width: number,
  postings: Buffer,
  at: number,
  offset: number,
): [number, number] {
  let index = offset >> 5;
  let word = 1 << (offset & 31);
  for (let step = postings[at]!; step > 0 && step < 128 && offset + step < width; step = postings[++at]!) {
    offset += step;
    if (offset >> 5 !== index) {
      words[index]! |= word;
      index = offset >> 5;
      word = 0;
    }
    word |= 1 << (offset & 31);
  }
  words[index]! |= word;
  return [at, offset];
}

function varintAt(bytes: Buffer, at: number): number {
  let value = bytes[at]! & 127;
  for (let weight = 128; bytes[at++]! > 127; weight *= 128) value += (bytes[at]! & 127) * weight;
  return value;
}

function endOfVarint(bytes: Buffer, at: number): number {
  while (bytes[at]! > 127) at++;
  return at;
}

/** Sums the bits in pairs, in fours and then in bytes. */
function bitsIn(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
