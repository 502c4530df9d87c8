import { hash } from 'node:crypto';

export const SEED = process.env.CHAOS_SEED ?? '1';

/** A number from 0 to 1 that depends only on the seed and these names, so a run can be repeated. */
export const chance = (...names: (string | number)[]): number =>
  hash('sha256', [SEED, ...names].join(), 'buffer').readUInt32BE() / 2 ** 32;

export const shuffled = <Item>(items: readonly Item[]): Item[] =>
  items
    .map((item, index) => ({ item, place: chance('shuffle', index) }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
