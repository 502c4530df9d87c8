import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Database, Notifications, Settings } from '#database';
import { Batcher, describeError, log, Timers } from '#runtime';
import { DirectTasks } from '../backlog/direct-tasks.service.js';
import { removeUnusedBodies } from '../backlog/finishing.repository.js';
import { LogStatus } from '../backlog/log-status.service.js';
import { RowWriter } from '../backlog/row-writer.service.js';
import { surveyBacklog } from '../backlog/survey.repository.js';
import { OpenTasks } from '../tasks/open-tasks.service.js';
import { Dispatcher } from '../lanes/dispatcher.service.js';
import { Lanes } from '../lanes/lanes.service.js';
import { EarlierOwners } from '../ownership/earlier-owners.service.js';
import { Leases } from '../ownership/leases.service.js';
import { Ownership } from '../ownership/ownership.service.js';
import { Commands } from './commands.service.js';
import { Feeder } from './feeder.service.js';
import { Reviewer, type Survey } from './reviewer.service.js';

const TICK_MS = 100;
const SURVEY_MS = 1000;
const POLL_MS = 50;
const LATE_LEASES_MS = 2000;
const UNUSED_BODIES_MS = 10_000;

/**
 * Does an owner's work in Postgres in rounds, one at a time, so that no row is taken while a command changes it.
 * Finished rows are written beside the rounds. They count as taken until then, so no fetch has to wait for that.
 */
