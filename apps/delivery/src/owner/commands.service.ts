import { Injectable } from '@nestjs/common';
import { Database, Settings } from '#database';
import {
  commandedEndpoints,
  readCommands,
  storeCommands,
  sweepCommands,
  type AppliedCommand,
  type Command,
} from '../backlog/commands.repository.js';
import { DirectTasks } from '../backlog/direct-tasks.service.js';
import type { Task } from '../tasks/task.js';
import { OpenTasks } from '../tasks/open-tasks.service.js';
import { Lanes } from '../lanes/lanes.service.js';
import { EarlierOwners } from '../ownership/earlier-owners.service.js';
import { Leases } from '../ownership/leases.service.js';
import { Ownership } from '../ownership/ownership.service.js';
import { Settler } from '../settling/settler.service.js';
import type { DeliveryState } from '../state/delivery-state.js';
import { transition } from '../state/transition.js';

/**
 * While rounds keep finding commands, those of bulk jobs are swept only this often. A step takes about as long to reach
 * the log, so an earlier sweep would delete little. A single request waits for its command to go, so those always are.
 */
const BUSY_SWEEP_MS = 300;

const idOf = (endpointId: string, event: { id: string; accepted_at: number }) =>
  `${endpointId}${event.id}${event.accepted_at}`;

/** Applies replays, discards, erasures, recoveries and backfills to the deliveries of the endpoints that this process owns. */
@Injectable()
export class Commands {
  private jobsSweptAt = 0;
  /** Whether the last round found commands to apply. */
  private isBusy = false;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly ownership: Ownership,
    private readonly leases: Leases,
    private readonly earlierOwners: EarlierOwners,
    private readonly tasks: OpenTasks,
    private readonly direct: DirectTasks,
    private readonly lanes: Lanes,
    private readonly settler: Settler,
  ) {}

  /** Deletes the commands that are seen through, and gives this process's endpoints that had any before that. */
  async sweep(): Promise<string[]> {
    const withJobs = !this.isBusy || performance.now() - this.jobsSweptAt >= BUSY_SWEEP_MS;
    this.isBusy = false;
    const endpointIds = await commandedEndpoints(this.database);
    if (endpointIds.length > 0) await sweepCommands(this.database, { withJobs });
    if (withJobs) this.jobsSweptAt = performance.now();
    return endpointIds.filter((endpointId) => this.ownership.owns(endpointId));
  }

  /** Applies some of these endpoints' commands, and gives the endpoint of each. No row may be written meanwhile. */
  async applySome(endpointIds: readonly string[]): Promise<string[]> {
    const owned = endpointIds.filter((endpointId) => this.ownership.owns(endpointId));
    const commanded = new Set(owned);
    this.direct.markForStoring(({ endpointId }) => commanded.has(endpointId));
    await this.direct.storeMarked();
    const askedAt = performance.now();
    const commands = await readCommands(
      this.database,
      owned,
      owned.filter((endpointId) => this.earlierOwners.haveUnleasedOrdered(endpointId)),
    );
    if (this.earlierOwners.hasLeaseLapsedSince(askedAt)) return [];
    // The settings say which retries a command may have withdrawn, and must do so before it counts as applied.
    if (commands.length === 0 || !(await this.settings.confirm())) return [];

    const open = this.openTasksOf(commanded);
    const tasksOf = ({ endpoint_id, event }: Command) => (event && open.get(idOf(endpoint_id, event))) ?? [];
    const applied = commands.map((command) => this.decide(command, tasksOf(command)));
    const superseded = applied.flatMap(({ command, step }) => (step && !command.step ? tasksOf(command) : []));
    await this.withdraw(superseded.filter(({ settled }) => !settled));
    await this.database.transaction(async (transaction) => {
      await storeCommands(transaction, applied, this.tasks.places);
      // A backfill reads the leases again, to put its events ahead of the rows that are not in flight.
      if (commands.some(({ action }) => action === 'backfill') && this.earlierOwners.hasLeaseLapsedSince(askedAt))
        throw new Error("another process's lease ran out while a backfill was stored");
    });
    for (const { command, step } of applied) if (step) this.settler.emit(command.event!, command.endpoint_id, step);
    this.isBusy = true;
    return commands.map(({ endpoint_id }) => endpoint_id);
  }

  private openTasksOf(endpointIds: ReadonlySet<string>): Map<string, Task[]> {
    const open = new Map<string, Task[]>();
    for (const task of this.tasks.all) {
      if (!endpointIds.has(task.endpointId)) continue;
      const id = idOf(task.endpointId, task.event);
      open.set(id, [...(open.get(id) ?? []), task]);
    }
    return open;
  }

  private decide(command: Command, tasks: readonly Task[]): AppliedCommand {
    const { action, seen, event, row, leased } = command;
    const inQueue = row !== null || leased || tasks.length > 0 || this.earlierOwners.haveUnleased(command.endpoint_id);
    if (!event || (action === 'recovered' && inQueue && !command.step))
      return { command, step: undefined, row: undefined };
    if (command.step) return { command, step: command.step, row: undefined };

    const requestOpen = leased || tasks.some(({ state }) => state.name === 'sending' || state.name === 'withdrawn');
    const before: DeliveryState = {
      name: requestOpen ? 'sending' : (row?.name ?? 'waiting'),
      sequence: Math.max(command.sequence, ...tasks.map(({ state }) => state.sequence)),
      failures: command.failures,
      ordered: row?.ordered ?? false,
      test: false,
      waitsInBacklog: row !== null,
      acceptedAt: event.accepted_at,
    };
    const settings = this.settler.settingsFor(command.endpoint_id, event);
    const at = Date.now();
    const { state, step } = transition(
      before,
      { type: 'command', action, seen, eventAvailable: command.event_available, at },
      settings,
    );
    if (step) return { command, step, row: state.waitsInBacklog ? state : undefined };
    if (!row || requestOpen) return { command, step, row: undefined };
    // A copy can reach the backlog after its delivery has ended. An erasure asks again for just that case.
    const copy = transition(
      { ...before, sequence: row.sequence },
      { type: 'log_read', sequence: before.sequence, at },
      settings,
    );
    return { command, step, row: copy.state.name === 'ended' ? copy.state : undefined };
  }

  /** Takes waiting tasks out of their lanes. Those in flight are leased, so that no new run starts beside them. */
  private async withdraw(tasks: readonly Task[]): Promise<void> {
    const lanes = new Set(tasks.map(({ endpointId }) => this.lanes.of(endpointId)));
    for (const task of tasks) {
      this.settler.advance(task, { type: 'superseded', at: Date.now() });
      if (task.state.name === 'withdrawn') continue;
      // The command itself changes the row.
      task.settled = true;
      this.tasks.close(task);
    }
    for (const lane of lanes) lane?.recheck();
    await this.leases.acquire(
      tasks.filter(({ settled }) => !settled),
      new Set(),
    );
  }
}
