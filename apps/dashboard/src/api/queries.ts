import { notifications } from '@mantine/notifications';
import { MutationCache, QueryCache, QueryClient, useInfiniteQuery, useMutation, useQuery } from '@tanstack/react-query';
import type { InfiniteData, UseInfiniteQueryResult } from '@tanstack/react-query';
import type { CallArguments, Item, ListPath, Path, Placeholders, Query as ApiQuery, Reply } from '#client';
import { api, ApiError, queryValues, type Query } from './client.js';

export const SESSION_KEY = ['session'];
const REFRESH_MS = 5000;

const statusOf = (error: Error) => (error instanceof ApiError ? error.status : undefined);

function signOutIfRefused(error: Error): void {
  if (statusOf(error) === 401) queryClient.setQueryData(SESSION_KEY, null);
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: signOutIfRefused }),
  mutationCache: new MutationCache({
    onError: signOutIfRefused,
    // A conflict means that the page is out of date.
    onSettled: (_, error) => void ((!error || statusOf(error) === 409) && queryClient.invalidateQueries()),
  }),
  // The API may be on this machine, so the browser's word on being offline says nothing. The next refresh is the retry.
  defaultOptions: {
    queries: { retry: false, refetchInterval: REFRESH_MS, networkMode: 'always' },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

interface RefreshOptions<Known> {
  enabled?: boolean;
  /** How long until it is read again, given what is known. */
  every?: (reply: Known | undefined) => number | false;
}

/** A path's placeholders and its query. Values of a query may be text as the address bar has it, or empty. */
type Params<P extends Path<'get'>> = Placeholders<P> & { [Name in keyof ApiQuery<'get', P>]?: Query[string] };

function read<P extends Path<'get'>>(path: P, params: object): Promise<Reply<'get', P>> {
  const given = Object.entries(queryValues(params as Query));
  const those = (inPath: boolean) =>
    Object.fromEntries(given.filter(([name]) => path.includes(`{${name}}`) === inPath));
  return api.get(path, ...([{ ...those(true), query: those(false) }] as unknown as CallArguments<'get', P>));
}

export const useGet = <P extends Path<'get'>>(
  path: P,
  params?: Params<P>,
  { enabled, every }: RefreshOptions<Reply<'get', P>> = {},
) =>
  useQuery<Reply<'get', P>>({
    queryKey: [path, params ?? {}],
    queryFn: () => read(path, params ?? {}),
    enabled,
    refetchInterval: ({ state }) => every?.(state.data) ?? REFRESH_MS,
  });

interface Page<Row> {
  data: Row[];
  next_cursor: string | null;
}

export interface List<Row, Each = Page<Row>> {
  pages: UseInfiniteQueryResult<InfiniteData<Each>>;
  rows: Row[];
}

export function useList<P extends ListPath>(
  path: P,
  params?: Params<P>,
  refreshMs = REFRESH_MS,
): List<Item<P>, Reply<'get', P>> {
  const pages = useInfiniteQuery({
    queryKey: [path, params ?? {}, 'pages'],
    queryFn: ({ pageParam }) => read(path, { ...params, cursor: pageParam }),
    initialPageParam: '',
    getNextPageParam: (page) => (page as Page<unknown>).next_cursor,
    refetchInterval: refreshMs,
  });
  return { pages, rows: pages.data?.pages.flatMap((page) => (page as Page<Item<P>>).data) ?? [] };
}

export const announce = (message: string): void => void notifications.show({ message, color: 'teal' });

/** A change that is made at once, by a button, and whose outcome is told in a notification. */
export const useAction = <Input = void>(act: (input: Input) => Promise<unknown>, done: string) =>
  useMutation({
    mutationFn: act,
    onSuccess: () => announce(done),
    onError: ({ message }) => notifications.show({ message, color: 'red', autoClose: 10_000 }),
  });
