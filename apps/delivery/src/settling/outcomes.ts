import { byAge, type Task } from '../tasks/task.js';
import type { StepFields, Transition } from '../state/delivery-state.js';

const SLICE_BYTES = 512 << 10;
const STEP_BYTES = 500;

/** A task's last transition in this process, which is yet to be written. */
export interface Outcome extends Transition {
  task: Task;
  step: StepFields;
}

export const attemptBytesOf = ({ step: { attempt } }: Outcome): number =>
  attempt ? attempt.url.length + (attempt.request_body?.length ?? 0) : 0;

export const writtenBytesOf = (outcome: Outcome): number =>
  attemptBytesOf(outcome) + (outcome.publish ? outcome.task.event.body.length : 0);

/** The deliveries of one event share its body in a record, if they are written together. */
export const byEvent = (outcomes: Outcome[]): Outcome[] => outcomes.sort((a, b) => byAge(a.task, b.task));

/** Divides outcomes into writes that are small enough to let other work pass between them. */
export function* slicesOf(outcomes: readonly Outcome[], mostOutcomes = Infinity): Iterable<Outcome[]> {
  let slice: Outcome[] = [];
  let bytes = 0;
  for (const outcome of outcomes) {
    const sharesBody = outcome.publish !== 'dlq' && slice.at(-1)?.task.event.id === outcome.task.event.id;
    bytes += STEP_BYTES + (sharesBody ? attemptBytesOf(outcome) : writtenBytesOf(outcome));
    if ((bytes > SLICE_BYTES && slice.length > 0) || slice.length === mostOutcomes) {
      yield slice;
      slice = [];
      bytes = STEP_BYTES + writtenBytesOf(outcome);
    }
    slice.push(outcome);
  }
  yield slice;
}
