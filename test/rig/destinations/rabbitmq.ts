import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import amqplib, { type Channel, type Message, type Options } from 'amqplib';
import { freePort } from '../../../apps/cli/src/local/ports.js';
import { Server } from '../../../apps/cli/src/local/server.js';
import { program } from '../program.js';
import { withoutService, type Arrived, type Box, type DestinationServer } from './server.js';

export interface RabbitServer extends DestinationServer {
  box(queue: string, options?: Options.AssertQueue): Promise<Box>;
  withChannel<Result>(work: (channel: Channel) => Promise<Result>): Promise<Result>;
}

const arrivedOf = ({ content, fields, properties }: Message): Arrived => ({
  id: properties.messageId as string,
  body: content,
  headers: { ...(properties.headers as Record<string, string>), 'content-type': properties.contentType as string },
  key: fields.routingKey,
});

export interface RabbitOptions {
  /** Further lines of `rabbitmq.conf`. */
  settings?: string[];
  plugins?: string[];
  /** Beside `/`. */
  virtualHosts?: string[];
  /** Further parts of its file of definitions. */
  definitions?: object;
}

/** Its one user is `warehouse`, who may do anything in every virtual host. */
export async function startRabbit(dir: string, options: RabbitOptions = {}): Promise<RabbitServer> {
  const { settings = [], plugins = [], virtualHosts = [] } = options;
  const script = await program('rabbitmq-server', {
    debian: ['rabbitmq-server'],
    conda: ['rabbitmq-server'],
    brew: 'rabbitmq',
    // The one on Debian's path changes to the system's user and folders.
    preferred: ['/usr/lib/rabbitmq/bin'],
    aroundApt: withoutService('rabbitmq-server'),
  });
  const [port, mapperPort, clusterPort] = [await freePort(), await freePort(), await freePort()];
  const password = `${randomBytes(12).toString('hex')} @:/#?%+ü`;
  const auth = { type: 'basic', username: 'warehouse', password } as const;
  const vhosts = ['/', ...virtualHosts];
  const definitions = {
    users: [{ name: auth.username, password, tags: [] }],
    vhosts: vhosts.map((name) => ({ name })),
    permissions: vhosts.map((vhost) => ({ user: auth.username, vhost, configure: '.*', write: '.*', read: '.*' })),
    ...options.definitions,
  };
  const lines = [
    `listeners.tcp.1 = 127.0.0.1:${port}`,
    'distribution.listener.interface = 127.0.0.1',
    `load_definitions = ${join(dir, 'definitions.json')}`,
    'log.console = true',
    'log.file = false',
    ...settings,
  ];
  mkdirSync(join(dir, 'epmd'), { recursive: true });
  writeFileSync(join(dir, 'rabbitmq.conf'), `${lines.join('\n')}\n`);
  writeFileSync(join(dir, 'definitions.json'), JSON.stringify(definitions));
  writeFileSync(join(dir, 'plugins'), `[${plugins.join()}].\n`);
  const env = Object.entries({
    PATH: [dirname(script), process.env.PATH].join(delimiter),
    HOME: dir,
    ERL_EPMD_ADDRESS: '127.0.0.1',
    ERL_EPMD_PORT: mapperPort,
    RABBITMQ_NODENAME: 'rabbit@localhost',
    RABBITMQ_DIST_PORT: clusterPort,
    RABBITMQ_CONF_ENV_FILE: join(dir, 'none'),
    RABBITMQ_CONFIG_FILE: join(dir, 'rabbitmq.conf'),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(dir, 'plugins'),
    RABBITMQ_MNESIA_BASE: join(dir, 'data'),
    RABBITMQ_LOG_BASE: dir,
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: '+sbwt none +sbwtdcpu none +sbwtdio none',
    // The script then becomes the broker, so that a signal reaches the broker itself.
    RUNNING_UNDER_SYSTEMD: true,
  }).map(([name, value]) => `${name}=${value}`);
  const common = { command: '/usr/bin/env', stopSignal: 'TERM' } as const;
  // Otherwise Erlang starts a port mapper that outlives the broker.
  const mapper = new Server({
    ...common,
    name: 'epmd',
    dir: join(dir, 'epmd'),
    args: [...env, 'epmd', '-d'],
    readyLine: /epmd running/,
  });
  const broker = new Server({
    ...common,
    name: 'RabbitMQ',
    dir,
    args: [...env, script],
    readyLine: /Server startup complete/,
  });
  await mapper.start();
  await broker.start().catch(async (error: unknown) => {
    await mapper.kill();
    throw error;
  });

  const withChannel: RabbitServer['withChannel'] = async (work) => {
    const connection = await amqplib.connect({ hostname: '127.0.0.1', port, ...auth });
    return connection
      .createChannel()
      .then(work)
      .finally(() => connection.close());
  };
  return {
    withChannel,
    async box(queue, options) {
      await withChannel((channel) => channel.assertQueue(queue, { durable: true, ...options }));
      const arrived: Arrived[] = [];
      const drain = async (channel: Channel) => {
        const all = arrived.length + (await channel.checkQueue(queue)).messageCount;
        if (arrived.length < all)
          await new Promise<void>((resolve) => {
            void channel.consume(
              queue,
              (message) => {
                arrived.push(arrivedOf(message!));
                if (arrived.length >= all) resolve();
              },
              { noAck: true },
            );
          });
        return arrived;
      };
      return {
        endpoint: { url: `amqp://127.0.0.1:${port}?queue=${encodeURIComponent(queue)}`, auth },
        read: () => withChannel(drain),
      };
    },
    kill: () => broker.kill(),
    restart: () => broker.start(),
    stop: () => broker.kill().then(() => mapper.kill()),
  };
}
