import fc from 'fast-check';
import { eventually, install, type Installation } from '../rig/index.js';
import * as heard from '../shop-day/receivers.js';
import { readRecordings, type Recording } from '../shop-day/recording.js';
import type { Expected } from '../shop-day/test-shop.js';
import { expectOrdersFound } from './found.js';
import { movedToNow } from './recorded-shop.js';
import { replay } from './replay.js';

/** How many places a message may fall behind, and how many in ten are dropped, besides all deletions for one seed. */
const DISORDERS = [
  { seed: 1, reach: 3, drops: 0 },
  { seed: 4, reach: 40, drops: 5 },
  { seed: 125, reach: 5, drops: 4, dropsDeletions: true },
  { seed: 6, reach: 1000, drops: 3 },
];
const TIMEOUT_MS = 180_000;

let cartwire: Installation;
const closing: { close(): unknown }[] = [];

beforeAll(async () => {
  cartwire = await install();
  await cartwire.serve();
}, TIMEOUT_MS);

afterAll(() => Promise.all([cartwire.stop(), ...closing.map((one) => one.close())]));

/** A day's webhooks, each sent up to twice and at a later place. */
function disordered({ steps }: Recording, { seed, reach, drops, dropsDeletions }: (typeof DISORDERS)[number]) {
  const messages = steps.flatMap(({ webhooks, expected }, step) => {
    const deletes = expected.some(([type]) => type.endsWith('.deleted'));
    return deletes && dropsDeletions ? [] : webhooks.map((webhook) => ({ webhook, step }));
  });
  const delay = fc.nat(reach);
  const fate = fc.record({ luck: fc.nat(9), delays: fc.oneof(fc.tuple(delay), fc.tuple(delay, delay)) });
  const fates = fc.sample(fate, { seed, numRuns: messages.length, unbiased: true });
  return messages
    .flatMap((message, place) => {
      const { luck, delays } = fates[place];
      return luck < drops ? [] : delays.map((late) => ({ ...message, place: place + late }));
    })
    .sort((one, other) => one.place - other.place);
}

/** Each order's story has what happened to it, once. */
function expectOrderStories(events: heard.ShopEvent[], { steps, figures }: Recording): void {
  const stories = heard.storiesIn(events);
  for (const [id, figure] of Object.entries(figures.order!)) {
    const story = stories[`order ${id}`] ?? [];
    const told = story.map(({ type }) => type);
    const happened = steps.flatMap(({ expected }) => expected.flatMap(([type, of]) => (of === id ? type : [])));
    const times = (types: string[], step: string) => types.filter((type) => type === `order.${step}`).length;
    const about = `order ${id}, told as ${told.join(', ')}`;

    // An order that is deleted before anything else is heard of it can no longer be loaded.
    const wasSeen = figure !== null || told.some((type) => type !== 'order.deleted');
    if (wasSeen && happened.includes('order.placed')) expect([about, told[0]]).toEqual([about, 'order.placed']);

    // A cancellation that was undone before it was seen leaves no trace in the order.
    const leastCancellations = story.at(-1)?.data.object.status === 'cancelled' ? 1 : 0;
    for (const step of ['placed', 'paid', 'shipped', 'refunded', 'cancelled', 'deleted']) {
      // A draft's deletion names only an id, so it passes for an order's if the draft was never heard of.
      const most = step === 'deleted' && happened.length === 0 ? 1 : times(happened, step);
      let least = step === 'cancelled' ? Math.min(most, leastCancellations) : most;
      if (figure === null || step === 'deleted') least = 0;
      const count = times(told, step);
      expect([about, step, count]).toEqual([about, step, Math.min(most, Math.max(least, count))]);
    }
  }
}

const recordings = readRecordings().map(movedToNow);

test.concurrent.each(recordings)(
  '$version: the day in order gives exactly its events',
  async (recording) => {
    const { steps, figures } = recording;
    const day = await replay(cartwire, recording);
    closing.push(day);
    let judged = 0;
    const expectEvents = async (name: string, expected: Expected[]) => {
      const judge = () => {
        const events = day.events();
        heard.expectExactly(events.slice(judged), expected);
        judged = events.length;
      };
      await eventually(judge, { everyMs: 20 }).catch((error) => {
        throw new Error(`When ${name}: ${error.message}`);
      });
    };

    const waiting = [];
    for (const [place, step] of steps.entries()) {
      day.shop.step = place;
      if (step.dropped) continue;
      waiting.unshift(step);
      if (step.late) continue;
      const asked = day.shop.requests.length;
      const due = waiting.splice(0);
      for (const webhook of due.flatMap(({ webhooks }) => webhooks)) await day.send(webhook);
      // The shop must not move on before Cartwire has looked at it.
      if (step.answers.length > 0) await eventually(() => expect(day.shop.requests.length).toBeGreaterThan(asked));
      await day.loadsDone();
      await expectEvents(
        step.name,
        due.reverse().flatMap(({ expected }) => expected),
      );
    }

    await day.sync();
    await day.delivered();
    await expectEvents(
      'the sync has run',
      steps.flatMap(({ dropped, expected }) => (dropped ? expected : [])),
    );
    heard.expectWellFormed(day.events());
    heard.expectFigures(day.events(), figures);
    heard.expectHeld(day.events(), figures);
    await heard.expectNoTrouble(cartwire, day.id);
    await expectOrdersFound(cartwire, day.events());
  },
  TIMEOUT_MS,
);

test.concurrent.each(recordings.flatMap((recording) => DISORDERS.map((disorder) => ({ recording, ...disorder }))))(
  '$recording.version: shuffled, doubled and dropped with seed $seed, then synced, every order’s story is whole',
  async ({ recording, ...disorder }) => {
    const day = await replay(cartwire, recording, { runsAhead: true });
    closing.push(day);
    for (const { webhook, step } of disordered(recording, disorder)) {
      day.shop.step = Math.max(day.shop.step, step);
      await day.send(webhook);
      // The shop must not move on before Cartwire has looked at what it will delete, or there is no deletion to find.
      if (disorder.dropsDeletions) await day.loadsDone();
    }
    await day.sync();
    // A sync leaves out the entities whose loads still wait.
    await day.sync();
    await day.delivered();

    await eventually(() => heard.expectFigures(day.events(), { order: recording.figures.order }));
    heard.expectHeld(day.events(), recording.figures);
    if (disorder.dropsDeletions) expect(day.events().map(({ type }) => type)).toContain('product.deleted');
    expectOrderStories(day.events(), recording);
    heard.expectWellFormed(day.events());
  },
  TIMEOUT_MS,
);
