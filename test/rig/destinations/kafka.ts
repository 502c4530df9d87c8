import kafkajs from 'kafkajs';
import { startKafka, type KafkaOptions } from '../../../apps/cli/src/local/kafka.js';
import { eventually } from '../eventually.js';
import { kcat } from '../kcat.js';
import type { Box, DestinationServer } from './server.js';

export interface KafkaServer extends DestinationServer {
  box(topic: string, settings?: Record<string, string>): Promise<Box>;
}

/** A broker that is not Cartwire's own. */
export async function startKafkaServer(options: KafkaOptions): Promise<KafkaServer> {
  const { brokers, nodes } = await startKafka(options);
  const node = nodes[0]!;
  return {
    async box(topic, settings = {}) {
      const admin = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING }).admin();
      const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value }));
      await admin.connect();
      await admin.createTopics({ topics: [{ topic, numPartitions: 3, configEntries }], waitForLeaders: false });
      await eventually(() => admin.fetchTopicOffsets(topic)).finally(() => admin.disconnect());
      return {
        endpoint: { url: `kafka://${brokers[0]}/${topic}` },
        read: async () =>
          (await kcat.consume(brokers, topic)).map(({ key, value, headers }) => ({
            id: headers['webhook-id']!,
            body: Buffer.from(value!),
            headers,
            key: key!,
          })),
      };
    },
    kill: () => node.kill(),
    restart: () => node.start(),
    stop: () => node.kill(),
  };
}
