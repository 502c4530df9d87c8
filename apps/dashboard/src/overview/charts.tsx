import { BarChart, LineChart } from '@mantine/charts';
import { ColorSwatch, Group, Paper, SimpleGrid, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import type { StatsView } from '../api/types.js';
import { digits, milliseconds } from '../parts/words.js';

const ATTEMPTS = [
  { name: 'succeeded', label: 'Delivered', color: 'brand.5' },
  { name: 'failed', label: 'Errors', color: 'red.6' },
];
const LATENCIES = [
  { name: 'latency_ms_avg', label: 'Mean', color: 'brand.5' },
  { name: 'latency_ms_max', label: 'Slowest', color: 'gray.5' },
];

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });

function labelFormat({ grain }: StatsView): Intl.DateTimeFormatOptions {
  if (grain === 'day') return { month: 'short', day: 'numeric', timeZone: 'UTC' };
  return grain === 'hour' ? { weekday: 'short', ...CLOCK } : CLOCK;
}

const Chart = ({ title, series, children }: { title: string; series: typeof ATTEMPTS; children: ReactNode }) => (
  <Paper component="section" aria-label={title} px="md" py="sm" miw={0}>
    <Group gap="md" mb="sm">
      <Title order={2} fz="sm" mr="auto">
        {title}
      </Title>
      {series.map(({ label, color }) => (
        <Group key={label} gap={6}>
          <ColorSwatch size={8} withShadow={false} color={`var(--mantine-color-${color.replace('.', '-')})`} />
          <Text size="xs" c="dimmed">
            {label}
          </Text>
        </Group>
      ))}
    </Group>
    {children}
  </Paper>
);

export default function Charts({ stats }: { stats: StatsView }) {
  const format = new Intl.DateTimeFormat('en', labelFormat(stats));
  const shared = {
    h: 174,
    data: stats.data.map((point) => ({ ...point, at: format.format(new Date(point.at)) })),
    dataKey: 'at',
    tickLine: 'none',
    strokeDasharray: '0',
    gridColor: 'var(--hairline)',
    xAxisProps: { minTickGap: 30, interval: 'equidistantPreserveStart' },
  } as const;
  return (
    <SimpleGrid cols={{ md: 2 }}>
      <Chart title={`Attempts per ${stats.grain}`} series={ATTEMPTS}>
        <BarChart
          {...shared}
          type="stacked"
          series={ATTEMPTS}
          valueFormatter={digits}
          yAxisProps={{ width: 44, allowDecimals: false, tickFormatter: (count: number) => COMPACT.format(count) }}
        />
      </Chart>
      <Chart title="Response time" series={LATENCIES}>
        <LineChart
          {...shared}
          series={LATENCIES}
          curveType="linear"
          connectNulls={false}
          dotProps={{ r: 1.5, strokeWidth: 0 }}
          valueFormatter={milliseconds}
        />
      </Chart>
    </SimpleGrid>
  );
}
