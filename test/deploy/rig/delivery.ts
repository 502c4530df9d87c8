import { Webhook } from 'standardwebhooks';
import { call, eventually, receive } from '../../rig/index.js';

/** Publishes an event, and expects it to arrive signed and to be logged as delivered. */
export async function expectDelivery(apiUrl: string, ingestUrl: string, token: string): Promise<void> {
  const receiver = await receive();
  try {
    const endpoint = await call('POST', `${apiUrl}/v1/endpoints`, { url: receiver.url }, token);
    expect(endpoint).toMatchObject({ status: 201 });
    const event = await call('POST', `${ingestUrl}/ingest/events`, { type: 'order.placed', data: {} }, token);
    expect(event).toMatchObject({ status: 202 });
    const delivered = `${apiUrl}/v1/deliveries?endpoint_id=${endpoint.body.id}&status=delivered`;
    await eventually(async () => expect((await call('GET', delivered, undefined, token)).body.data).toHaveLength(1));
    const { body, headers } = receiver.requests[0]!;
    expect(new Webhook(endpoint.body.secret).verify(body, headers as never)).toMatchObject({ id: event.body.id });
  } finally {
    await receiver.close();
  }
}
