import { setTimeout as sleep } from 'node:timers/promises';
import type { Platform } from '#contracts';
import { eventually, install, type Installation, type Receiver } from '../rig/index.js';
import { ApiTraffic, type Exchange } from './api-traffic.js';
import { openGate, type Webhook } from './gate.js';
import * as heard from './receivers.js';
import { recordedAnswers, recordedWebhook, writeRecording, type RecordedStep } from './recording.js';
import { resend, signed } from './resend.js';
import type { Expected, Figures, TestShop } from './test-shop.js';

const QUIET_MS = 1000;
const { env } = process;
const platform = env.CHECK_SHOP_PLATFORM as Platform;
const shop: TestShop = await (await import(`./${platform}/index.js`)).testShop();

const gate = await openGate(Number(env.CHECK_SHOP_PORT ?? 0));
const traffic = new ApiTraffic();
let cartwire: Installation;
let plain: Receiver;
let ordered: Receiver;
let source: { id: string; secret: string };
let hasBegunToConnect = false;
let startedAt: string;
let figures: Figures;
let connecting: Exchange[];
let closing: Exchange[];

const steps: RecordedStep[] = [];
const allWebhooks: Webhook[] = [];
const lateWebhooks: Webhook[] = [];
const due = { late: [] as Expected[], dropped: [] as Expected[] };
let judged = 0;
let unfinishedTests = 0;

/** A test that counts towards the recording, which is written only if all of them pass. */
function check(name: string, body: () => unknown): void {
  unfinishedTests++;
  test(name, async () => {
    await body();
    unfinishedTests--;
  });
}

/** Resolves once no webhook, request to the shop or delivery has been seen for a while, and no load waits. */
async function quiet(): Promise<void> {
  for (let before = ''; ; await sleep(QUIET_MS)) {
    const { started, ended } = traffic.counts();
    const now = [started, ended, gate.requests.length, plain.requests.length, ordered.requests.length].join();
    const loads = await cartwire.sql('SELECT FROM source_loads LIMIT 1');
    if (now === before && started === ended && loads.length === 0) return;
    before = now;
  }
}

/** Judges the events that arrived since the last call. */
async function expectEvents(expected: Expected[]): Promise<void> {
  const judge = () => heard.expectExactly(heard.eventsAt(ordered).slice(judged), expected);
  try {
    await quiet();
    await eventually(judge, { timeoutMs: 15_000, everyMs: 200 });
  } finally {
    judged = heard.eventsAt(ordered).length;
  }
}

/** Only a signature that holds a time goes stale. */
async function release(webhooks: Webhook[]): Promise<void> {
  const url = `${cartwire.ingestUrl}/ingest/sources/${source.id}`;
  for (const webhook of webhooks.splice(0))
    await resend(url, 'x-webhook-timestamp' in webhook.headers ? signed(webhook, source.secret) : webhook);
}

beforeAll(async () => {
  await shop.prepare();
  cartwire = await install({ env: gate.env });
  gate.ingestUrl = cartwire.ingestUrl;
  await cartwire.serve(undefined, traffic.env);
  plain = await heard.subscribe(cartwire, {});
  ordered = await heard.subscribe(cartwire, { ordering: 'entity' });
  startedAt = new Date().toISOString().replace(/\.\d+/, '');
  hasBegunToConnect = true;
  source = await shop.connect(cartwire);
  // On a slow shop, a scheduled sync would tell what a step holds back.
  await cartwire.api('PATCH', `/v1/sources/${source.id}`, { sync_interval_seconds: null });
  const { body } = await cartwire.api('POST', `/v1/sources/${source.id}/test`);
  expect(body).toMatchObject({ ok: true, error: null });
  await shop.flush();
  await quiet();
  gate.take();
  connecting = traffic.take();
});

afterAll(async () => {
  try {
    if (hasBegunToConnect) await shop.disconnect();
  } finally {
    await Promise.all([cartwire?.stop(), gate.close(), plain?.close(), ordered?.close()]);
    traffic.close();
  }
});

for (const step of shop.day)
  check(step.name, async () => {
    const { name, dropped, late } = step;
    const fate = dropped ? 'dropped' : late ? 'late' : undefined;
    gate.passing = !fate;
    const expected = await step.play();
    await shop.flush();
    const webhooks = gate.take();
    gate.passing = true;
    allWebhooks.push(...webhooks);
    if (fate === 'late') lateWebhooks.push(...webhooks);
    if (fate) due[fate].push(...expected);
    else await release(lateWebhooks);
    await expectEvents(fate ? [] : [...due.late.splice(0), ...expected]);
    const answers = recordedAnswers(traffic.take());
    steps.push({ name, dropped, late, expected, webhooks: webhooks.map(recordedWebhook), answers });
  });

check('a sync tells what the dropped webhooks would have', async () => {
  await heard.sync(cartwire, source.id, startedAt);
  await expectEvents(due.dropped);
});

check("the receiver holds the shop's own figures", async () => {
  figures = await shop.figures();
  heard.expectFigures(heard.eventsAt(ordered), figures);
  heard.expectHeld(heard.eventsAt(ordered), figures);
});

check('neither all of the day’s webhooks, sent again, nor a second sync tell anything', async () => {
  await release(allWebhooks);
  await quiet();
  await heard.sync(cartwire, source.id, startedAt);
  await quiet();
  expect(heard.eventsAt(ordered).slice(judged)).toEqual([]);
});

check('nor does a sync that asks for each known entity by its id', async () => {
  // A recording does not tell this sync's lists from those of the others.
  closing = traffic.take();
  await heard.sync(cartwire, source.id, new Date().toISOString());
  await quiet();
  expect(heard.eventsAt(ordered).slice(judged)).toEqual([]);
});

check('every event fits its DTO, and times rise within each story', () => {
  heard.expectWellFormed(heard.eventsAt(ordered));
});

check('each event names its refund, its shipment or the former status', () => {
  heard.expectStepsNamed(heard.eventsAt(ordered));
});

check('an endpoint without ordering got the same events', () => {
  const ids = (receiver: Receiver) => heard.eventsAt(receiver).map(({ id }) => id);
  expect(ids(plain).sort()).toEqual(ids(ordered).sort());
});

check('no message was rejected, and every order adds up', () => heard.expectNoTrouble(cartwire, source.id));

if (env.CHECK_SHOP_RECORD)
  test('the day is recorded, if it passed', async () => {
    expect(unfinishedTests).toBe(0);
    const { api_url, metadata_keys } = (await cartwire.api('GET', `/v1/sources/${source.id}`)).body;
    const api = new URL(api_url);
    const settings = { apiPath: api.pathname, metadataKeys: metadata_keys };
    const times = { startedAt, endedAt: new Date().toISOString() };
    const closingAnswers = recordedAnswers([...connecting, ...closing]);
    const version = await shop.version();
    writeRecording({ platform, version, ...times, ...settings, steps, closingAnswers, figures }, api.host);
  });
