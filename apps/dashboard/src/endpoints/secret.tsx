import { Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState } from 'react';
import { api } from '../api/client.js';
import type { EndpointView, EndpointWithSecret } from '../api/types.js';
import { Copyable } from '../parts/copy.js';
import { Dialog, ShownOnce, type Closable } from '../parts/dialog.js';
import { Choice, SecretInput } from '../parts/inputs.js';

const OVERLAPS = { 0: 'Not at all', 3600: 'For an hour', 86_400: 'For 24 hours', 604_800: 'For 7 days' };

const AT_ONCE = 'Meanwhile each webhook carries both signatures, so the receiver can change over at any time.';
const IN_TURN =
  'Meanwhile a webhook that is answered 400, 401 or 403 is sent again at once with the other secret, so the receiver ' +
  'can change over at any time. One that answers a bad signature in another way must accept both secrets until then.';

export const NewSecret = ({ endpoint: { secret, public_key } }: { endpoint: EndpointWithSecret }) => (
  <ShownOnce name="signing secret" text={secret}>
    {public_key ? (
      <div>
        <Text>The receiver needs only the public key:</Text>
        <Copyable text={public_key} name="public key" />
      </div>
    ) : (
      <Text c="dimmed">The receiver checks the signature of each webhook with it.</Text>
    )}
  </ShownOnce>
);

export function RotateDialog({ endpoint, onClose }: Closable & { endpoint: EndpointView }) {
  const [{ secrets_changed_at }] = useState(endpoint);
  const hasOneSignature = ['split', 'body'].includes(endpoint.signature_scheme);
  const form = useForm({ initialValues: { overlap_seconds: '86400', secret: '' } });
  const submit = () =>
    api.post('/v1/endpoints/{id}/rotate-secret', {
      id: endpoint.id,
      body: {
        overlap_seconds: Number(form.values.overlap_seconds),
        secret: form.values.secret.trim() || undefined,
        expected: { secrets_changed_at },
      },
    });
  return (
    <Dialog
      title="Rotate the signing secret"
      action="Rotate"
      size="lg"
      {...{ form, submit, onClose }}
      outcome={(rotated) => <NewSecret endpoint={rotated} />}
    >
      <Choice
        label="The old secret goes on signing"
        description={hasOneSignature ? IN_TURN : AT_ONCE}
        labels={OVERLAPS}
        data-autofocus
        {...form.getInputProps('overlap_seconds')}
      />
      <SecretInput label="New secret" placeholder="A random one" {...form.getInputProps('secret')} />
    </Dialog>
  );
}
