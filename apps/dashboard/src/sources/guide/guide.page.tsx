import { Box, Group, Paper, Stack, ThemeIcon, Title } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { useGet } from '../../api/queries.js';
import { Fault, Page } from '../../parts/page.js';
import { ConnectStep } from './connect.step.js';
import { FirstOrderStep, useFirstOrder } from './first-order.step.js';
import { ReceiverStep } from './receiver.step.js';
import { ShopStep } from './shop.step.js';

interface StepProps {
  number: number;
  title: string;
  isDone: boolean;
  /** Nothing while the step's turn has not come. */
  children: ReactNode;
}

const Step = ({ number, title, isDone, children }: StepProps) => (
  <Paper component="section" aria-label={title} p="md">
    <Group gap="sm" c={children ? undefined : 'dimmed'}>
      <ThemeIcon radius="xl" color={isDone ? 'teal' : children ? undefined : 'gray.7'} fw={600}>
        {isDone ? <IconCheck size={16} aria-label="Done" /> : number}
      </ThemeIcon>
      <Title order={2}>{title}</Title>
    </Group>
    {children && <Box mt="sm">{children}</Box>}
  </Paper>
);

/** From nothing to a first order. What has been made is in the address, so a reload goes on where it was. */
export function GuidePage() {
  const [search, setSearch] = useSearchParams();
  const remember = (name: string, value: string) =>
    setSearch({ ...Object.fromEntries(search), [name]: value }, { replace: true });
  const sourceId = search.get('source') ?? '';
  const endpointId = search.get('endpoint') ?? '';
  const query = useGet('/v1/sources/{id}', { id: sourceId }, { enabled: sourceId !== '', every: () => 2000 });
  const source = query.data;
  const [connectedNow, setConnectedNow] = useState<boolean>();
  const isConnected = source !== undefined && (connectedNow ?? (endpointId !== '' || source.activity.signed.count > 0));
  const order = useFirstOrder(source, endpointId);
  return (
    <Page
      title="Connect a shop"
      parent={['Sources', '/sources']}
      lead="From your shop to its first order at your receiver."
    >
      <Stack maw={820}>
        <Fault>{query.error?.message}</Fault>
        <Step number={1} title="Your shop" isDone={source !== undefined}>
          {(source ?? !sourceId) && <ShopStep source={source} onSaved={({ id }) => remember('source', id)} />}
        </Step>
        <Step number={2} title="Connect it" isDone={isConnected}>
          {source && <ConnectStep source={source} onOutcome={setConnectedNow} />}
        </Step>
        <Step number={3} title="Your receiver" isDone={endpointId !== ''}>
          {source && (isConnected || endpointId !== '') && (
            <ReceiverStep source={source} endpointId={endpointId} onChosen={(id) => remember('endpoint', id)} />
          )}
        </Step>
        <Step number={4} title="The first order" isDone={order.delivery?.status === 'delivered'}>
          {source && endpointId !== '' && <FirstOrderStep source={source} {...order} />}
        </Step>
      </Stack>
    </Page>
  );
}
