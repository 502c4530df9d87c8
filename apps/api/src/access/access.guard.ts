import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { isUnlimited } from '#contracts';
import { forbidden } from '../http/problem.js';
import { routeOf, type ApiRequest } from '../http/route.js';
import { Authenticator } from './authenticator.service.js';
import { tokenOf } from './credentials.js';

/** Stands before every controller. No declaration can open a route to someone without a token. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(private readonly authenticator: Authenticator) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const route = routeOf(context.getHandler());
    if (!route) return false;
    const request = context.switchToHttp().getRequest<ApiRequest>();
    const caller = await this.authenticator.identify(tokenOf(request), request.ip);
    if (!route.roles.includes(caller.role))
      throw forbidden(`This is for the roles ${route.roles.join(', ')}, not for ${caller.role}`);
    if (route.unlimited && !isUnlimited(caller.scope))
      throw forbidden('This is only for a key that covers every store');
    request.caller = caller;
    return true;
  }
}
