import { EventEmitter } from 'node:events';
import { Inject, Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import pg from 'pg';
import { CONFIG, Timers, type Config } from '#runtime';
import { connectionOptions } from './database.js';

type Channel = 'settings' | 'backlog' | 'commands';

/** Postgres's NOTIFY. One can be missed while the connection is down, so listeners poll as well. */
@Injectable()
export class Notifications implements OnModuleInit, OnApplicationShutdown {
  private readonly events = new EventEmitter();
  private client: pg.Client | undefined;
  private readonly timers = new Timers();

  constructor(@Inject(CONFIG) private readonly config: Config) {}

  /** Call it from a constructor: the channels are subscribed to when the module starts. */
  on(channel: Channel, listener: (payload: string) => void): void {
    this.events.on(channel, listener);
  }

  onModuleInit(): void {
    this.timers.every('listen to Postgres', 1000, async () => {
      this.client ??= await this.connect();
    });
  }

  async onApplicationShutdown(): Promise<void> {
    await this.timers.stop();
    await this.client?.end();
  }

  private async connect(): Promise<pg.Client> {
    const client = new pg.Client(connectionOptions(this.config));
    client.on('notification', ({ channel, payload }) => this.events.emit(channel, payload));
    client.on('error', () => void client.end());
    client.on('end', () => {
      if (this.client === client) this.client = undefined;
    });
    await client.connect();
    for (const channel of this.events.eventNames()) await client.query(`LISTEN ${String(channel)}`);
    return client;
  }
}
