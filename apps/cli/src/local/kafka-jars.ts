import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { SetupError } from '../setup.js';
import { CACHE_DIR } from './paths.js';
import { binsIn, locate, type Program } from './programs.js';
import { progress, run } from './run.js';

const KAFKA_VERSION = '4.4.0';
const OLDEST_JAVA = 17;

const javaHomeOf = (java: string) => dirname(dirname(realpathSync(java)));

async function javaVersionOf(java: string): Promise<number> {
  const release = join(javaHomeOf(java), 'release');
  const text = existsSync(release) ? readFileSync(release, 'utf8') : await run(java, ['-version']).catch(() => '');
  return Number(/(?:JAVA_VERSION=|version )"(\d+)/.exec(text)?.[1]);
}

const JAVA: Program = {
  command: 'java',
  title: `Java ${OLDEST_JAVA} or later`,
  debian: ['default-jre-headless'],
  conda: ['openjdk=21'],
  brew: 'openjdk',
  preferred: process.env.JAVA_HOME ? [join(process.env.JAVA_HOME, 'bin')] : [],
  elsewhere: () => [...binsIn('/usr/lib/jvm'), '/opt/homebrew/opt/openjdk/bin'],
  accepts: async (java) => (await javaVersionOf(java)) >= OLDEST_JAVA,
};

const MAVEN: Program = { command: 'mvn', title: 'Maven', debian: ['maven'], conda: ['maven'], brew: 'maven' };

const dependency = (group: string, artifact: string, version: string) =>
  `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version></dependency>`;

// Kafka's jars hold no SLF4J binding, and without one the broker says nothing, not even why it failed.
const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>cartwire</groupId><artifactId>local-kafka</artifactId><version>1</version>
  <dependencies>
    ${dependency('org.apache.kafka', 'kafka_2.13', KAFKA_VERSION)}
    ${dependency('org.slf4j', 'slf4j-api', '2.0.17')}
    ${dependency('org.slf4j', 'slf4j-simple', '2.0.17')}
  </dependencies>
</project>`;

function newWorkDir(): string {
  try {
    mkdirSync(CACHE_DIR, { recursive: true });
    return mkdtempSync(join(CACHE_DIR, 'download-'));
  } catch (error) {
    throw new SetupError(`Cannot keep downloads: ${(error as Error).message}. Set XDG_CACHE_HOME to a folder of yours.`);
  }
}

async function download(java: string, target: string): Promise<void> {
  const maven = await locate(MAVEN);
  progress(`Downloading Apache Kafka ${KAFKA_VERSION} through Maven (45 MB, only this once)…`);
  const work = newWorkDir();
  try {
    writeFileSync(join(work, 'pom.xml'), POM);
    const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies';
    // Java ignores HOME, and a service account's own home may not exist.
    const flags = ['--batch-mode', '--quiet', '--strict-checksums', `-Duser.home=${homedir()}`];
    await run(maven, [...flags, goal, '-DoutputDirectory=jars'], {
      cwd: work,
      env: { ...process.env, JAVA_HOME: javaHomeOf(java) },
    });
    // The folder appears whole or not at all. Another process may have been quicker.
    if (!existsSync(target)) renameSync(join(work, 'jars'), target);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

export interface KafkaRuntime {
  java: string;
  /** The folder of the jars. */
  jars: string;
}

/** Java and Apache Kafka's own jars, fetched once. */
export async function kafkaRuntime(): Promise<KafkaRuntime> {
  const java = await locate(JAVA);
  const jars = join(CACHE_DIR, `kafka-${KAFKA_VERSION}`);
  if (!existsSync(jars)) await download(java, jars);
  return { java, jars };
}
