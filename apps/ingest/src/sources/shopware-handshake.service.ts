import type { IncomingMessage, ServerResponse } from 'node:http';
import { Inject, Injectable } from '@nestjs/common';
import type { Source } from '#contracts';
import { CONFIG, type Config } from '#runtime';
import { MessageFault, shopwareApp } from '#shops';
import { Refusal } from '../events/refusal.js';
import { answer } from '../http/answers.js';
import { readBody } from '../http/body.js';
import { Activity } from './activity.service.js';
import { RegistrationsRepository } from './registrations.repository.js';

const CONFIRMATION_BYTES = 16 << 10;

/** The two requests with which Shopware installs an app. */
@Injectable()
export class ShopwareHandshake {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly registrations: RegistrationsRepository,
    private readonly activity: Activity,
  ) {}

  async register({ headers }: IncomingMessage, response: ServerResponse, known: Source, query: string): Promise<void> {
    const message = { headers, body: Buffer.from(query) };
    const { proof, secret } = await this.step(known, (source) => shopwareApp.register(source, message));
    // The answer goes only to the shop that asked, so its own word on our address can mislead nobody else.
    const protocol = headers['x-forwarded-proto'] === 'https' ? 'https' : 'http';
    const base =
      (known.options.ingest_url ?? this.config.ingestUrl)?.replace(/\/+$/, '') ?? `${protocol}://${headers.host}`;
    const confirmation_url = `${base}/ingest/sources/${known.id}/confirm`;
    answer(response, 200, JSON.stringify({ proof, secret, confirmation_url }));
  }

  async confirm(request: IncomingMessage, response: ServerResponse, known: Source): Promise<void> {
    const message = { headers: request.headers, body: await readBody(request, CONFIRMATION_BYTES) };
    await this.step(known, (source) => ({ source: shopwareApp.confirm(source, message) }));
    response.writeHead(204).end();
  }

  private async step<Result extends { source: Source }>(known: Source, change: (source: Source) => Result) {
    try {
      // Tried on our copy first, so that a stranger's request locks no row.
      change(known);
      return await this.registrations.change(known, change);
    } catch (error) {
      if (!(error instanceof MessageFault)) throw error;
      this.activity.add(known.id, 'failed_checks', 1, error.message);
      throw new Refusal(error.code === 'bad_signature' ? 401 : 422, error.code, error.message);
    }
  }
}
