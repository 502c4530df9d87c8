import { SecretBox } from '#runtime';
import type { Installation } from '../rig/index.js';

export const HERE = 'http://127.0.0.1:9';

/** Each secret has the mark, so that one look finds any of them in a text. */
export const ENV = {
  WOO_SECRET: 'MARK-woo',
  WOO_KEY: 'ck_MARK',
  WOO_KEY_SECRET: 'cs_MARK: "#$&',
  ERP_SECRET: 'MARK-erp-signing-secret-of-some-length',
  ERP_PASSWORD: 'MARK-password',
  ERP_KEY: 'MARK-query',
  CHAT_URL: `${HERE}/services/T01/MARK0aB3dE6gH9jK2mN5pQ8s`,
  TIMEOUT: '2500',
};

export const EXAMPLE = '{"id":820982911946154508,"total":19.90}';
export const TEMPLATE = 'Order {{ data.id }}\ncosts ${{ data.total }}, not ${PRICE}\n';

export const FILE = `
accounts:
  - { id: acme, name: Acme, partner_id: agency }
stores:
  - { id: 1, name: Shop 1, account_id: acme }
  - { id: closed, paused: true }
types:
  - type: gift.sent
    schema_version: 2
    schema: { type: object }
    example: { id: 1, sum: 2 }
    downgrade: [{ op: rename, path: data.sum, to: total }]
  - type: gift.sent
    schema: { type: object, properties: { id: { maximum: 18446744073709551615 } } }
    example: { id: 820982911946154508, total: 19.90 }
sources:
  - uid: woo
    platform: woocommerce
    store_id: 1
    secret: \${WOO_SECRET}
    api_url: ${HERE}
    sync_interval_seconds: null
    credentials:
      type: consumer_key
      consumer_key: \${WOO_KEY}
      consumer_secret: \${WOO_KEY_SECRET}
endpoints:
  - uid: erp
    url: HTTP://erp:\${ERP_PASSWORD}@127.0.0.1:9/orders?key=\${ERP_KEY}
    secret: \${ERP_SECRET}
    store_ids: [1, 1]
    schema_versions: { gift.sent: 1 }
    timeout_ms: \${TIMEOUT}
    headers: { X-Version: 1.10 }
    batch: { max_events: 5 }
  - uid: chat
    url: \${CHAT_URL}
    secret: \${ERP_SECRET}
    status: paused
    method: PUT
    template:
      content_type: text/plain
      body: |
        Order {{ data.id }}
        costs \${{ data.total }}, not $\${PRICE}
`;

/** Rises with each write of a setting, and each entry in the record of changes. */
export const writesIn = (cw: Installation) =>
  cw.sql('SELECT version, (SELECT count(*) FROM changes) AS changes FROM installation');

export const boxOf = ({ env }: Installation) =>
  new SecretBox({ encryptionKey: env.CARTWIRE_ENCRYPTION_KEY, oldEncryptionKeys: [] });

/** The endpoints and sources as they are stored, with their secrets, by uid. */
export async function storedIn(cw: Installation) {
  const box = boxOf(cw);
  const rows = await cw.sql(
    `SELECT id, options, secrets, to_json(store_ids) AS stores, status FROM endpoints WHERE deleted_at IS NULL
     UNION ALL SELECT id, options, secrets, to_json(store_id), platform FROM sources WHERE deleted_at IS NULL`,
  );
  return Object.fromEntries(
    rows.map(({ id, options: { uid, ...options }, secrets, ...row }) => [
      uid ?? id,
      { ...row, ...options, ...box.open<object>(secrets), changed_at: undefined },
    ]),
  );
}
