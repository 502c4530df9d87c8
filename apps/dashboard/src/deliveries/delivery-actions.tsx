import { Button, Text, type ButtonProps } from '@mantine/core';
import { useState } from 'react';
import { api } from '../api/client.js';
import { useAction } from '../api/queries.js';
import type { DeliveryStatus, DeliveryView } from '../api/types.js';
import { Dialog, DialogButton, type Closable } from '../parts/dialog.js';
import { useRights } from '../session/session.js';

export const DISCARDABLE: DeliveryStatus[] = ['failed', 'held', 'retrying'];
export const REPLAYABLE: DeliveryStatus[] = ['failed', 'retrying', 'delivered', 'cancelled'];

type Props = ButtonProps & { delivery: DeliveryView };

/** The API hides the address of an endpoint that is not the caller's to change. */
const useMayChange = ({ endpoint_url }: DeliveryView) => useRights().deliver && endpoint_url !== null;

export function Redeliver({ delivery, ...look }: Props) {
  const replay = useAction(
    () => api.post('/v1/deliveries/{id}/replay', { id: delivery.id, body: { version: delivery.version } }),
    'Queued to be sent again.',
  );
  if (!useMayChange(delivery) || !delivery.replayable || !REPLAYABLE.includes(delivery.status)) return null;
  return (
    <Button variant="default" {...look} loading={replay.isPending} onClick={() => replay.mutate()}>
      {delivery.status === 'retrying' ? 'Retry now' : 'Redeliver'}
    </Button>
  );
}

function DiscardDialog({ delivery, onClose }: Closable & { delivery: DeliveryView }) {
  const [{ id, version }] = useState(delivery);
  const submit = () => api.post('/v1/deliveries/{id}/discard', { id, body: { version } });
  return (
    <Dialog title="Discard this delivery?" action="Discard" danger submit={submit} onClose={onClose}>
      <Text>It is not sent. It stays in the log as cancelled, where it can still be redelivered.</Text>
    </Dialog>
  );
}

export function Discard({ delivery, ...look }: Props) {
  if (!useMayChange(delivery) || !DISCARDABLE.includes(delivery.status)) return null;
  return (
    <DialogButton label="Discard" {...look}>
      {(onClose) => <DiscardDialog delivery={delivery} onClose={onClose} />}
    </DialogButton>
  );
}
