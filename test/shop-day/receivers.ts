import { DTOS, referenceDto, type DtoKind } from '#contracts';
import { eventually, receive, type Installation, type Receiver } from '../rig/index.js';
import type { Expected, Figures } from './test-shop.js';

export interface ShopEvent {
  id: string;
  type: string;
  created_at: string;
  data: ReturnType<typeof JSON.parse>;
}

const isUpdate = (type: string) => /^(order|product|customer)\.updated$/.test(type);
const entityOf = (type: string, id: string) => `${type.split('.')[0]} ${id}`;
const nameOf = ({ type, data }: ShopEvent) => `${type} ${data.object?.id}`;

function grouped<Item>(items: Item[], keyOf: (item: Item) => string): Record<string, Item[]> {
  const groups: Record<string, Item[]> = {};
  for (const item of items) (groups[keyOf(item)] ??= []).push(item);
  return groups;
}

/** Each entity's events, under a name such as `order 12`. */
export const storiesIn = (events: ShopEvent[]) => grouped(events, ({ type, data }) => entityOf(type, data.object?.id));

/** Delivery is at least once, so an event counts the first time that its id is seen. */
export function eventsAt({ requests }: Receiver): ShopEvent[] {
  const events: ShopEvent[] = requests.map(({ body }) => JSON.parse(body.toString()));
  return [...new Map(events.map((event) => [event.id, event])).values()];
}

/** Makes an endpoint, and its receiver. */
export async function subscribe(cartwire: Installation, endpoint: object): Promise<Receiver> {
  const receiver = await receive();
  const made = await cartwire.api('POST', '/v1/endpoints', { url: `${receiver.url}/receiver`, ...endpoint });
  expect([made.status, made.body.detail]).toEqual([201, undefined]);
  return receiver;
}

/** None missing, none extra, each entity's in their order, and each showing what it should. */
export function expectExactly(events: ShopEvent[], expected: Expected[]): void {
  const byEntity = (list: Expected[]) => grouped(list, ([type, id]) => entityOf(type, id));
  const names = (list: Expected[]) =>
    Object.entries(byEntity(list))
      .map(([entity, story]) => `${entity}: ${story.map(([type]) => type).join(', ')}`)
      .sort();
  const arrived = events.map(({ type, data }): Expected => [type, data.object?.id, data.object]);
  const [got, wanted] = [arrived, expected].map((list) => list.filter(([type]) => !isUpdate(type)));
  expect(names(got)).toEqual(names(wanted));
  expect(byEntity(got)).toMatchObject(byEntity(wanted.map(([type, id, shows = {}]) => [type, id, shows])));

  for (const [type, id, shows = {}] of expected.filter(([type]) => isUpdate(type))) {
    const last = events.findLast((event) => nameOf(event) === `${type} ${id}`);
    expect({ [`${type} ${id}`]: last?.data.object }).toMatchObject({ [`${type} ${id}`]: shows });
  }
}

/** Every event fits its DTO, and `created_at` rises strictly within each story. */
export function expectWellFormed(ordered: ShopEvent[]): void {
  for (const event of ordered) {
    const schema = event.type.endsWith('.deleted') ? referenceDto : DTOS[event.type.split('.')[0] as DtoKind];
    const issues = schema ? (schema.safeParse(event.data.object).error?.issues ?? []) : ['It has no DTO'];
    expect([nameOf(event), issues]).toEqual([nameOf(event), []]);
  }
  for (const [entity, story] of Object.entries(storiesIn(ordered))) {
    const times = story.map(({ created_at }) => created_at);
    expect([entity, times]).toEqual([entity, [...new Set(times)].sort()]);
  }
}

/** Each refund and shipment of an order has an event that names it, and a change of status names the one before. */
export function expectStepsNamed(ordered: ShopEvent[]): void {
  for (const [entity, story] of Object.entries(storiesIn(ordered.filter(({ type }) => type.startsWith('order.'))))) {
    for (const [type, step] of Object.entries({ 'order.refunded': 'refund', 'order.shipped': 'shipment' })) {
      const told = story.filter((event) => event.type === type).map(({ data }) => data);
      for (const data of told)
        expect([entity, data.object[`${step}s`]]).toEqual([entity, expect.arrayContaining([data[step]])]);
      expect([entity, type, new Set(told.map((data) => data[step].id)).size]).toEqual([entity, type, told.length]);
    }
    const states = story.map(({ data }) => data).filter(({ object }) => object.status);
    for (const [place, { object, previous_status }] of states.slice(1).entries()) {
      const before = states[place].object.status;
      if (object.status !== before) expect([entity, previous_status]).toEqual([entity, before]);
    }
  }
}

