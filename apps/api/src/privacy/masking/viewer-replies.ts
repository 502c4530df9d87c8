import { Injectable, type CallHandler, type ExecutionContext, type NestInterceptor } from '@nestjs/common';
import { map, type Observable } from 'rxjs';
import { withoutPathSecrets } from '#webhook';
import { MASK } from '../../http/masks.js';
import { forbidden } from '../../http/problem.js';
import { RawJson, writeJson } from '../../http/raw-json.js';
import type { ApiRequest } from '../../http/route.js';
import { maskBody, maskData } from './event-data.js';
import { isId, isLabel, isTime } from './harmless-fields.js';
import { maskText } from './text.js';

/** Fields that Cartwire fills, or that staff choose as settings. They are shown with all that is inside them. */
const SHOWN = new Set([
  ...['id', 'key_id', 'event_id', 'endpoint_id', 'source_id', 'account_id', 'account_ids', 'partner_id', 'store_ids'],
  ...['next_cursor', 'tail_cursor', 'trace_id', 'trace_url', 'version', 'topic', 'inbox_topic', 'secrets_error'],
  ...['uid'],
  ...['type', 'status', 'disabled_reason', 'code', 'severity', 'kind', 'kinds', 'grain', 'role', 'platform', 'actor'],
  ...['name', 'description', 'api_url', 'ingest_url', 'registered_shop_url'],
  ...['event_types', 'payload', 'withheld_fields', 'signature_scheme', 'signature_headers', 'compression', 'retry_on'],
  ...['ordering', 'ordering_on_failure', 'auth_type', 'client_auth', 'public_key', 'schema', 'op', 'path', 'to'],
  ...['metadata_keys', 'store_map', 'app_name', 'credentials_type'],
  ...['outcome', 'successor_id', 'to_store_id', 'method', 'content_type'],
]);

/** The problems of a source whose message quotes neither the shop nor its input. */
const OWN_MESSAGES = /^(no_credentials|not_connected|missing_permission|webhooks_restored|events_missed)$/;

type Holder = Record<string, unknown>;

function maskString(name: string, text: string, holder: Holder): string {
  switch (name) {
    case 'body':
    case 'request_body':
      // A template can put anything under a harmless name, also in the shape of an envelope.
      return holder.content_type ? maskText(text) : maskBody(text);
    case 'url':
    case 'endpoint_url':
    case 'load_url':
      // A source's `url` is an address of ours, and has only its id in the path.
      return name === 'url' && holder.platform ? text : withoutPathSecrets(text);
    case 'entity_id':
      return isId(text) ? text : MASK;
    case 'order_number':
      return isLabel(text) ? text : MASK;
    case 'store_id':
      // A rejected record has whatever its sender wrote here.
      return /^[\w.:*-]+$/.test(text) ? text : MASK;
    case 'stalled_reason':
      return text.startsWith('Waiting for ') ? text : maskText(text);
    case 'message':
      return OWN_MESSAGES.test(String(holder.code)) ? text : maskText(text);
    default:
      return isTime(text) ? text : maskText(text);
  }
}

/** A reply as a viewer gets it. Text in a field that is not listed above is taken for free text, and masked as that. */
export function maskReply(value: unknown, name = '', holder: Holder = {}): unknown {
  if (value === null || value === undefined || value instanceof Date || SHOWN.has(name)) return value;
  if (name === 'example' && holder.built_in) return value;
  if (value instanceof RawJson || name === 'example')
    return new RawJson(maskData(typeof holder.type === 'string' ? holder.type : '', writeJson(value)));
  if (typeof value === 'string') return maskString(name, value, holder);
  if (Array.isArray(value)) return value.map((item) => maskReply(item, name, holder));
  if (typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, maskReply(member, key, value as Holder)]),
  );
}

/** Stands behind every controller, so that a new route or field shows a viewer nothing personal by oversight. */
@Injectable()
export class ViewerReplies implements NestInterceptor {
  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const { caller, query } = context.switchToHttp().getRequest<ApiRequest>();
    if (caller.role !== 'viewer') return next.handle();
    // What such a filter finds would tell whose a masked event is.
    if (String((query as Holder).entity_id).includes('@')) throw forbidden('A viewer cannot look for an email address');
    return next.handle().pipe(map((reply) => maskReply(reply)));
  }
}
