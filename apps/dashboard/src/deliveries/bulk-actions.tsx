import { NumberInput, Text } from '@mantine/core';
import { useState } from 'react';
import { request, settle, type Query } from '../api/client.js';
import { useGet } from '../api/queries.js';
import type { CountView, DeliveryStatus } from '../api/types.js';
import { Dialog, Opener, type Closable } from '../parts/dialog.js';
import { Fault } from '../parts/page.js';
import type { Selection } from '../parts/selection.js';
import { counted } from '../parts/words.js';
import { DISCARDABLE, REPLAYABLE } from './delivery-actions.js';

const KINDS = {
  replay: { verb: 'Redeliver', statuses: REPLAYABLE, effect: 'Each is sent again, with a fresh retry schedule.' },
  discard: { verb: 'Discard', statuses: DISCARDABLE, effect: 'They are not sent, and stay in the log as cancelled.' },
};

interface Props {
  kind: keyof typeof KINDS;
  filter: Query & { status?: string };
  selection: Selection;
}

const statusesOf = ({ kind, filter }: Props): DeliveryStatus[] =>
  KINDS[kind].statuses.filter((status) => filter.status?.split(',').includes(status) ?? true);

function BulkDialog({ onClose, ...props }: Props & Closable) {
  const { kind, filter, selection } = props;
  const { verb, effect } = KINDS[kind];
  // Fixed on opening: were the ticked rows to leave the list, the question must not turn into "all that match".
  const [ids] = useState(selection.ids);
  const [pace, setPace] = useState<number | string>('');
  const status = statusesOf(props);
  const matching = useGet<CountView>('/deliveries/count', { ...filter, status }, { enabled: ids.length === 0 });
  const found = ids.length > 0 ? { count: ids.length, more: false } : matching.data;
  const amount = found ? `${found.more ? 'over ' : ''}${counted(found.count, 'delivery', 'deliveries')}` : 'deliveries';
  const which = () => (ids.length > 0 ? { ids } : settle({ ...filter, status }));
  return (
    <Dialog
      title={`${verb} ${amount}?`}
      action={verb}
      danger={kind === 'discard'}
      submit={() => request('POST', `/deliveries/${kind}`, { ...which(), per_second: pace || undefined })}
      onDone={selection.clear}
      onClose={onClose}
    >
      <Text>
        {ids.length === 0 && 'This takes all that match the filters, not only those shown. '}
        {effect}
      </Text>
      {kind === 'replay' && status.includes('delivered') && (
        <Text fw={600}>Receivers get those that were already delivered a second time.</Text>
      )}
      {kind === 'replay' && ids.length === 0 && (
        <NumberInput
          label="Per second"
          description="The endpoint's own limits apply as well."
          placeholder="1000"
          min={1}
          allowDecimal={false}
          value={pace}
          onChange={setPace}
        />
      )}
      <Fault>{matching.error?.message}</Fault>
    </Dialog>
  );
}

/** Acts on the ticked rows, or with none on all that match. */
export function BulkAction({ disabled, ...props }: Props & { disabled: boolean }) {
  const { kind, selection } = props;
  if (statusesOf(props).length === 0) return null;
  const label = `${KINDS[kind].verb} ${selection.ids.length > 0 ? `${selection.ids.length} selected` : 'all'}`;
  return (
    <Opener label={label} variant={kind === 'replay' ? 'filled' : 'default'} disabled={disabled}>
      {(onClose) => <BulkDialog {...props} onClose={onClose} />}
    </Opener>
  );
}