/** What the last event of each entity shows is what the shop has. */
export function expectFigures(ordered: ShopEvent[], figures: Figures): void {
  const stories = storiesIn(ordered);
  for (const [kind, entities] of Object.entries(figures))
    for (const [id, figure] of Object.entries(entities)) {
      const entity = `${kind} ${id}`;
      const last = stories[entity]?.at(-1);
      const held = !last || last.type.endsWith('.deleted') ? null : last.data.object;
      expect({ [entity]: held }).toMatchObject({ [entity]: figure });
    }
}

const isFacet = ({ type }: ShopEvent) => /^(inventory|listing)\./.test(type);

/** The tables of a receiver that applies each event as it comes. It passes over the stock of a product that it lacks. */
function applied(events: ShopEvent[], onUnknown?: (event: ShopEvent) => void) {
  const held: Record<string, ShopEvent['data']> = {};
  for (const event of events) {
    const { type, data } = event;
    const { id, quantity, in_stock, status } = data.object;
    const product = held[`product ${id}`];
    if (!isFacet(event)) held[entityOf(type, id)] = type.endsWith('.deleted') ? null : { ...data.object };
    else if (!product) onUnknown?.(event);
    else Object.assign(product, type === 'inventory.updated' ? { stock_quantity: quantity, in_stock } : { status });
  }
  return held;
}

/**
 * A receiver that applies each event to its own tables ends with the shop's figures. A product's stock and listing are
 * each delivered in an order of their own, so it must end the same however far ahead or behind they come.
 */
export function expectHeld(ordered: ShopEvent[], figures: Figures): void {
  const held = applied(ordered);
  const wanted = Object.entries(figures).flatMap(([kind, entities]) =>
    Object.entries(entities).map(([id, figure]) => [`${kind} ${id}`, figure] as const),
  );
  const got = wanted.map(([entity]) => [entity, held[entity] ?? null]);
  expect(Object.fromEntries(got)).toMatchObject(Object.fromEntries(wanted));

  const [facets, others] = [ordered.filter(isFacet), ordered.filter((event) => !isFacet(event))];
  expect(applied([...facets, ...others])).toEqual(held);
  expect(applied([...others, ...facets])).toEqual(held);
  const strays: string[] = [];
  const byTime = ordered.toSorted((one, other) => Date.parse(one.created_at) - Date.parse(other.created_at));
  expect(applied(byTime, (event) => strays.push(nameOf(event)))).toEqual(held);
  expect(strays).toEqual([]);
}

/** No message was refused, rejected or tried again, and every order added up. */
export async function expectNoTrouble(cartwire: Installation, sourceId: string): Promise<void> {
  const activity = await eventually(async () => {
    const { body } = await cartwire.api('GET', `/v1/sources/${sourceId}`);
    expect(body.activity.accepted.count).toBeGreaterThan(0);
    return body.activity as Record<string, { count: number }>;
  });
  const troubles = Object.entries(activity).filter(([name]) => !['accepted', 'pinged', 'signed'].includes(name));
  expect(troubles.filter(([, { count }]) => count > 0)).toEqual([]);
}

/** Runs a sync to its end, and expects it to have skipped nothing. */
export async function sync(cartwire: Installation, sourceId: string, since: string): Promise<void> {
  const path = `/v1/sources/${sourceId}/syncs`;
  const started = await cartwire.api('POST', path, { since });
  expect([started.status, started.body.detail]).toEqual([202, undefined]);
  const ended = await eventually(
    async () => {
      const { body } = await cartwire.api('GET', `${path}/${started.body.id}`);
      expect(body.status).not.toBe('running');
      return body;
    },
    { timeoutMs: 300_000, everyMs: 250 },
  );
  expect(ended).toMatchObject({ status: 'done', skipped: 0, error: null });
}
