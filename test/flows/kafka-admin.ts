import kafkajs from 'kafkajs';
import { eventually } from '../rig/index.js';

export const kafkaOf = ({ brokers }) => new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING });

export async function withAdmin(cw, work) {
  const admin = kafkaOf(cw).admin();
  await admin.connect();
  return work(admin).finally(() => admin.disconnect());
}

/** Sets the largest write that a topic takes, and waits until the broker has the setting. */
export const limitWrites = (cluster, name, bytes) =>
  withAdmin(cluster, async (admin) => {
    const resource = { type: kafkajs.ConfigResourceTypes.TOPIC, name };
    const configEntries = [{ name: 'max.message.bytes', value: String(bytes) }];
    await admin.alterConfigs({ validateOnly: false, resources: [{ ...resource, configEntries }] });
    await eventually(async () => {
      const { resources } = await admin.describeConfigs({
        resources: [{ ...resource, configNames: ['max.message.bytes'] }],
      });
      expect(resources[0].configEntries[0].configValue).toBe(String(bytes));
    });
  });

/** Notes where a topic ends now. Gives a function that counts the records before there that a group has not committed. */
export async function markEnd(cw, admin, group, name) {
  const topic = cw.topic(name);
  const ends = await admin.fetchTopicOffsets(topic);
  return async () => {
    const [{ partitions }] = await admin.fetchOffsets({ groupId: cw.topic(group), topics: [topic] });
    const committed = new Map(partitions.map(({ partition, offset }) => [partition, Number(offset)]));
    // Records that have expired are never read, so a quiet partition's commit stays behind them.
    const firstOpen = ({ partition, low }) => Math.max(Number(low), committed.get(partition));
    return ends.reduce((sum, end) => sum + Math.max(0, Number(end.high) - firstOpen(end)), 0);
  };
}

/** Waits until a group has committed all that a topic holds now. */
export const committed = (cw, group, topic) =>
  withAdmin(cw, async (admin) => {
    const uncommitted = await markEnd(cw, admin, group, topic);
    await eventually(async () => expect(await uncommitted()).toBe(0));
  });
