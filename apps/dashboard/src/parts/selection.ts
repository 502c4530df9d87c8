import { useState } from 'react';

/** The most ids that the API takes in one request. */
const MOST = 1000;

/** Ticked rows. One that has left the list no longer counts, so an action takes only what can be seen. */
export function useSelection(rows: readonly { id: string }[]) {
  const [ticked, setTicked] = useState<string[]>([]);
  const shown = [...new Set(rows.map(({ id }) => id))];
  const ids = shown.filter((id) => ticked.includes(id));
  const isWhole = ids.length > 0 && ids.length >= Math.min(shown.length, MOST);
  return {
    ids,
    isWhole,
    toggle: (id: string) => setTicked(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]),
    toggleAll: () => setTicked(isWhole ? [] : shown.slice(0, MOST)),
    clear: () => setTicked([]),
  };
}
export type Selection = ReturnType<typeof useSelection>;
