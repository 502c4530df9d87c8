import {
  createParamDecorator,
  HttpCode,
  RequestMapping,
  RequestMethod,
  SetMetadata,
  type ExecutionContext,
} from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Caller, CallerRole } from '../access/caller.js';
import { pendingChange } from '../changes/pending-change.js';
import { splitReadOnlyFields, withReadOnlyFields, type ReadOnlyFields } from './read-only-fields.js';
import { readBody, validate } from './input.js';

type Method = 'GET' | 'POST' | 'PATCH' | 'PUT' | 'DELETE';

export interface RouteSpec<Body = unknown, Query = unknown, Params = unknown, Reply = unknown> {
  /** `resource.verb`: the OpenAPI operation id, and the action in the record of changes. */
  id: string;
  summary: string;
  roles: readonly CallerRole[];
  /** Only for a key that is limited to no stores or accounts. */
  unlimited?: true;
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** For a body that may be larger than the others. */
  bodyBytes?: number;
  reply?: z.ZodType<Reply>;
  /** The media type of an answer that is a file, in place of `reply`. */
  file?: string;
  /** By default 200, or 204 with no `reply`. */
  status?: 201 | 202;
  /**
   * What a POST gets whose `Idempotency-Key` has been used. `reply` is the first reply, and the default of a route with
   * a `status`. A reply with personal data is not kept: `refuse` answers 409, and `rerun`, the default of the other
   * routes, is for one that changes nothing the second time, or that heeds `isRepeat`.
   */
  onRepeat?: 'reply' | 'refuse' | 'rerun';
}

export type DeclaredRoute = Omit<RouteSpec, 'status'> & { method: Method; path: string; status: number };

/** All that a handler is given, already checked. */
export interface Call<Body = unknown, Query = unknown, Params = { id: string }> {
  caller: Caller;
  params: Params;
  query: Query;
  body: Body;
  /** The fields in the body of a PATCH that only its reply has. */
  readOnly: ReadOnlyFields;
  /** Whether a request with this `Idempotency-Key` has been carried out already. */
  isRepeat: boolean;
  request: FastifyRequest;
  response: FastifyReply;
}
export type QueryCall<Query> = Call<unknown, Query>;

export type ApiRequest = FastifyRequest & { caller: Caller; isRepeat?: boolean };

const ROUTE = Symbol('route');
const anyParams = z.record(z.string(), z.string());
const nothing = z.strictObject({});

export const routeOf = (handler: object): DeclaredRoute | undefined =>
  Reflect.getMetadata(ROUTE, handler) as DeclaredRoute | undefined;

const CheckedCall = createParamDecorator((_: unknown, context: ExecutionContext): Call => {
  const route = routeOf(context.getHandler())!;
  const request = context.switchToHttp().getRequest<ApiRequest>();
  const given = Object.entries(request.query as object).filter(([, value]) => value !== '');
  const params = validate(route.params ?? anyParams, { ...(request.params as object) }) as Call['params'];
  const query = validate(route.query ?? nothing, Object.fromEntries(given));
  const schema = route.body ?? nothing;
  const { body, readOnly } = splitReadOnlyFields(
    schema,
    validate(schema, readBody(request.body as Buffer | undefined)),
    params.id,
  );
  const caller = { ...request.caller, change: pendingChange(route.id, request.ip, params, body as object) };
  const response = context.switchToHttp().getResponse<FastifyReply>();
  return { caller, params, query, body, readOnly, isRepeat: request.isRepeat ?? false, request, response };
});

/** Declares a route, such as `GET /v1/stores/{id}`: who may call it, what it takes and gives, and its OpenAPI entry. */
export function Route<Body = unknown, Query = unknown, Params = { id: string }, Reply = void>(
  address: `${Method} /${string}`,
  spec: RouteSpec<Body, Query, Params, Reply>,
) {
  const [method, path] = address.split(' ') as [Method, string];
  const route: DeclaredRoute = {
    onRepeat: method === 'POST' ? (spec.status ? 'reply' : 'rerun') : undefined,
    ...spec,
    body: method === 'PATCH' ? withReadOnlyFields(spec.body, spec.reply) : spec.body,
    method,
    path,
    status: spec.status ?? (spec.reply || spec.file ? 200 : 204),
  };
  return (
    target: object,
    name: string,
    descriptor: { value?: (call: Call<Body, Query, Params>) => Reply | Promise<Reply> },
  ): void => {
    RequestMapping({ method: RequestMethod[method], path: path.replace(/\{(\w+)\}/g, ':$1') })(
      target,
      name,
      descriptor,
    );
    HttpCode(route.status)(target, name, descriptor);
    SetMetadata(ROUTE, route)(target, name, descriptor);
    CheckedCall()(target, name, 0);
  };
}
