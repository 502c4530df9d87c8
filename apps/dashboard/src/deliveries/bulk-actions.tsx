import { Checkbox, Text } from '@mantine/core';
import { useState } from 'react';
import { api, queryValues, type Query } from '../api/client.js';
import type { DeliveryStatus, DeliveryView } from '../api/types.js';
import { optionalAmountOf } from '../parts/amounts.js';
import { Counting, useCountToConfirm } from '../parts/count-to-confirm.js';
import { Dialog, DialogButton, type Closable } from '../parts/dialog.js';
import { AmountInput } from '../parts/inputs.js';
import type { Selection } from '../parts/selection.js';
import { describeCount, useFailedOutside, withoutPeriod } from './counts.js';
import { DISCARDABLE, REPLAYABLE } from './delivery-actions.js';

const KINDS = {
  replay: { verb: 'Redeliver', statuses: REPLAYABLE, effect: 'Each is sent again, with a fresh retry schedule.' },
  discard: { verb: 'Discard', statuses: DISCARDABLE, effect: 'They are not sent, and stay in the log as cancelled.' },
};

interface Props {
  kind: keyof typeof KINDS;
  filter: Query & { status?: string };
  selection: Selection<DeliveryView>;
}

const statusesOf = ({ kind, filter }: Props): DeliveryStatus[] =>
  KINDS[kind].statuses.filter((status) => filter.status?.split(',').includes(status) ?? true);

const Repeats = ({ kind, status }: { kind: Props['kind']; status: DeliveryStatus[] }) =>
  kind === 'replay' &&
  status.includes('delivered') && <Text fw={600}>Receivers get those that were already delivered a second time.</Text>;

function SelectedDialog({ kind, selection: { ticked, ids, clear }, onClose }: Props & Closable) {
  const { verb, effect, statuses } = KINDS[kind];
  const versions = Object.fromEntries(ticked.map(({ id, version }) => [id, version]));
  return (
    <Dialog
      title={`${verb} ${describeCount({ count: ids.length, more: false })}?`}
      action={verb}
      danger={kind === 'discard'}
      submit={() => api.post(`/v1/deliveries/${kind}`, { body: { ids, versions, status: statuses } })}
      onDone={clear}
      onClose={onClose}
    >
      <Text>{effect} Any that has been dealt with since you ticked it is left alone.</Text>
      <Repeats kind={kind} status={ticked.map(({ status }) => status)} />
    </Dialog>
  );
}

function MatchingDialog({ onClose, ...props }: Props & Closable) {
  const { kind } = props;
  const { verb, effect } = KINDS[kind];
  const [pace, setPace] = useState('');
  const [anyTime, setAnyTime] = useState(false);
  const outside = useFailedOutside(props.filter);
  const status = statusesOf(props);
  const filter = { ...(anyTime ? withoutPeriod(props.filter) : props.filter), status };
  const matching = useCountToConfirm(filter, () =>
    api.get('/v1/deliveries/count', { query: { ...filter, pin: 'true' } }),
  );
  const submit = async () => {
    const per_second = optionalAmountOf('per_second', pace) ?? undefined;
    const { pinned } = matching.data!;
    await api.post(`/v1/deliveries/${kind}`, { body: { ...queryValues(filter), ...pinned, per_second } });
  };
  return (
    <Dialog
      title={`${verb} ${matching.data ? describeCount(matching.data) : 'deliveries'}?`}
      action={verb}
      danger={kind === 'discard'}
      disabled={!matching.data || !outside.isKnown}
      {...{ submit, onClose }}
    >
      <Text>This takes all that match the filters, not only those shown. {effect}</Text>
      {outside.count > 0 && (
        <Checkbox
          label={`Include ${describeCount(outside)} that failed outside this period`}
          checked={anyTime}
          onChange={({ target }) => setAnyTime(target.checked)}
        />
      )}
      <Repeats kind={kind} status={status} />
      {kind === 'replay' && (
        <AmountInput
          label="Per second"
          description="The endpoint's own limits apply as well."
          placeholder="1000"
          value={pace}
          onChange={({ target }) => setPace(target.value)}
        />
      )}
      <Counting query={matching} />
    </Dialog>
  );
}

/** Acts on the ticked rows, or with none on all that match. */
export function BulkAction({ disabled, ...props }: Props & { disabled: boolean }) {
  const { kind, selection } = props;
  if (statusesOf(props).length === 0) return null;
  const label = `${KINDS[kind].verb} ${selection.ids.length > 0 ? `${selection.ids.length} selected` : 'all'}`;
  const BulkDialog = selection.ids.length > 0 ? SelectedDialog : MatchingDialog;
  return (
    <DialogButton label={label} variant={kind === 'replay' ? 'filled' : 'default'} disabled={disabled}>
      {(onClose) => <BulkDialog {...props} onClose={onClose} />}
    </DialogButton>
  );
}
