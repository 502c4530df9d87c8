import kafkajs, { type Admin } from 'kafkajs';
import { LIMITS } from '#contracts';

const DAY_MS = 86_400_000;

/** A topic's settings as the broker reports them, defaults included. */
export type TopicSettings = Record<string, string>;

export async function describeTopicSettings(admin: Admin, names: string[]): Promise<Map<string, TopicSettings>> {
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

export const settingsOfNewTopic = (retentionDays: number, replicas: number): TopicSettings => ({
  'retention.ms': String(Math.round(retentionDays * DAY_MS)),
  'retention.bytes': '-1',
  'segment.ms': String(DAY_MS),
  'cleanup.policy': 'delete',
  'message.timestamp.type': 'CreateTime',
  'max.message.bytes': String(LIMITS.recordBytes),
  'min.insync.replicas': replicas > 2 ? '2' : '1',
});

interface Rule {
  setting: string;
  holds(value: string, replicas: number): boolean;
  advice: string;
  /** Whether Cartwire would lose or stall events by itself, and not only in bad times. */
  fatal: boolean;
}

const RULES: Rule[] = [
  {
    setting: 'cleanup.policy',
    holds: (value) => !value.includes('compact'),
    advice: 'must be delete: compaction drops all but the last event of a key',
    fatal: true,
  },
  {
    setting: 'message.timestamp.type',
    holds: (value) => value === 'CreateTime',
    advice: "must be CreateTime: a record's timestamp is its time of acceptance",
    fatal: true,
  },
  {
    setting: 'max.message.bytes',
    holds: (value) => Number(value) >= LIMITS.recordBytes,
    advice: `must be at least ${LIMITS.recordBytes}, to hold the largest event`,
    fatal: true,
  },
  {
    setting: 'retention.ms',
    holds: (value) => value === '-1' || Number(value) >= DAY_MS,
    advice: `must be at least ${DAY_MS}: a retry waits for up to 12 hours`,
    fatal: true,
  },
  {
    setting: 'retention.bytes',
    holds: (value) => value === '-1',
    advice: 'should be -1: a size limit deletes unread records during a long outage',
    fatal: false,
  },
  {
    setting: 'min.insync.replicas',
    holds: (value, replicas) => replicas < 3 || Number(value) >= 2,
    advice: "should be 2: otherwise one broker's loss can take acknowledged events with it",
    fatal: false,
  },
];

/** What is wrong with a topic that someone else made. A setting that a hosted cluster hides is not judged. */
export const faultsOf = (topic: string, settings: TopicSettings, replicas: number) =>
  RULES.flatMap((rule) => {
    const value = settings[rule.setting];
    if (!value || rule.holds(value, replicas)) return [];
    return [{ fatal: rule.fatal, message: `${topic}: ${rule.setting} is ${value}, and ${rule.advice}` }];
  });
