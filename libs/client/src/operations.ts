// What a call takes and gives, read from the types that are generated from the OpenAPI document.
import type { components, paths } from './openapi.generated.js';

export type Schemas = components['schemas'];

export type Method = 'get' | 'post' | 'patch' | 'delete';

/** The paths that take a method. */
export type Path<M extends Method> = { [P in keyof paths]: paths[P][M] extends object ? P : never }[keyof paths];

type JsonOf<Message> = Message extends { content: { 'application/json': infer Json } } ? Json : undefined;

export type Reply<M extends Method, P extends keyof paths> = paths[P][M] extends { responses: infer Responses }
  ? JsonOf<Responses[Exclude<keyof Responses, 'default'>]>
  : never;

export type Body<M extends Method, P extends keyof paths> = paths[P][M] extends { requestBody?: infer Message }
  ? JsonOf<NonNullable<Message>>
  : never;

export type Query<M extends Method, P extends keyof paths> = paths[P][M] extends { parameters: { query?: infer Given } }
  ? NonNullable<Given>
  : never;

/** The values of a path's placeholders, by their names. */
export type Placeholders<P> = P extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string | number> & Placeholders<Rest>
  : unknown;

/** The paths that list things page by page. */
export type ListPath = {
  [P in Path<'get'>]: Reply<'get', P> extends { data: unknown[]; next_cursor: string | null } ? P : never;
}[Path<'get'>];

export type Item<P extends ListPath> = Reply<'get', P> extends { data: (infer Each)[] } ? Each : never;

export interface CallOptions {
  /** Makes a POST safe to send again after a lost reply. */
  idempotencyKey?: string;
  signal?: AbortSignal;
}

export type Call<M extends Method, P extends keyof paths> = Placeholders<P> &
  CallOptions & {
    query?: Query<M, P>;
    /** Text is taken for JSON, and sent as it is. */
    body?: Body<M, P> | string;
  };

/** A path without placeholders needs no further argument. */
export type CallArguments<M extends Method, P extends keyof paths> = P extends `${string}{${string}`
  ? [call: Call<M, P>]
  : [call?: Call<M, P>];
