import { Injectable, type CallHandler, type ExecutionContext, type NestInterceptor } from '@nestjs/common';
import type { Observable } from 'rxjs';
import { tenantId } from '#contracts';
import type { Caller } from '../access/caller.js';
import { Endpoints } from '../endpoints/endpoints.service.js';
import { Problem } from '../http/problem.js';
import { routeOf, type ApiRequest } from '../http/route.js';
import { SourcesRepository } from '../sources/sources.repository.js';

const OUR_ID = /^(ep|src)_[0-9a-f]{16}$/;

/** A file from another installation has that one's ids as its uids. A thing that has the id here comes first. */
async function idOf(things: Endpoints | SourcesRepository, caller: Caller, name: string): Promise<string> {
  try {
    if (OUR_ID.test(name)) return (await things.find(caller, name)).id;
  } catch (error) {
    if (!(error instanceof Problem && error.status === 404)) throw error;
  }
  return (await things.list(caller, { uid: name, limit: 1 })).data[0]?.id ?? name;
}

/** Lets a path name an endpoint or a source by its `uid`. A handler always gets the id. */
@Injectable()
export class UidInterceptor implements NestInterceptor {
  constructor(
    private readonly endpoints: Endpoints,
    private readonly sources: SourcesRepository,
  ) {}

  async intercept(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const [, kind] = /^\/v1\/(endpoints|sources)\/\{id\}/.exec(routeOf(context.getHandler())?.path ?? '') ?? [];
    const { caller, params } = context.switchToHttp().getRequest<ApiRequest & { params: { id: string } }>();
    if (kind && tenantId.safeParse(params.id).success)
      params.id = await idOf(this[kind as 'endpoints' | 'sources'], caller, params.id);
    return next.handle();
  }
}
