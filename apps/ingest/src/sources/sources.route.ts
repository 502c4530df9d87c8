import type { IncomingMessage, ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import { SOURCE_MESSAGE_BYTES, type Source } from '#contracts';
import { Settings } from '#database';
import { Pacer } from '#kafka';
import { ADAPTERS, TOPIC_HEADER } from '#shops';
import { Refusal, settingsUnconfirmed } from '../events/refusal.js';
import { Durability } from '../http/durability.service.js';
import { answer } from '../http/answers.js';
import { readBody } from '../http/body.js';
import { Activity } from './activity.service.js';
import { Bursts } from './bursts.js';
import { ShopwareHandshake } from './shopware-handshake.service.js';
import { SourceIntake } from './source-intake.service.js';

/** `/ingest/sources/{id}`, and the steps of a handshake below it. */
@Injectable()
export class SourcesRoute {
  private readonly bursts = new Bursts();

  constructor(
    private readonly settings: Settings,
    private readonly intake: SourceIntake,
    private readonly durability: Durability,
    private readonly pacer: Pacer,
    private readonly activity: Activity,
    private readonly handshake: ShopwareHandshake,
  ) {}

  async serve(request: IncomingMessage, response: ServerResponse, path: string): Promise<void> {
    const [id = '', step] = path.split('/');
    // A source that was made, changed or deleted a moment ago counts at once.
    await (step === undefined ? this.settings.changing : this.settings.confirmPatiently());
    if (!this.settings.sources.has(id) && !(await this.settings.confirmPatiently()))
      throw settingsUnconfirmed('This source');
    const source = this.sourceOf(id);
    const mark = request.url!.indexOf('?');
    const query = mark < 0 ? '' : request.url!.slice(mark + 1);

    if (step === undefined) return this.post(request, response, source, query);
    if (source.platform !== 'shopware' || (step !== 'register' && step !== 'confirm'))
      throw new Refusal(404, 'not_found', `This source takes messages at POST /ingest/sources/${id}`);
    return this.handshake[step](request, response, source, query);
  }

  private async post(request: IncomingMessage, response: ServerResponse, source: Source, query: string) {
    if (request.method !== 'POST') throw new Refusal(405, 'wrong_method', 'A shop sends its messages with POST');
    const adapter = ADAPTERS[source.platform];
    const { headers } = request;
    if (query) headers[TOPIC_HEADER] ??= new URLSearchParams(query).get('type') ?? undefined;
    const message = { headers, body: await readBody(request, SOURCE_MESSAGE_BYTES) };
    if (adapter.isPing?.(message)) {
      this.activity.add(source.id, 'pinged', 1);
      return answer(response, 200, '{"ids":[]}');
    }

    let failure = adapter.verify(message, source.secrets);
    // The secret may have been changed a moment ago.
    if (failure && (await this.settings.confirmPatiently())) {
      source = this.sourceOf(source.id);
      failure = adapter.verify(message, source.secrets);
    }
    if (failure) {
      this.activity.add(source.id, 'failed_checks', 1, failure);
      throw new Refusal(401, 'bad_signature', failure);
    }
    this.activity.add(source.id, 'signed', 1);
    if (adapter.isHeartbeat?.(message)) this.activity.add(source.id, 'pinged', 1);

    this.pacer.noteLiveEvent();
    const read = await this.bursts.join(source, message);
    const receipt = await this.durability.confirm(() => this.intake.take(source, message, { read }));
    if (!('fault' in receipt)) return answer(response, 200, JSON.stringify(receipt));
    const { code, message: detail } = receipt.fault;
    if (!adapter.disablesFailingWebhooks) throw new Refusal(422, code, detail);
    answer(response, 200, JSON.stringify({ rejected: { code, detail } }));
  }

  private sourceOf(id: string): Source {
    const source = this.settings.sources.get(id);
    if (source?.unreadable) throw new Refusal(503, 'secrets_unreadable', "This source's secrets cannot be decrypted");
    if (source) return source;
    throw new Refusal(404, 'unknown_source', 'There is no such source');
  }
}
