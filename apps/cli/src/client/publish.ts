import { createReadStream } from 'node:fs';
import type { ApiError } from '#client';
import { LIMITS } from '#contracts';
import { SetupError } from '../setup.js';
import { isForUser, type Api } from './api.js';
import { connectIngest, type IngestOptions } from './connection.js';
import { EventSplitter, type WrittenEvent } from './event-splitter.js';
import { decoderFor } from './input.js';
import { counted, printable, print, Progress, remark } from './output.js';

/** With the start of an event that the chunk before it left, a chunk still fits into one request. */
const CHUNK_BYTES = 4 * LIMITS.eventBytes;

/** The input in UTF-8. What is UTF-8 already passes unchecked, so that the splitter can name the line of a bad byte. */
async function* chunksOf(file: string | undefined): AsyncGenerator<Buffer> {
  const input = file === undefined ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES });
  let decoder;
  try {
    for await (const chunk of input as AsyncIterable<Buffer>) {
      decoder ??= decoderFor(chunk);
      yield decoder.encoding === 'utf-8' ? chunk : Buffer.from(decoder.decode(chunk, { stream: true }));
    }
  } catch (error) {
    throw new SetupError(`Cannot read ${file ?? 'standard input'}: ${(error as Error).message}`);
  }
}

async function* batchesOf(file: string | undefined): AsyncGenerator<WrittenEvent[]> {
  const splitter = new EventSplitter();
  for await (const chunk of chunksOf(file)) {
    const events = splitter.push(chunk);
    while (events.length > 0) yield events.splice(0, LIMITS.eventsPerRequest);
  }
  splitter.end();
}

async function post(ingest: Api, batch: WrittenEvent[]): Promise<string[]> {
  const body = `[${batch.map(({ text }) => text).join()}]`;
  const answer = await ingest.publish(body).catch((error: ApiError) => {
    // Ingest names an event by its place in the request, which means nothing to the file's author.
    const place = /(?: at )?\[(\d+)\]\.?/.exec(error.message);
    const event = place && batch[Number(place[1])];
    throw event ? new SetupError(`Line ${event.line}: ${error.message.replace(place[0], '')}`) : error;
  });
  return answer.ids;
}

export async function publish(given: string | undefined, options: IngestOptions): Promise<void> {
  const file = given === '-' ? undefined : given;
  const ingest = await connectIngest(options);
  if (file === undefined && process.stdin.isTTY) remark('Reading events from the terminal. Ctrl-D ends them.');
  const progress = new Progress();
  let count = 0;
  let last = { line: 0, id: '' };
  try {
    for await (const batch of batchesOf(file)) {
      const accepted = (await post(ingest, batch)).map((id, index) => ({ line: batch[index]!.line, id }));
      count += accepted.length;
      last = accepted.at(-1)!;
      progress.clear();
      if (options.json) for (const event of accepted) print(JSON.stringify(event));
      progress.show(`${counted(count, 'event')} published`);
    }
  } catch (error) {
    if (!isForUser(error)) throw error;
    const state =
      count > 0 ? `${counted(count, 'event')} accepted, the last from line ${last.line}` : 'No event accepted';
    throw new SetupError(`${printable(error.message)}\n${state}.`);
  } finally {
    progress.clear();
  }
  if (count === 0) throw new SetupError(`There is no event in ${file ?? 'standard input'}.`);
  if (!options.json) print(count === 1 ? `Published ${last.id}` : `Published ${counted(count, 'event')}.`);
}
