import { Paper, SegmentedControl, SimpleGrid, Skeleton, Text } from '@mantine/core';
import { lazy, Suspense } from 'react';
import { Link } from 'react-router';
import { withQuery, type Query } from '../api/client.js';
import { useGet } from '../api/queries.js';
import type { OverviewView } from '../api/types.js';
import { ago, PERIODS, useFilters } from '../parts/filters.js';
import { Fault } from '../parts/page.js';
import { digits } from '../parts/words.js';

const Charts = lazy(() => import('./charts.js'));

const usePeriod = () => useFilters({ period: '24h' }).bind('period');

export const TrafficPeriod = () => (
  <SegmentedControl size="xs" aria-label="Period" data={Object.keys(PERIODS)} {...usePeriod()} />
);

interface FigureProps {
  label: string;
  note: string;
  count: number | undefined;
  filter: Query;
  alarming?: boolean;
}

const Figure = ({ label, note, count, filter, alarming }: FigureProps) => (
  <Paper component={Link} to={withQuery('/deliveries', filter)} px="md" py="sm" c="inherit" td="none">
    <Text fw={600}>{label}</Text>
    <Text fz={26} lh={1.3} fw={600} c={alarming && count ? 'var(--mantine-color-red-text)' : undefined}>
      {count === undefined ? '–' : digits(count)}
    </Text>
    <Text size="xs" c="dimmed">
      {note}
    </Text>
  </Paper>
);

/** The figures and charts of all endpoints, or of one. */
export function Traffic({ sizes, endpointId }: { sizes: OverviewView | undefined; endpointId?: string }) {
  const period = usePeriod().value;
  const own = { endpoint_id: endpointId };
  const stats = useGet('/v1/stats', { ...own, since: ago(period) });
  const placeholder = <Skeleton h={232} opacity={0.4} aria-busy />;
  const waiting = (status: string) => ({ ...own, status, period: 'all' });
  return (
    <>
      <SimpleGrid cols={{ base: 2, md: 4 }}>
        <Figure
          label="Delivered"
          note={PERIODS[period as keyof typeof PERIODS]}
          count={stats.data?.data.reduce((sum, { succeeded }) => sum + succeeded, 0)}
          filter={{ ...own, status: 'delivered', period }}
        />
        <Figure
          label="Retrying"
          note="Waiting for the next attempt"
          count={sizes?.retrying}
          filter={waiting('retrying')}
        />
        <Figure label="Held" note="In the backlog" count={sizes?.backlog_size} filter={waiting('held')} />
        <Figure
          label="Failed"
          note="In the dead-letter queue"
          count={sizes?.dlq_size}
          filter={waiting('failed')}
          alarming
        />
      </SimpleGrid>
      <Fault>{stats.error?.message}</Fault>
      <Suspense fallback={placeholder}>
        {stats.data ? <Charts stats={stats.data} /> : !stats.error && placeholder}
      </Suspense>
    </>
  );
}
