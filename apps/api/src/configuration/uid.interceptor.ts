import { Injectable, type CallHandler, type ExecutionContext, type NestInterceptor } from '@nestjs/common';
import type { Observable } from 'rxjs';
import { tenantId } from '#contracts';
import { Endpoints } from '../endpoints/endpoints.service.js';
import { SourcesRepository } from '../sources/sources.repository.js';
import { routeOf, type ApiRequest } from '../http/route.js';

const OUR_ID = /^(ep|src)_[0-9a-f]{16}$/;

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
    if (kind && !OUR_ID.test(params.id) && tenantId.safeParse(params.id).success) {
      const { data } = await this[kind as 'endpoints' | 'sources'].list(caller, { uid: params.id, limit: 1 });
      params.id = data[0]?.id ?? params.id;
    }
    return next.handle();
  }
}
