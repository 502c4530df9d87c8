import type { ShopCredentials } from '#contracts';
import type { Entity, ShopApi, SyncedKind } from '../adapter.js';
import { PAGE_SIZE, type ShopHttp } from '../api/shop-http.js';
import { MessageFault } from '../faults.js';
import type { Fields } from '../reading/fields.js';
import { readFields } from '../reading/json.js';
import { anyOf, COMPLETED, historyOf, PARTS, SHAPES, type PartName, type Shape } from './shopware.criteria.js';
import { Session } from './shopware.session.js';
import { missingPermissions, subscribe } from './shopware.watch.js';

/** The most rows that a shop gives at once, unless it is set otherwise. */
const MOST_ROWS = 100;

export function connect(http: ShopHttp, baseUrl: string, credentials: ShopCredentials): ShopApi {
  const session = new Session(http, `${baseUrl.replace(/\/api$/, '')}/api`, credentials);
  let completedStates: Fields | undefined;

  /** Asks for the fullest shape that the app's permissions allow. A refusal of the plainest is an error. */
  async function search(kind: SyncedKind, criteriaFor: (shape: Shape) => object): Promise<Fields> {
    const ask = (shape: Shape) => session.post(`search/${kind}`, { ...shape.criteria, ...criteriaFor(shape) });
    for (const shape of SHAPES[kind].slice(0, -1)) {
      const answer = await session.ifPermitted(shape, () => ask(shape));
      if (answer) return answer;
    }
    return ask(SHAPES[kind].at(-1)!);
  }

  async function everyRow(path: string, criteria: object): Promise<Fields[]> {
    const rows: Fields[] = [];
    for (let page = 1; rows.length === (page - 1) * MOST_ROWS; page++) {
      const answer = await session.post(path, { ...criteria, page, limit: MOST_ROWS, sort: [{ field: 'id' }] });
      rows.push(...answer.list('data'));
    }
    // A row that is written meanwhile pushes another onto the next page too.
    return [...new Map(rows.map((row) => [JSON.stringify(row.value), row])).values()];
  }

  /** One request serves a whole page of orders. */
  async function historyFor(orders: Fields[]): Promise<Fields> {
    const ids = orders.flatMap(changedIdsIn);
    const ask = () => everyRow('search/state-machine-history', historyOf(ids));
    const rows = ids.length > 0 ? await session.ifPermitted('history', ask) : undefined;
    return readFields(JSON.stringify((rows ?? []).map(({ value }) => value)), 'history');
  }

  async function entitiesOf(kind: SyncedKind, found: Fields[]): Promise<Entity[]> {
    if (kind !== 'order') return found.map((fields) => ({ fields }));
    // Shopware answers null for a capture's `stateMachineState`, so a completed one is known only by its `stateId`.
    if (found.some(hasCapture))
      completedStates ??= (await session.post('search-ids/state-machine-state', COMPLETED)).at('data');
    const extras = { history: await historyFor(found), ...(completedStates && { completedStates }) };
    return found.map((fields) => ({ fields, extras }));
  }

  async function loadMany(kind: SyncedKind, ids: string[]): Promise<Entity[]> {
    return entitiesOf(kind, (await search(kind, () => ({ ids }))).list('data'));
  }

  return {
    probe: async () => void (await search('order', () => ({ limit: 1 }))),

    missingPermissions: () => missingPermissions(session),
    subscribe: (target, { create }) => subscribe(session, target, create),
    load: async (kind, id) => (await loadMany(kind, [id]))[0],
    loadMany,

    async resolve(part, id) {
      if (!Object.hasOwn(PARTS, part)) throw new MessageFault('invalid_field', `Shopware has no part "${part}"`);
      const { kind, fields } = PARTS[part as PartName];
      const filter = [anyOf(fields.map((field) => ({ type: 'equals', field, value: id })))];
      const ids = await session.ifPermitted(part, () => everyRow(`search-ids/${kind}`, { filter }));
      return (ids ?? []).map(({ value }) => ({ kind, id: String(value) }));
    },

    async page(kind, since, cursor = '0') {
      const parameters = { gte: since.toISOString().slice(0, 23).replace('T', ' ') };
      const answer = await search(kind, ({ times }) => ({
        limit: PAGE_SIZE,
        'total-count-mode': 1,
        sort: [{ field: 'autoIncrement', order: 'ASC' }],
        filter: [
          anyOf(times.map((field) => ({ type: 'range', field, parameters }))),
          { type: 'range', field: 'autoIncrement', parameters: { gt: Number(cursor) } },
        ],
      }));
      const found = answer.list('data');
      return {
        entities: await entitiesOf(kind, found),
        remaining: answer.number('total') ?? undefined,
        next: found.length < PAGE_SIZE ? undefined : found.at(-1)!.id('autoIncrement'),
      };
    },
  };
}

const hasCapture = (order: Fields) => order.list('transactions').some((one) => one.list('captures').length > 0);

/** Of an order, its transactions and its deliveries, those that were ever changed. The others have no history. */
const changedIdsIn = (order: Fields): string[] =>
  [order, ...order.list('transactions'), ...order.list('deliveries')]
    .filter((part) => part.has('updatedAt'))
    .map((part) => part.id())
    .sort();
