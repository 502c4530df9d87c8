// Every user of a machine can connect to loopback, so the local broker asks for a password.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Properties } from './kafka.js';
import { secretInFile } from './secret-file.js';

export const KCAT_FILE = 'kcat.conf';
const PASSWORD_FILE = 'password';
const USERNAME = 'cartwire';

/** The controller's port asks for it too, since whoever reaches that can change the broker's settings. */
function requiring(password: string, { listeners }: Properties): Properties {
  const module = 'org.apache.kafka.common.security.plain.PlainLoginModule';
  const jaas = `${module} required username="${USERNAME}" password="${password}" user_${USERNAME}="${password}";`;
  return {
    listeners: String(listeners).replace('PLAINTEXT:', 'CLIENTS:'),
    'listener.security.protocol.map': 'CLIENTS:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT',
    'inter.broker.listener.name': 'CLIENTS',
    'sasl.enabled.mechanisms': 'PLAIN',
    'sasl.mechanism.inter.broker.protocol': 'PLAIN',
    'sasl.mechanism.controller.protocol': 'PLAIN',
    'listener.name.clients.plain.sasl.jaas.config': jaas,
    'listener.name.controller.plain.sasl.jaas.config': jaas,
  };
}

/** Keeps the login in the broker's folder, also as a file for kcat, and gives it as the broker and the services take it. */
export function kafkaLoginIn(dir: string) {
  mkdirSync(dir, { recursive: true });
  const password = secretInFile(join(dir, PASSWORD_FILE));
  const lines = [
    'security.protocol=sasl_plaintext',
    'sasl.mechanism=PLAIN',
    `sasl.username=${USERNAME}`,
    `sasl.password=${password}`,
  ];
  writeFileSync(join(dir, KCAT_FILE), `${lines.join('\n')}\n`, { mode: 0o600 });
  return {
    brokerProperties: (defaults: Properties) => requiring(password, defaults),
    variables: { kafkaSaslMechanism: 'plain', kafkaUsername: USERNAME, kafkaPassword: password },
  };
}
