import { Text } from '@mantine/core';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { Fault } from './page.js';

const RETRY_MS = 3000;

/** Counted once, so that an action takes what its question named and nothing that has come since. */
export const useCountToConfirm = <Count,>(filter: object, count: () => Promise<Count>, enabled = true) =>
  useQuery({
    queryKey: ['count to confirm', filter],
    queryFn: count,
    enabled,
    staleTime: 'static',
    refetchInterval: ({ state }) => state.data === undefined && RETRY_MS,
    gcTime: 0,
  });

/** Says why a question cannot be confirmed yet. */
export const Counting = ({ query: { error, isLoading } }: { query: UseQueryResult }) => (
  <>
    <Fault>{error?.message}</Fault>
    {isLoading && (
      <Text c="dimmed" aria-busy>
        Counting…
      </Text>
    )}
  </>
);
