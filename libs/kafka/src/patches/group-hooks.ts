// kafkajs tells of a join, a fetch or a reset only once it is over. These hooks let a consumer act before and after each.
import type { PartitionAssigner } from 'kafkajs';
import type { FetchedBatch, Group } from './internals.js';
import { internal } from './modules.js';

export interface GroupHooks {
  /** Work has to be handed over before a join, and kafkajs also rejoins silently from inside a fetch. */
  aroundJoin(group: Group, join: () => Promise<void>): Promise<void>;
  /** Fetches are paced, cut short for a rebalance, and checked against the version of their log. */
  aroundFetch(group: Group, broker: string, fetch: () => Promise<FetchedBatch[]>): Promise<FetchedBatch[]>;
  /** kafkajs resets an offset that is out of range, which would hide that a log has lost records. */
  aroundReset(reset: () => Promise<void>): Promise<void>;
}

/** The first assigner is the one object of ours that the group holds, so it carries the hooks. */
export const withHooks =
  (assigner: PartitionAssigner, hooks: GroupHooks): PartitionAssigner =>
  (options) => ({ ...assigner(options), hooks });

const hooksOf = ({ assigners }: Group) => (assigners[0] as { hooks?: GroupHooks } | undefined)?.hooks;

const group = internal<{ prototype: Group }>('consumer/consumerGroup').prototype;
const joinAndSync = Reflect.get(group, 'joinAndSync');
group.joinAndSync = function () {
  const join = () => joinAndSync.call(this);
  return hooksOf(this)?.aroundJoin(this, join) ?? join();
};

const fetchFrom = Reflect.get(group, 'fetch');
group.fetch = function (broker) {
  const fetch = () => fetchFrom.call(this, broker);
  return hooksOf(this)?.aroundFetch(this, broker, fetch) ?? fetch();
};

const recoverFromOffsetOutOfRange = Reflect.get(group, 'recoverFromOffsetOutOfRange');
group.recoverFromOffsetOutOfRange = function (error) {
  const reset = () => recoverFromOffsetOutOfRange.call(this, error);
  return hooksOf(this)?.aroundReset(reset) ?? reset();
};
