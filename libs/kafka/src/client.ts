import { readFileSync } from 'node:fs';
import type { Kafka, KafkaConfig } from 'kafkajs';
import { describeError, log, SetupError, variableOf, type Config } from '#runtime';
import { kafkajs, socketFactory } from './patches/index.js';
import { saslOf } from './sasl.js';

/** The name of a topic or a consumer group on the cluster. */
export const prefixed = (config: Config, name: string): string => `${config.topicPrefix}.${name}`;

function pemOf(config: Config, key: 'kafkaCaFile' | 'kafkaCertFile' | 'kafkaKeyFile'): Buffer | undefined {
  const path = config[key];
  try {
    return path ? readFileSync(path) : undefined;
  } catch (error) {
    throw new SetupError(`${variableOf(key)}: ${describeError(error)}`);
  }
}

function security(config: Config): Pick<KafkaConfig, 'ssl' | 'sasl'> {
  const [ca, cert, key] = [pemOf(config, 'kafkaCaFile'), pemOf(config, 'kafkaCertFile'), pemOf(config, 'kafkaKeyFile')];
  if (!cert !== !key) throw new SetupError('CARTWIRE_KAFKA_CERT_FILE and CARTWIRE_KAFKA_KEY_FILE must be set together');
  const tls = config.kafkaTls || config.kafkaSaslMechanism === 'aws-msk-iam';
  return { ssl: ca || cert ? { ca, cert, key } : tls, sasl: saslOf(config) };
}

export function createKafka(config: Config): Kafka {
  if (!config.kafkaBrokers) throw new SetupError('CARTWIRE_KAFKA_BROKERS must be set');
  return new kafkajs.Kafka({
    clientId: 'cartwire',
    brokers: config.kafkaBrokers,
    ...security(config),
    socketFactory,
    connectionTimeout: 10_000,
    // A connection signs in again when its session has this long left. With kafkajs's 10 s, a short-lived token would
    // count as ending while it is still handed out, and a broker refuses a second sign-in within a second.
    reauthenticationThreshold: 3000,
    // Spelled out, because kafkajs picks other defaults when NODE_ENV is "test".
    retry: { retries: 5, initialRetryTime: 50, maxRetryTime: 1000, factor: 0.2, multiplier: 2 },
    // kafkajs logs routine events as errors. Our producer and consumers report the ones that matter.
    logLevel: config.logLevel === 'debug' ? kafkajs.logLevel.INFO : kafkajs.logLevel.NOTHING,
    logCreator: () => (entry) =>
      log.debug({ kafkajs: entry.namespace, error: entry.log.error as unknown }, entry.log.message),
  });
}
