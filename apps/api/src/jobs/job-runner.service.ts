import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Queryable } from '#database';
import { describeError, Timers } from '#runtime';
import { Problem } from '../http/problem.js';
import { JobsRepository, type Progress } from './jobs.repository.js';
import type { JobKind } from './jobs.schemas.js';

const POLL_MS = 250;
const LARGEST_CHUNK = 500;

/** Takes up to `limit` items after `position`, which is null at first. `Work` and `Position` are stored as JSON. */
export type ChunkHandler<Work, Position> = (
  transaction: Queryable,
  work: Work,
  position: Position | null,
  limit: number,
  jobId: string,
) => Promise<Progress<Position>>;

/**
 * Runs bulk work on Cartwire's own data. Every API process works on every job, one short transaction at a time, so a
 * chunk takes effect exactly once. Work that waits for a shop must not keep a transaction open: see `SyncRunner`.
 */
@Injectable()
export class JobRunner implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly handlers = new Map<JobKind, ChunkHandler<unknown, unknown>>();
  private readonly timers = new Timers();

  constructor(private readonly jobs: JobsRepository) {}

  /** Call it from a constructor. */
  define<Work, Position>(kind: JobKind, handler: ChunkHandler<Work, Position>): void {
    this.handlers.set(kind, handler as ChunkHandler<unknown, unknown>);
  }

  onApplicationBootstrap(): void {
    this.timers.every('work on a job', POLL_MS, async () => {
      if (!(await this.jobs.hasDue())) return;
      while (!this.timers.stopped && (await this.runChunk()));
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.timers.stop();
  }

  private async runChunk(): Promise<boolean> {
    let taken: string | undefined;
    try {
      return await this.jobs.runDueChunk((transaction, { id, kind, work, position, per_second }) => {
        taken = id;
        return this.handlers.get(kind)!(
          transaction,
          work,
          position,
          Math.min(LARGEST_CHUNK, Math.ceil(per_second / 2)),
          id,
        );
      });
    } catch (error) {
      if (taken) await this.jobs.postpone(taken, error instanceof Problem ? describeError(error) : "See the API's log");
      throw error;
    }
  }
}
