import type { Admin } from 'kafkajs';
import { DAY_MS, LIMITS } from '#contracts';
import { kafkajs } from '../patches/index.js';

/** A topic's configuration as the broker reports them, defaults included. */
export type TopicConfig = Record<string, string>;

export async function describeTopicConfigs(admin: Admin, names: string[]): Promise<Map<string, TopicConfig>> {
  const { resources } = await admin.describeConfigs({
    includeSynonyms: false,
    resources: names.map((name) => ({ type: kafkajs.ConfigResourceTypes.TOPIC, name })),
  });
  return new Map(
    resources.map(({ resourceName, configEntries }) => [
      resourceName,
      Object.fromEntries(configEntries.map(({ configName, configValue }) => [configName, configValue])),
    ]),
  );
}

export const configOfNewTopic = (retentionDays: number, replicas: number): TopicConfig => ({
  'retention.ms': String(Math.round(retentionDays * DAY_MS)),
  'retention.bytes': '-1',
  'segment.ms': String(DAY_MS),
  'cleanup.policy': 'delete',
  'message.timestamp.type': 'CreateTime',
  'max.message.bytes': String(LIMITS.recordBytes),
  'min.insync.replicas': replicas > 2 ? '2' : '1',
});

interface Rule {
  name: string;
  allows(value: string, replicas: number): boolean;
  advice: string;
  /** Whether Cartwire would lose or stall events by itself, and not only in bad times. */
  fatal: boolean;
}

const RULES: Rule[] = [
  {
    name: 'cleanup.policy',
    allows: (value) => !value.includes('compact'),
    advice: 'must be delete: compaction drops all but the last event of a key',
    fatal: true,
  },
  {
    name: 'message.timestamp.type',
    allows: (value) => value === 'CreateTime',
    advice: "must be CreateTime: a record's timestamp is its time of acceptance",
    fatal: true,
  },
  {
    name: 'max.message.bytes',
    allows: (value) => Number(value) >= LIMITS.recordBytes,
    advice: `must be at least ${LIMITS.recordBytes}, to hold the largest event`,
    fatal: true,
  },
  {
    name: 'retention.ms',
    allows: (value) => value === '-1' || Number(value) >= DAY_MS,
    advice: `must be at least ${DAY_MS}: a retry waits for up to 12 hours`,
    fatal: true,
  },
  {
    name: 'retention.bytes',
    allows: (value) => value === '-1',
    advice: 'should be -1: a size limit deletes unread records during a long outage',
    fatal: false,
  },
  {
    name: 'min.insync.replicas',
    allows: (value, replicas) => replicas < 3 || Number(value) >= 2,
    advice: "should be 2: otherwise one broker's loss can take acknowledged events with it",
    fatal: false,
  },
];

/** What is wrong with a topic that someone else made. An entry that a hosted cluster hides is not judged. */
export const faultsOf = (topic: string, config: TopicConfig, replicas: number) =>
  RULES.flatMap((rule) => {
    const value = config[rule.name];
    if (!value || rule.allows(value, replicas)) return [];
    return [{ fatal: rule.fatal, message: `${topic}: ${rule.name} is ${value}, and ${rule.advice}` }];
  });
