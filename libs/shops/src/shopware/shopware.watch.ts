import type { Permission, Subscriptions, WebhookTarget } from '../connection.js';
import { hasStatus } from '../faults.js';
import { SHAPES } from './shopware.criteria.js';
import { appTopics, readableEntities } from './shopware.kit.js';
import type { Session } from './shopware.session.js';

/** Shopware checks the permissions of a search before it runs it, so one that finds nothing will do. */
const NOTHING = { ids: ['0'.repeat(32)] };

const NEEDED_FOR: Record<string, string> = {
  product: 'products and stock',
  customer: 'customers, and telling a guest from an account',
  customer_address: 'customers',
  state_machine_history: 'each part shipment and part refund',
  order_delivery_position: "a shipment's lines",
  order_transaction_capture: "a payment's transaction id, and refunds with their amounts",
  order_transaction_capture_refund: 'refunds with their amounts',
  order_transaction_capture_refund_position: "a refund's lines",
  webhook: 'noticing webhooks that Shopware has switched off',
};

const UPDATE_APP = 'Install the app from the zip that connecting gives, or update it';

const isAllowed = (request: Promise<unknown>): Promise<boolean> =>
  request.then(
    () => true,
    (error: unknown) => {
      if (hasStatus(error, 403)) return false;
      throw error;
    },
  );

/** Five searches touch every entity. Each is tried by itself only when one of those is refused. */
export async function missingPermissions(session: Session): Promise<Permission[]> {
  const allows = (entity: string, criteria = {}) =>
    isAllowed(session.post(`search/${entity.replaceAll('_', '-')}`, { ...criteria, ...NOTHING }));
  const together = await Promise.all([
    ...Object.entries(SHAPES).map(([kind, [fullest]]) => allows(kind, fullest!.criteria)),
    allows('state_machine_history'),
    allows('webhook'),
  ]);
  if (together.every(Boolean)) return [];
  const entities = readableEntities();
  const allowed = await Promise.all(entities.map((entity) => allows(entity)));
  return entities
    .filter((_, place) => !allowed[place])
    .map((entity) => ({ name: `${entity}:read`, neededFor: NEEDED_FOR[entity] ?? 'orders' }));
}

/** Only an app's manifest makes signed webhooks. With a message queue, Shopware switches one off after ten failures. */
export async function subscribe(session: Session, { url }: WebhookTarget, create: boolean): Promise<Subscriptions> {
  const criteria = { filter: [{ type: 'equals', field: 'url', value: url }], limit: 100 };
  const answer = await session.ifPermitted('webhook', () => session.post('search/webhook', criteria));
  const hooks = answer?.list('data') ?? [];
  const topicsOf = (some: typeof hooks) => some.map((hook) => hook.text('eventName') ?? '');
  const off = hooks.filter((hook) => hook.flag('active') === false);
  const found: Subscriptions = {
    active: topicsOf(hooks.filter((hook) => !off.includes(hook))),
    created: [],
    restored: [],
    problems: [],
  };

  const missing = appTopics().filter((topic) => !topicsOf(hooks).includes(topic));
  if (answer && missing.length > 0 && (create || hooks.length > 0))
    found.problems.push(
      hooks.length > 0
        ? `The shop does not send ${missing.join(', ')}. ${UPDATE_APP}.`
        : `The shop has no webhook for ${url}. ${UPDATE_APP}.`,
    );
  if (off.length === 0) return found;

  const payload = off.map((hook) => ({ id: hook.id(), active: true }));
  const switchOn = { webhooks: { entity: 'webhook', action: 'upsert', payload } };
  if (await isAllowed(session.post('_action/sync', switchOn))) found.restored = topicsOf(off);
  else
    found.problems.push(
      `Shopware has switched off ${topicsOf(off).join(', ')}, and the app lacks webhook:update. ${UPDATE_APP}.`,
    );
  return found;
}
