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
