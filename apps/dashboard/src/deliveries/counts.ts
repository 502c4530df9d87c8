import type { Query } from '../api/client.js';
import { useGet } from '../api/queries.js';
import type { CountView } from '../api/types.js';
import { counted } from '../parts/words.js';

export const withoutPeriod = ({ since, until, failed_since, failed_until, ...others }: Query): Query => others;

export const describeCount = ({ count, more }: Pick<CountView, 'count' | 'more'>): string =>
  `${more ? 'over ' : ''}${counted(count, 'delivery', 'deliveries')}`;

/** How many failed deliveries match all of a filter but its period: those before it, and those after. */
export function useFailedOutside(filter: Query): Pick<CountView, 'count' | 'more'> & { isKnown: boolean } {
  const { failed_since, failed_until } = filter;
  const useCount = (name: string, time: Query[string]) => {
    const query = { ...withoutPeriod(filter), [name]: time };
    const { data } = useGet('/v1/deliveries/count', query, { enabled: Boolean(time) });
    return time ? data : { count: 0, more: false };
  };
  const before = useCount('failed_until', failed_since);
  const after = useCount('failed_since', failed_until);
  if (!before || !after) return { count: 0, more: false, isKnown: false };
  return { count: before.count + after.count, more: before.more || after.more, isKnown: true };
}
