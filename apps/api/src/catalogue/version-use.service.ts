import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { domainTopicOf, type CatalogueEntry, type Topic } from '#contracts';
import type { Queryable } from '#database';
import { readGroupOffsets, type GroupName } from '#kafka';
import { CONFIG, within, type Config } from '#runtime';
import { conflict, Problem } from '../http/problem.js';
import { LogReader } from '../storage/log-reader.service.js';
import { endpointsPinning, hasEventsIn } from './catalogue.repository.js';

const CATCH_UP_MS = 20_000;
const POLL_MS = 250;

const inUse = ({ type, schema_version }: CatalogueEntry, why: string) =>
  conflict(`Version ${schema_version} of ${type} is in use: ${why}`);

/** Without its version, an event could not be converted, and would reach receivers that expect an older shape. */
@Injectable()
export class VersionUse {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly log: LogReader,
  ) {}

  async refusePinned(transaction: Queryable, entry: CatalogueEntry): Promise<void> {
    const ids = await endpointsPinning(transaction, entry);
    if (ids.length > 0) throw inUse(entry, `it is pinned by ${ids.join(', ')}`);
  }

  async refusePublished(entry: CatalogueEntry): Promise<void> {
    if (!(await hasEventsIn(this.log, entry))) {
      await this.logCaughtUp(entry.type);
      if (!(await hasEventsIn(this.log, entry))) return;
    }
    throw inUse(entry, 'the log has events in it, which may still be sent or replayed');
  }

  /** Resolves once the log has the events of a type that have been accepted by now. */
  private async logCaughtUp(type: string): Promise<void> {
    const deadline = Date.now() + CATCH_UP_MS;
    const passing = this.passed('fanout', domainTopicOf(type), deadline).then(() =>
      this.passed('audit', 'attempts', deadline),
    );
    await within(CATCH_UP_MS, passing).catch(() => {
      throw new Problem(503, 'unavailable', 'The log is behind, so it cannot tell whether the version is in use.');
    });
  }

  private async passed(group: GroupName, topic: Topic, deadline: number): Promise<void> {
    const read = async () => (await readGroupOffsets(this.config, group, topic)) ?? [];
    let offsets = await read();
    const ends = new Map(offsets.map(({ partition, high }) => [partition, high]));
    while (offsets.some(({ partition, committed, low }) => Math.max(committed, low) < (ends.get(partition) ?? 0))) {
      if (Date.now() > deadline) throw new Error(`${group} is behind`);
      await sleep(POLL_MS);
      offsets = await read();
    }
  }
}
