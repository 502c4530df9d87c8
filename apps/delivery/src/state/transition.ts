import {
  DAY_MS,
  endSequence,
  isOpen,
  LIMITS,
  nextRun,
  sequenceAfter,
  startsRun,
  type Attempt,
  type EndReason,
  type HoldReason,
} from '#contracts';
import type { Answer, DeliverySettings, DeliveryState, Input, Transition } from './delivery-state.js';
import { faultWaitMs, retryTime } from './rules.js';

type InputOf<Type> = Extract<Input, { type: Type }>;

/** Every change of a delivery's state. It reads no clock and writes nothing: the endpoint's owner does as it says. */
export function transition(state: DeliveryState, input: Input, settings: DeliverySettings): Transition {
  if (input.type === 'command') return onCommand(state, input, settings);
  if (state.name === 'ended') return { state };
  if (state.name === 'withdrawn') return onWithdrawn(state, input);
  switch (input.type) {
    case 'request_started':
      return { state: { ...state, name: 'sending' } };
    case 'request_dropped':
      return { state: { ...state, name: 'waiting' } };
    case 'answered':
      return onAnswer(state, input, settings);
    case 'batch_too_large': {
      const sequence = state.sequence + 1;
      const step = { sequence, status: 'retrying', at: input.startedAt, attempt: input.attempt } as const;
      return { state: { ...state, name: 'waiting', sequence }, step };
    }
    case 'own_fault':
      return onOwnFault(state, input);
    case 'stopped':
      if (settings.endpoint?.deleted_at) return cancel(state, 'endpoint_deleted', input.at);
      if (!state.waitsInBacklog) return hold(state, input.reason, input.at);
      return { state: settings.storePaused ? { ...state, name: 'store_paused', dueAt: undefined } : state };
    case 'superseded':
      return { state: { ...state, name: state.name === 'sending' ? 'withdrawn' : 'ended' } };
    case 'log_read':
      return onLogRead(state, input.sequence, settings);
    case 'settings_changed':
      return onSettings(state, input.at, settings);
    case 'filtered_out':
      return cancel(state, 'filtered', input.at);
    case 'expired':
      return { ...fail(state, 'expired', input.at), publish: 'dlq' };
  }
}

function onAnswer(state: DeliveryState, answer: Answer & { at: number }, settings: DeliverySettings): Transition {
  const { responseClass, startedAt, attempt } = answer;
  if (responseClass === 'delivered') return deliver(state, answer);
  const endpoint = settings.endpoint!;
  if (responseClass === 'gone' && !state.test) return hold(state, 'disabled', startedAt, { attempt });

  const failures = state.failures + 1;
  const refused = responseClass !== 'retryable' && (state.test || endpoint.retry_on !== 'any');
  const dueAt =
    refused || state.test ? undefined : retryTime(endpoint, failures, answer.retryAfter, answer.at, answer.chance);
  if (dueAt === undefined) {
    const failed = fail({ ...state, failures }, refused ? 'refused' : 'exhausted', startedAt, attempt);
    return { state: afterFailure(failed.state, settings), step: failed.step, publish: 'dlq' };
  }
  const sequence = state.sequence + 1;
  return {
    state: { ...state, name: 'waiting', sequence, failures, dueAt, fault: undefined },
    step: { sequence, status: 'retrying', at: startedAt, attempt, next_attempt_at: dueAt },
    // A row waits for its retry in the backlog, so that the later events of its entity stay behind it.
    publish: state.waitsInBacklog ? undefined : 'retry',
  };
}

/** The log learns what the receiver said to a request that was open, and nothing follows from it. */
function onWithdrawn(state: DeliveryState, input: Input): Transition {
  if (input.type === 'superseded' || input.type === 'log_read') return { state };
  const ended = { ...state, name: 'ended' } as const;
  if (input.type !== 'answered' && input.type !== 'batch_too_large') return { state: ended };
  if (input.type === 'answered' && input.responseClass === 'delivered') return deliver(state, input);
  const { startedAt: at, attempt } = input;
  return { state: ended, step: { sequence: state.sequence + 1, status: 'retrying', at, attempt } };
}

/** A fault of ours spends no attempt. A fault that persists is logged once, however often it is met. */
function onOwnFault(state: DeliveryState, { reason, error, at }: InputOf<'own_fault'>): Transition {
  const dueAt = at + faultWaitMs(reason, at - state.acceptedAt);
  if (state.waitsInBacklog && state.fault === reason) return { state: { ...state, name: 'waiting', dueAt } };
  const held = hold(state, reason, at, { error });
  return { ...held, state: { ...held.state, dueAt, fault: reason } };
}

