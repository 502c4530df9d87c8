import type { Entity } from '../adapter.js';
import type { Fields } from '../reading/fields.js';
import { changedAt, LIVE_VERSION, oldestFirst, stateOf } from './shopware.values.js';

/** A state that an order, a transaction or a delivery has entered. */
export interface Entered {
  state: string | null;
  at: string | null;
  /** The refund that a payment extension has recorded, where this stands for one. */
  record?: Fields;
}

/** A transaction or a delivery, with its present state where that is known. */
export interface Part {
  fields: Fields;
  state: string | null;
}

const MACHINES = { transactions: 'order_transaction', deliveries: 'order_delivery' };

/**
 * An order's transactions or deliveries, oldest first. A business event carries none of their states, but its name
 * gives that of the one which changed last.
 */
export function partsOf({ fields: order, extras }: Entity, key: keyof typeof MACHINES): Part[] {
  const all = oldestFirst(order.list(key));
  const [, machine, named] = /^state_enter\.(\w+)\.state\.(\w+)$/.exec(extras?.message?.word('event') ?? '') ?? [];
  const changed = all.toSorted((one, other) => (changedAt(one) ?? '').localeCompare(changedAt(other) ?? '')).at(-1);
  return all.map((fields) => ({
    fields,
    state: stateOf(fields) ?? (machine === MACHINES[key] && fields === changed ? named! : null),
  }));
}

/** The states that an order or one of its parts has been in, oldest first. With no history, that is its present one. */
export function statesOf({ extras }: Entity, { fields, state }: Part): Entered[] {
  const id = fields.text('id');
  const changed = changedAt(fields) ?? '';
  const rows = oldestFirst(extras?.history?.list() ?? []).filter(
    (row) =>
      row.text('referencedId') === id &&
      row.text('referencedVersionId') === LIVE_VERSION &&
      // The history is read after the order, and may be a step ahead of it.
      (row.time('createdAt') ?? '') <= changed,
  );
  const entered = rows.map((row) => ({
    state: row.at('toStateMachineState').word('technicalName'),
    at: row.time('createdAt'),
  }));
  // An import starts in any state, and a direct write of the state leaves no history.
  const first = rows[0] ? [{ state: rows[0].at('fromStateMachineState').word('technicalName'), at: null }] : [];
  const last = entered.at(-1)?.state === state ? [] : [{ state, at: null }];
  return [...first, ...entered, ...last];
}

/** One milestone for each time that a state was entered. Its id is the same with and without the history. */
export const timesIn = (part: Part, states: Entered[], wanted: string) =>
  states
    .filter(({ state }) => state === wanted)
    .map((entered, place) => ({ id: `${part.fields.text('id')}/${wanted}/${place}`, ...entered }));

/** The present state is the newest, and it is undated where the history lacks it. */
export const byTime = (one: { at: string | null }, other: { at: string | null }): number =>
  one.at === other.at ? 0 : (one.at ?? '9') < (other.at ?? '9') ? -1 : 1;
