import fc from 'fast-check';
import { endSequence, isOpen } from '#contracts';
import { transition } from './transition.js';

const SCHEDULE = [1, 1];
const attempt = { url: 'https://receiver.test', status_code: null, latency_ms: 1 };

/**
 * One endpoint, with the places that its deliveries can be in. It stores and queues as an owner does, and leaves
 * every decision to the transitions. A copy is a row of the backlog or a record in Kafka.
 */
class World {
  now = 0;
  endpoint = {
    retry_on: 'retryable',
    retry_schedule_seconds: SCHEDULE,
    ordering: 'entity',
    ordering_on_failure: 'wait',
    deleted_at: null,
  };
  storePaused = false;
  deliveries = [];
  /** In the order of the backlog. */
  copies = [];
  requests = [];

  apply(state, input) {
    return transition(state, { ...input, at: ++this.now }, { endpoint: this.endpoint, storePaused: this.storePaused });
  }

  log(delivery, step) {
    if (!step) return;
    if (step.sequence > delivery.sequence) Object.assign(delivery, { sequence: step.sequence, status: step.status });
    if (step.status === 'failed' && step.reason === 'exhausted')
      expect(delivery.failuresInRun).toBeGreaterThan(SCHEDULE.length);
  }

  /** Gives a copy an input, and puts it where the transition says. */
  settle(copy, input) {
    const { state, step, publish } = this.apply(copy.state, input);
    if (step && !step.attempt) expect(state.failures).toBe(copy.state.failures);
    if (step) expect(step.sequence).toBeGreaterThan(copy.state.sequence);
    // Work that came in a record and is not done must be written somewhere.
    if (step && state.name === 'waiting' && !state.waitsInBacklog && input.type !== 'batch_too_large')
      expect(publish).toBeDefined();
    this.log(copy.delivery, step);
    copy.state = state;
    if (publish === 'held')
      copy.state = this.rowOf(copy.delivery) ? { ...state, name: 'ended' } : { ...state, waitsInBacklog: true };
    this.tidy();
  }

  rowOf(delivery) {
    return this.copies.find((copy) => copy.delivery === delivery && copy.state.waitsInBacklog);
  }

  /** Removes what has ended, and lets the first ordered row of each entity go. */
  tidy() {
    this.copies = this.copies.filter(({ state }) => state.name !== 'ended');
    const seen = new Set();
    for (const copy of this.copies.filter(({ state }) => state.ordered)) {
      if (!seen.has(copy.delivery.entity) && copy.state.name === 'behind')
        copy.state = { ...copy.state, name: 'waiting' };
      seen.add(copy.delivery.entity);
    }
  }

  publish(entity) {
    const ordered = this.endpoint.ordering === 'entity';
    const delivery = { entity, sequence: 0, status: 'pending', received: 0, runs: 1, failuresInRun: 0 };
    this.deliveries.push(delivery);
    const state = {
      name: ordered ? 'behind' : 'waiting',
      sequence: 0,
      failures: 0,
      ordered,
      test: false,
      waitsInBacklog: ordered,
      acceptedAt: this.now,
    };
    this.copies.push({ delivery, state });
    this.tidy();
  }

  get sendable() {
    return this.copies.filter(
      ({ state, delivery }) => state.name === 'waiting' && !this.requests.some((open) => open.delivery === delivery),
    );
  }

  send(copy) {
    const { delivery } = copy;
    this.settle(copy, { type: 'log_read', sequence: delivery.sequence });
    if (copy.state.name !== 'waiting') return;
    if (this.storePaused || this.endpoint.deleted_at) return this.settle(copy, { type: 'stopped', reason: 'paused' });
    expect(isOpen(delivery.sequence)).toBe(true);
    if (copy.state.ordered) {
      expect(this.requests.filter((open) => open.ordered && open.delivery.entity === delivery.entity)).toEqual([]);
      const ahead = this.copies.slice(0, this.copies.indexOf(copy));
      expect(ahead.filter((other) => other.state.ordered && other.delivery.entity === delivery.entity)).toEqual([]);
    }
    this.settle(copy, { type: 'request_started' });
    this.requests.push({ delivery, copy, ordered: copy.state.ordered, run: delivery.runs });
  }

  answer(request, outcome) {
    const { copy, delivery } = request;
    this.requests.splice(this.requests.indexOf(request), 1);
    if (outcome === 'own_fault') return this.settle(copy, { type: 'own_fault', reason: 'no_socket', error: 'EMFILE' });
    if (outcome === 'too_large') return this.settle(copy, { type: 'batch_too_large', startedAt: this.now, attempt });
    if (outcome === 'delivered') delivery.received++;
    else if (outcome !== 'gone' && request.run === delivery.runs) delivery.failuresInRun++;
    this.settle(copy, { type: 'answered', responseClass: outcome, startedAt: this.now, attempt, chance: 0.5 });
  }