function onCommand(state: DeliveryState, command: InputOf<'command'>, settings: DeliverySettings): Transition {
  const { action, seen, at } = command;
  const sequence = sequenceAfter(action, seen);
  // Work that has moved since it was seen was not lost.
  if (action === 'recovered' ? state.sequence !== seen : state.sequence >= sequence) return { state };
  if (!startsRun(action)) {
    const cancelled = cancel({ ...state, sequence }, action, at);
    const requestOpen = state.name === 'sending' || state.name === 'withdrawn';
    return requestOpen ? { ...cancelled, state: { ...cancelled.state, name: 'withdrawn' } } : cancelled;
  }
  const tooOld = action === 'recovered' && at - state.acceptedAt > LIMITS.heldDays * DAY_MS;
  const newRun = { ...state, sequence, dueAt: undefined, fault: undefined };
  if (settings.endpoint?.deleted_at) return cancel(newRun, 'endpoint_deleted', at);
  if (!command.eventAvailable || tooOld) return fail(newRun, 'expired', at);
  // A row keeps its place in the backlog, which is right only under the ordering that it got there with.
  const ordered = state.waitsInBacklog ? state.ordered : settings.endpoint?.ordering === 'entity';
  const failures = action === 'replay' ? 0 : state.failures;
  return {
    state: { ...newRun, name: ordered ? 'behind' : 'waiting', failures, ordered, test: false, waitsInBacklog: true },
    step: { sequence, status: 'held', reason: action, at },
  };
}

/** A copy can be older than the log: it waited in Kafka, was read twice, or came back with a restored database. */
function onLogRead(state: DeliveryState, sequence: number, settings: DeliverySettings): Transition {
  if (sequence <= state.sequence) return { state };
  const caughtUp = { ...state, sequence };
  const laterRun = sequence >= nextRun(state.sequence);
  // A later run has its row in the backlog, and a delivery has only one row.
  if (isOpen(sequence) && laterRun)
    return state.waitsInBacklog ? { state: { ...caughtUp, name: 'waiting', failures: 0 } } : end(state);
  if (isOpen(sequence)) return { state: caughtUp };
  return sequence === endSequence(sequence, 'failed') ? { state: afterFailure(caughtUp, settings) } : end(caughtUp);
}

function onSettings(state: DeliveryState, at: number, settings: DeliverySettings): Transition {
  const { endpoint, storePaused } = settings;
  if (!endpoint || state.name === 'sending') return { state };
  if (endpoint.deleted_at) return cancel(state, 'endpoint_deleted', at);
  if (state.name === 'dead_letter') return { state: afterFailure(state, settings) };
  if (state.name === 'behind' && endpoint.ordering === 'none')
    return { state: { ...state, name: 'waiting', ordered: false } };
  if (state.name === 'store_paused' && !storePaused) return { state: { ...state, name: 'waiting' } };
  return { state: state.fault ? { ...state, dueAt: undefined, fault: undefined } : state };
}

function afterFailure(state: DeliveryState, { endpoint }: DeliverySettings): DeliveryState {
  const blocks = state.ordered && endpoint?.ordering === 'entity' && endpoint.ordering_on_failure === 'wait';
  return { ...state, name: blocks ? 'dead_letter' : 'ended', dueAt: undefined, fault: undefined };
}

const end = (state: DeliveryState): Transition => ({ state: { ...state, name: 'ended' } });

function hold(
  state: DeliveryState,
  reason: HoldReason,
  at: number,
  more?: { attempt: Attempt } | { error: string },
): Transition {
  const sequence = state.sequence + 1;
  return {
    state: { ...state, name: 'waiting', sequence, dueAt: undefined, fault: undefined },
    step: { sequence, status: 'held', reason, at, ...more },
    publish: state.waitsInBacklog ? undefined : 'held',
  };
}

function deliver(state: DeliveryState, { startedAt: at, attempt }: Answer): Transition {
  const sequence = endSequence(state.sequence, 'delivered');
  return { state: { ...state, name: 'ended', sequence }, step: { sequence, status: 'delivered', at, attempt } };
}

function fail(state: DeliveryState, reason: EndReason, at: number, attempt?: Attempt): Transition {
  const sequence = endSequence(state.sequence, 'failed');
  return { state: { ...state, name: 'ended', sequence }, step: { sequence, status: 'failed', reason, at, attempt } };
}

function cancel(state: DeliveryState, reason: EndReason, at: number): Transition {
  const sequence = endSequence(state.sequence, 'cancelled');
  return { state: { ...state, name: 'ended', sequence }, step: { sequence, status: 'cancelled', reason, at } };
}