@Injectable()
export class Drainer implements OnModuleInit {
  private readonly rounds = new Batcher<(() => Promise<void>) | void>((callbacks) => this.round(callbacks));
  private readonly surveys = new Batcher(() => this.survey());
  /** The latest survey, until its rows are reviewed. */
  private unreviewed: Survey | undefined;
  private surveyedVersion = -1;
  private reviewedVersion = -1;
  // Each time that ends in `At` says when that part of the work is next due.
  private commandsAt = 0;
  private leasesAt = 0;
  /** After a take-over without Postgres, when the last owners' leases are sure to be there. Infinite until it is back. */
  private lateLeasesAt: number | undefined;
  private bodiesAt = 0;
  /** Whether finished rows could not be stored. The rounds then try again, and take nothing until that has worked. */
  private writeFailed = false;
  private readonly timers = new Timers();

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly ownership: Ownership,
    private readonly leases: Leases,
    private readonly earlierOwners: EarlierOwners,
    private readonly logStatus: LogStatus,
    private readonly direct: DirectTasks,
    private readonly rows: RowWriter,
    private readonly lanes: Lanes,
    private readonly dispatcher: Dispatcher,
    private readonly commands: Commands,
    private readonly reviewer: Reviewer,
    private readonly feeder: Feeder,
    tasks: OpenTasks,
    notifications: Notifications,
  ) {
    notifications.on('backlog', (endpointId) => {
      feeder.expect(endpointId, 0);
      this.wake();
    });
    notifications.on('commands', () => {
      this.commandsAt = 0;
      this.wake();
    });
    rows.onAdd(() => this.writeSoon());
    tasks.onClose(() => leases.hasRemovals && this.wake());
  }

  onModuleInit(): void {
    this.settings.onChange(() => this.surveySoon());
    this.timers.every('drain the backlog', TICK_MS, () => this.rounds.add());
    this.timers.every('survey the backlog', SURVEY_MS, () => this.surveys.add());
  }

  async stop(): Promise<void> {
    await this.timers.stop();
  }

  /** Whether Postgres can be believed about what may be sent. */
  get takesWork(): boolean {
    return this.isPostgresCurrent && this.lateLeasesAt === undefined;
  }

  /** Runs `callback` in the next round, while no row is taken and no command applied. Resolves before the round ends. */
  inNextRound(callback: () => Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => void this.rounds.add(() => callback().then(resolve)).catch(reject));
  }

  /** Resolves once all that is finished so far is written, and then `callback` has run. */
  flush(callback = () => Promise.resolve()): Promise<void> {
    return this.inNextRound(async () => {
      await this.storeDirectTasks();
      await this.rows.write();
      await this.leases.write();
      await callback();
    });
  }

  expectLateLeases(): void {
    this.lateLeasesAt = Infinity;
  }

  surveySoon(): void {
    this.commandsAt = 0;
    this.surveys
      .add()
      .catch((error: unknown) => log.debug({ error: describeError(error) }, 'a survey of the backlog failed'));
  }

  private get isPostgresCurrent(): boolean {
    return this.settings.reachable && this.logStatus.isCurrent;
  }

  private wake(): void {
    if (!this.settings.reachable) return;
    this.rounds
      .add()
      .catch((error: unknown) => log.debug({ error: describeError(error) }, 'a round of the backlog failed'));
  }

  private writeSoon(): void {
    this.rows.write().then(
      () => this.wake(),
      () => {
        this.writeFailed = true;
        this.logStatus.invalidate();
      },
    );
  }

  /** Finds the endpoints that have a backlog. It changes no row and may take a while, so it runs beside the rounds. */
  private async survey(): Promise<void> {
    const { version } = this.settings;
    const startedAt = performance.now();
    await this.logStatus.check().catch((error: unknown) => this.fail(error));
    if (!this.ownership.active) return;
    const backlogs = (await surveyBacklog(this.database)).filter(({ endpoint_id }) => this.ownership.owns(endpoint_id));
    for (const { endpoint_id, due_at } of backlogs) this.feeder.expect(endpoint_id, due_at ?? Infinity);
    this.unreviewed = { backlogs, startedAt };
    this.surveyedVersion = version;
    this.wake();
    if (Date.now() < this.bodiesAt) return;
    this.bodiesAt = Date.now() + UNUSED_BODIES_MS;
    await removeUnusedBodies(this.database);
  }

  private async round(callbacks: ((() => Promise<void>) | void)[]): Promise<void> {
    try {
      if (this.writeFailed) await this.rows.write();
      this.writeFailed = false;
      // A new owner resumes once it sees these leases, so the rows of direct tasks are stored first.
      if (this.leases.hasUnwrittenLeases) await this.storeDirectTasks();
      await this.leases.write();
      for (const callback of callbacks) if (callback) await callback();
      await this.storeDirectTasks();
      if (!this.isPostgresCurrent) return this.stopWaitingForBacklog();
      if (this.ownership.active) await this.drain();
    } catch (error) {
      this.fail(error);
    }
  }

  private async storeDirectTasks(): Promise<void> {
    if (!this.ownership.undisputed || this.leases.hasUnwrittenLeases) this.direct.markForStoring();
    if (this.direct.anyMarked) await this.rows.write(() => this.direct.storeMarked());
  }

  private async drain(): Promise<void> {
    if (this.lateLeasesAt !== undefined) {
      this.lateLeasesAt = Math.min(this.lateLeasesAt, Date.now() + LATE_LEASES_MS);
      if (Date.now() < this.lateLeasesAt) return this.stopWaitingForBacklog();
      await this.readLeases();
      this.lateLeasesAt = undefined;
    }
    if (this.earlierOwners.haveRequests && Date.now() >= this.leasesAt) await this.readLeases();
    if (Date.now() >= this.commandsAt) await this.pollCommands();
    if (this.unreviewed) await this.review(this.unreviewed);
    const review = { version: this.reviewedVersion, complete: !this.unreviewed };
    if (await this.feeder.feed(review)) this.wake();
  }

  private async readLeases(): Promise<void> {
    if (await this.earlierOwners.readLeases()) this.lanes.pump();
    this.leasesAt = Date.now() + POLL_MS;
  }

  /** A write can wait long for the disk, so a round waits for one only if there are commands. */
  private async pollCommands(): Promise<void> {
    this.commandsAt = Date.now() + SURVEY_MS;
    const open = await this.commands.sweep();
    if (open.length > 0) await this.rows.write(() => this.applyCommands(open));
  }

  private async applyCommands(open: readonly string[]): Promise<void> {
    const endpointIds = await this.commands.applySome(open);
    for (const endpointId of endpointIds) this.feeder.expect(endpointId, 0);
    this.commandsAt = Math.min(this.commandsAt, endpointIds.length > 0 ? 0 : Date.now() + POLL_MS);
    if (endpointIds.length === 0) return;
    // An erased body must not outlast its last row.
    this.bodiesAt = 0;
    this.wake();
  }

  private async review(survey: Survey): Promise<void> {
    const version = this.surveyedVersion;
    const more = await this.reviewer.reviewSome(survey);
    if (this.rows.hasUnwrittenRows) await this.rows.write();
    this.reviewedVersion = version;
    if (more) this.wake();
    else if (this.unreviewed === survey) this.unreviewed = undefined;
  }

  /** New tasks do not wait for a backlog that cannot be read. */
  private stopWaitingForBacklog(): void {
    for (const lane of this.dispatcher.resuming) this.dispatcher.finishResuming(lane);
  }

  private fail(error: unknown): never {
    this.logStatus.invalidate();
    this.stopWaitingForBacklog();
    throw error;
  }
}
