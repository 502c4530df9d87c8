import { createHmac } from 'node:crypto';
import { Inject, Injectable, type CallHandler, type ExecutionContext, type NestInterceptor } from '@nestjs/common';
import { defer, lastValueFrom, type Observable } from 'rxjs';
import { CONFIG, SecretBox, type Config } from '#runtime';
import { badField, conflict } from '../http/problem.js';
import { RawJson, writeJson } from '../http/raw-json.js';
import { routeOf, type ApiRequest, type RouteSpec } from '../http/route.js';
import { waitUntil } from '../jobs/wait-until.js';
import { KeyedRequests, type KeyedRequest } from './keyed-requests.repository.js';

function refuseOther(first: KeyedRequest | undefined, fingerprint: string): void {
  if (first && first.fingerprint !== fingerprint) throw badField('Idempotency-Key', 'was used for another request');
}

/** Carries out a request with an `Idempotency-Key` once, so that a caller who got no reply can send it again. */
@Injectable()
export class IdempotencyInterceptor implements NestInterceptor {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly requests: KeyedRequests,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const onRepeat = routeOf(context.getHandler())?.onRepeat;
    const request = context.switchToHttp().getRequest<ApiRequest>();
    const key = request.headers['idempotency-key'];
    if (!onRepeat || !key) return next.handle();
    return defer(() => this.once(request, String(key), onRepeat, () => lastValueFrom(next.handle())));
  }

  private async once(
    request: ApiRequest,
    key: string,
    onRepeat: RouteSpec['onRepeat'],
    handle: () => Promise<unknown>,
  ) {
    const { id, fingerprint, box } = this.derive(request, key);
    if (!(await this.requests.claim(id, fingerprint))) {
      if (onRepeat === 'rerun') {
        const first = await this.requests.find(id);
        refuseOther(first, fingerprint);
        request.isRepeat = Boolean(first?.reply);
        return handle();
      }
      const kept = box.openOr<unknown>(await this.firstReply(id, fingerprint), () => null).secrets;
      if (kept === null) throw conflict('This request has been carried out already');
      // An earlier version kept the reply as an object, and not as its text.
      return typeof kept === 'string' ? new RawJson(kept) : kept;
    }
    // If Postgres is away now, the claim stays unanswered. A repeat is then refused, which is the safe side.
    const reply = await handle().catch(async (error: unknown) => {
      await this.requests.release(id).catch(() => undefined);
      throw error;
    });
    await this.requests.answer(id, box.seal(onRepeat === 'reply' ? writeJson(reply) : null)).catch(() => undefined);
    return reply;
  }

  private async firstReply(id: string, fingerprint: string): Promise<string> {
    let first: KeyedRequest | undefined;
    await waitUntil(async () => {
      first = await this.requests.find(id);
      return first?.reply !== null;
    });
    refuseOther(first, fingerprint);
    if (!first?.reply)
      throw conflict(
        'The first try of this request has not ended well. Look whether it took effect before you try again',
      );
    return first.reply;
  }

  /** A reply may hold a new secret. It is sealed with the caller's key, which is not stored, so only a repeat opens it. */
  private derive({ caller, url, body }: ApiRequest, key: string) {
    const secret = JSON.stringify([key, caller.keyId, caller.name, caller.role, caller.scope]);
    const digest = (text: string, bytes: Buffer | string = '') =>
      createHmac('sha256', secret).update(text).update(bytes).digest('hex');
    return {
      id: digest('id'),
      fingerprint: digest(`${url}\n`, body as Buffer | undefined),
      box: new SecretBox({ encryptionKey: digest(`reply ${this.config.encryptionKey}`), oldEncryptionKeys: [] }),
    };
  }
}
