import { Alert, Anchor, Box, Group, Paper, Skeleton, Stack, Text, Title } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';

interface Titled {
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export const To = ({ to, children }: { to: string; children: ReactNode }) => (
  <Anchor component={Link} to={to} inherit>
    {children}
  </Anchor>
);

interface PageProps extends Titled {
  lead?: ReactNode;
  badge?: ReactNode;
  parent?: [label: string, to: string];
}

export const Page = ({ title, lead, badge, parent, actions, children }: PageProps) => (
  <Stack>
    <title>{`${title} · Cartwire`}</title>
    <Group justify="space-between" align="flex-end">
      <Box flex="1 1 20rem">
        {parent && <To to={parent[1]}>{parent[0]}</To>}
        <Group gap="sm">
          <Title>{title}</Title>
          {badge}
        </Group>
        <Text c="dimmed">{lead}</Text>
      </Box>
      <Group gap="xs">{actions}</Group>
    </Group>
    {children}
  </Stack>
);

/** A heading over something that has its own frame. */
export const Section = ({ title, actions, children }: Titled) => (
  <Stack component="section" aria-label={title} gap="xs" miw={0}>
    <Group justify="space-between" mih={30}>
      <Title order={2}>{title}</Title>
      {actions}
    </Group>
    {children}
  </Stack>
);

export const Panel = ({ children, ...heading }: Titled) => (
  <Section {...heading}>
    <Paper p="md">
      <Stack>{children}</Stack>
    </Paper>
  </Section>
);

export const Empty = ({ title, actions, children }: Titled) => (
  <Paper>
    <Stack align="center" gap={6} py={44} px="md" ta="center">
      <Text size="md" fw={600}>
        {title}
      </Text>
      <Text c="dimmed" maw={480} component="div">
        {children}
      </Text>
      {actions && <Box mt="xs">{actions}</Box>}
    </Stack>
  </Paper>
);

export const Fault = ({ children }: { children: string | null | undefined }) =>
  children && (
    <Alert color="red" py="xs">
      {children}
    </Alert>
  );

/** Names and values. A row without a value is left out. */
export const Facts = ({ rows }: { rows: Record<string, ReactNode> }) => (
  <dl className="facts">
    {Object.entries(rows).map(
      ([name, value]) =>
        (value === 0 || value) && (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ),
    )}
  </dl>
);

export const Mono = ({ children }: { children: ReactNode }) => <span className="mono">{children}</span>;

interface LoadedProps<Data> {
  query: Pick<UseQueryResult<Data>, 'data' | 'error'>;
  children: (data: Data) => ReactNode;
}

/** When a refresh fails, what was read before stays, under the reason. */
export const Loaded = <Data,>({ query: { data, error }, children }: LoadedProps<Data>) => (
  <>
    <Fault>{error?.message}</Fault>
    {data === undefined ? !error && <Skeleton h={160} opacity={0.4} aria-busy /> : children(data)}
  </>
);
