// Where fanout and delivery share a process, a new delivery need not go through the topic `deliveries`.
import type { Delivery } from '#contracts';

/** What one batch of fanout passes to the delivery service beside it. */
export interface ShortCut {
  /** Starts those of one event's unordered deliveries that can go at once, and gives the others back. */
  take(deliveries: readonly Delivery[]): readonly Delivery[];
  /** Nothing while delivery keeps up, else a promise to wait for. */
  room(): Promise<void> | undefined;
  /** Call it once, after the last event. */
  close(): void;
  /** The batch may not be committed before this resolves. */
  released: Promise<void>;
}

/** `handingOver` says that fanout wants to commit now. */
export type OpenShortCut = (handingOver: AbortSignal) => ShortCut;

const NO_SHORT_CUT: ShortCut = {
  take: (deliveries) => deliveries,
  room: () => undefined,
  close: () => undefined,
  released: Promise.resolve(),
};

let offered: OpenShortCut | undefined;

export function offerShortCuts(open: OpenShortCut): void {
  offered = open;
}

export const openShortCut: OpenShortCut = (handingOver) => offered?.(handingOver) ?? NO_SHORT_CUT;
