// Input that would take too much memory to read.
import { once } from 'node:events';
import { request, type ClientRequest, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { LIMITS } from '#contracts';
import { ask, range } from '../../load/endpoints.js';
import { exactly, some, under, zero } from '../checks.js';
import { countListed, eventsOf, produce, reaches } from './parts.js';
import { STORE, type Harm, type Scene } from './scene.js';

const QUICK_MS = 3000;
const STALL_MS = 8000;
const NAMES_A_LIMIT = /\d[\d,]* ?(MiB|MB|KiB|bytes|events|characters|levels)/;

const UPLOAD = { bytes: 256 << 10, everyMs: 50 };

/** Written at once, 110 bodies would fill this machine's own socket buffers with 400 MB that Cartwire never sees. */
async function trickle(upload: ClientRequest, body: Buffer): Promise<void> {
  for (let at = 0; at < body.length && !upload.destroyed; at += UPLOAD.bytes) {
    upload.write(body.subarray(at, at + UPLOAD.bytes));
    await sleep(UPLOAD.everyMs);
  }
}

/** Sends all of a body but its end, and gives the answer if one comes while it stalls. */
async function stalledUpload({ cw }: Scene, token: string, body: Buffer): Promise<string | undefined> {
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    'content-length': body.length,
  };
  const upload = request(`${cw.ingestUrl}/ingest/events`, { method: 'POST', agent: false, headers });
  void trickle(
    upload.on('error', () => undefined),
    body.subarray(0, -1),
  );
  try {
    const [response] = (await once(upload, 'response', { signal: AbortSignal.timeout(STALL_MS) })) as [IncomingMessage];
    return await text(response);
  } catch {
    return undefined;
  } finally {
    upload.destroy();
  }
}

/** 110 uploads of 10 MiB that stall before their last byte. */
export const uploads: Harm = async (scene) => {
  const key = { name: STORE, role: 'publisher', store_ids: [STORE] };
  const { token } = await ask<{ token: string }>(scene.cw, 'POST', '/v1/keys', key);
  const body = Buffer.alloc(LIMITS.requestBytes, ' ');
  return async () => {
    const answers = await Promise.all(range(110).map(() => stalledUpload(scene, token, body)));
    const refusals = answers.filter((answer) => answer !== undefined);
    return [
      some('uploads refused', refusals.length),
      zero('refusals that name no limit', refusals.filter((answer) => !NAMES_A_LIMIT.test(answer)).length),
    ];
  };
};

/** One record of about 300 KB that inflates to 300 MB. */
export const inflation: Harm = (scene) => async () => {
  const messages = [{ value: Buffer.alloc(300e6, ' ') }];
  await produce(scene, [{ topic: 'inbox', compression: kafkajs.CompressionTypes.GZIP, messages }]);
  return [await reaches('set aside, naming the limit', () => countListed(scene, '/v1/rejected', NAMES_A_LIMIT), 1)];
};

/** One request just past each limit of ingest. */
export const oversized: Harm = ({ cw }) => {
  const typed = (events: object[]) =>
    JSON.stringify(events.map((event) => ({ type: 'order.placed', store_id: STORE, ...event })));
  const nested = range(LIMITS.nesting + 1).reduce<object>((inner) => ({ inner }), {});
  const bodies = [
    eventsOf(1, LIMITS.eventBytes + 2),
    eventsOf(11, 1e6),
    eventsOf(LIMITS.eventsPerRequest + 1),
    [{ data: nested }],
  ].map(typed);
  return async () => {
    let [named, slowest] = [0, 0];
    for (const body of bodies) {
      const startedAt = Date.now();
      const { status, text: answer } = await cw.publish(body);
      slowest = Math.max(slowest, Date.now() - startedAt);
      if ([413, 422].includes(status) && NAMES_A_LIMIT.test(answer)) named++;
      await sleep(500);
    }
    return [
      exactly('refusals that name the limit', named, bodies.length),
      under('slowest refusal (ms)', slowest, QUICK_MS),
    ];
  };
};
