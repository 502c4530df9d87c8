import { Injectable, type CallHandler, type ExecutionContext, type NestInterceptor } from '@nestjs/common';
import { concatMap, type Observable } from 'rxjs';
import { endpointOptions } from '#contracts';
import { describeError, log } from '#runtime';
import { routeOf, type ApiRequest, type Call } from '../http/route.js';
import { ChangesRepository, type Change } from './changes.repository.js';

/** The fields whose values are kept. Of any other, only the name is: a new field is secret until it is listed. */
const PLAIN = new Set([
  ...Object.keys(endpointOptions.shape),
  ...['id', 'name', 'role', 'status', 'paused', 'platform', 'type', 'schema_version', 'since', 'until'],
  ...['store_id', 'store_ids', 'account_id', 'account_ids', 'partner_id', 'endpoint_id'],
]);

function changeOf(action: string, { caller, params, body, request }: Call, reply: { id?: string } | undefined): Change {
  return {
    key_id: caller.keyId,
    actor: caller.name,
    address: request.ip,
    action,
    target_id: Object.values(params).join('/') || (reply?.id ?? null),
    fields: Object.fromEntries(
      Object.entries(body as object).map(([name, value]) => [name, PLAIN.has(name) ? value : '[hidden]']),
    ),
  };
}

/** Records who made each change, before it is answered. */
@Injectable()
export class ChangesInterceptor implements NestInterceptor {
  constructor(private readonly changes: ChangesRepository) {}

  intercept(context: ExecutionContext, next: CallHandler<{ id?: string } | undefined>): Observable<unknown> {
    const route = routeOf(context.getHandler())!;
    if (route.method === 'GET' || route.unrecorded) return next.handle();
    return next.handle().pipe(
      concatMap(async (reply) => {
        const change = changeOf(route.id, context.switchToHttp().getRequest<ApiRequest>().call, reply);
        // The change is made, and its reply may hold a secret that is shown only once: it must still go out.
        await this.changes
          .add(change)
          .catch((error) => log.error({ change, error: describeError(error) }, 'could not record a change'));
        return reply;
      }),
    );
  }
}