  command(delivery, action, seen = delivery.sequence) {
    const row = this.rowOf(delivery);
    const request = this.requests.find((open) => open.delivery === delivery);
    const before = {
      ...(row?.state ?? {
        failures: delivery.failuresInRun,
        ordered: false,
        test: false,
        waitsInBacklog: false,
        acceptedAt: this.now,
      }),
      name: request ? 'sending' : (row?.state.name ?? 'waiting'),
      sequence: delivery.sequence,
    };
    const { state, step } = this.apply(before, { type: 'command', action, seen, eventAvailable: true });
    if (!step) return;
    this.log(delivery, step);
    // Asking again changes nothing.
    expect(this.apply(state, { type: 'command', action, seen, eventAvailable: true }).step).toBeUndefined();
    if (step.status === 'held') {
      delivery.runs++;
      if (action === 'replay') delivery.failuresInRun = 0;
    }
    if (request) request.copy = { delivery, state: this.apply(request.copy.state, { type: 'superseded' }).state };
    this.copies = this.copies.filter(
      (copy) => copy.delivery !== delivery || copy === row || copy.state.name !== 'sending',
    );
    if (row) row.state = state;
    else if (state.waitsInBacklog) this.copies.push({ delivery, state });
    this.tidy();
  }

  /** An owner brings settings to the rows that no request is open for. */
  review() {
    for (const copy of this.copies)
      if (copy.state.waitsInBacklog && !this.requests.some((open) => open.delivery === copy.delivery))
        this.settle(copy, { type: 'settings_changed' });
  }

  handOver() {
    for (const copy of this.sendable) this.settle(copy, { type: 'stopped', reason: 'handover' });
  }

  /** Kafka loses every record that is not in a process. */
  loseRecords() {
    this.copies = this.copies.filter(({ state }) => state.waitsInBacklog || state.name === 'sending');
  }

  recover() {
    for (const delivery of this.deliveries) {
      const queued =
        this.copies.some((copy) => copy.delivery === delivery) ||
        this.requests.some((open) => open.delivery === delivery);
      if (isOpen(delivery.sequence) && !queued) this.command(delivery, 'recovered');
    }
  }
}

const pick = (list, index) => list[index % list.length];
const move = (name, weight, fields = {}) => ({
  weight,
  arbitrary: fc.record({ name: fc.constant(name), index: fc.nat(), ...fields }),
});
const moves = fc.array(
  fc.oneof(
    move('publish', 5),
    move('send', 10),
    move('answer', 8, {
      outcome: fc.constantFrom('delivered', 'retryable', 'retryable', 'refused', 'gone', 'own_fault', 'too_large'),
    }),
    move('replay', 3),
    move('cancel', 2, { action: fc.constantFrom('discarded', 'erased') }),
    move('edit', 2, {
      edit: fc.constantFrom(
        { ordering: 'none' },
        { ordering: 'entity' },
        { ordering_on_failure: 'continue' },
        { ordering_on_failure: 'wait' },
        { retry_on: 'any' },
      ),
    }),
    move('pause', 1),
    move('review', 2),
    move('handOver', 1),
    move('loseRecords', 1),
    move('recover', 1),
  ),
  { minLength: 30, maxLength: 150 },
);

function play(world, { name, index, outcome, action, edit }) {
  const delivery = pick(world.deliveries, index);
  const copy = pick(world.sendable, index);
  const request = pick(world.requests, index);
  if (name === 'publish') world.publish(index % 2);
  if (name === 'send' && copy) world.send(copy);
  if (name === 'answer' && request) world.answer(request, outcome);
  if (name === 'replay' && delivery && !['pending', 'held'].includes(delivery.status))
    world.command(delivery, 'replay');
  if (name === 'cancel' && delivery) world.command(delivery, action);
  if (name === 'edit') world.endpoint = { ...world.endpoint, ...edit };
  if (name === 'pause') world.storePaused = !world.storePaused;
  if (['review', 'handOver', 'loseRecords', 'recover'].includes(name)) world[name]();
}

function runToTheEnd(world) {
  world.storePaused = false;
  for (let rounds = 0; rounds < 200; rounds++) {
    for (const request of [...world.requests]) world.answer(request, 'delivered');
    world.review();
    world.recover();
    if (world.sendable.length === 0) return;
    for (const copy of world.sendable) if (world.sendable.includes(copy)) world.send(copy);
  }
}

test('whatever happens, each delivery ends, no run is received twice, and an entity has one request open', () => {
  fc.assert(
    fc.property(moves, fc.boolean(), (script, deleted) => {
      const world = new World();
      for (const one of script) play(world, one);
      if (deleted) world.endpoint = { ...world.endpoint, deleted_at: new Date() };
      runToTheEnd(world);

      // Only a dead letter keeps work waiting, and only for as long as the endpoint asks for that.
      const { ordering, ordering_on_failure } = world.endpoint;
      const blocking = !deleted && ordering === 'entity' && ordering_on_failure === 'wait';
      const stuck = new Set(
        world.copies
          .filter(({ state }) => blocking && state.name === 'dead_letter')
          .map(({ delivery }) => delivery.entity),
      );
      expect(world.copies.filter(({ delivery }) => !stuck.has(delivery.entity))).toEqual([]);

      world.endpoint = { ...world.endpoint, ordering_on_failure: 'continue' };
      runToTheEnd(world);
      expect(world.copies).toEqual([]);
      for (const { sequence, status, received, runs } of world.deliveries) {
        expect(sequence).toBe(endSequence(sequence, status));
        expect(received).toBeLessThanOrEqual(runs);
        if (status === 'delivered') expect(received).toBeGreaterThan(0);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
