import type { LatencyClass } from './responsiveness.js';
import { StartBudget } from './start-budget.js';

const IN_FLIGHT_BYTES = 64 << 20;
/**
 * An endpoint may start a request while less than this share of those bytes is in flight. The last fifth is kept for
 * prompt endpoints that have no request in flight.
 */
const SHARES: Record<LatencyClass, number> = { prompt: 0.8, untried: 0.6, slow: 0.4 };
/** What endpoints that are not prompt may start in one turn of the event loop. Each costs a body and a connection. */
const TURN = { requests: 8, bytes: 256 << 10 };
/** How many waiting lanes of each latency class are asked in one turn. Thousands may be without a socket. */
const LANES_PER_TURN = 64;
const LATENCY_CLASSES = ['prompt', 'untried', 'slow'] as const;

interface WaitingLane {
  pump(now: number): void;
}

/** Shares out the memory of requests in flight, and the time to start them. Lanes that must wait take turns. */
export class Capacity {
  private bytes = 0;
  private turn = { requests: 0, bytes: 0 };
  private readonly budget = new StartBudget();
  private turnEnding = false;
  /** The waiting lane that is being pumped. It may start one request ahead of those that still wait. */
  private served: WaitingLane | undefined;
  private readonly waiting: Record<LatencyClass, Set<WaitingLane>> = {
    prompt: new Set(),
    untried: new Set(),
    slow: new Set(),
  };

  get slowLanesWait(): boolean {
    return this.waiting.slow.size > 0;
  }

  get untriedLanesWait(): boolean {
    return this.waiting.untried.size > 0;
  }

  /** Whether a lane may start a request now. If not, it is pumped again when its turn comes. */
  admits(lane: WaitingLane, latencyClass: LatencyClass, inFlight: number, hasSocket: boolean): boolean {
    const share = latencyClass === 'prompt' && inFlight === 0 ? 1 : SHARES[latencyClass];
    const hasTurn =
      latencyClass === 'prompt' ||
      (!this.turnIsUsed && (lane === this.served || this.waiting[latencyClass].size === 0));
    const admitted = hasSocket && hasTurn && this.bytes < share * IN_FLIGHT_BYTES;
    if (!admitted) this.waiting[latencyClass].add(lane);
    else if (latencyClass !== 'prompt') this.served = undefined;
    return admitted;
  }

  started(bytes: number, latencyClass: LatencyClass): void {
    this.bytes += bytes;
    if (latencyClass === 'prompt') return;
    this.budget.spend(bytes);
    this.turn.requests++;
    this.turn.bytes += bytes;
    this.endTurn();
  }

  /** `latencyClass` is the one that the lane had when the request started. */
  ended(bytes: number, latencyClass: LatencyClass, answered: boolean): void {
    this.bytes -= bytes;
    if (answered && latencyClass !== 'prompt') this.budget.repay(bytes);
    if (this.waiting.prompt.size + this.waiting.untried.size + this.waiting.slow.size > 0) this.endTurn();
  }

  /** Lets the waiting lanes try again, after whatever else the process has to do. */
  endTurn(): void {
    if (this.turnEnding) return;
    this.turnEnding = true;
    setImmediate(() => {
      this.turnEnding = false;
      this.turn = { requests: 0, bytes: 0 };
      for (const latencyClass of LATENCY_CLASSES) this.serve(latencyClass);
    });
  }

  private get turnIsUsed(): boolean {
    return this.turn.requests >= TURN.requests || this.turn.bytes >= TURN.bytes || this.budget.isSpent;
  }

  private serve(latencyClass: LatencyClass): void {
    const waiting = this.waiting[latencyClass];
    if (waiting.size === 0 || (latencyClass !== 'prompt' && this.turnIsUsed)) return;
    let left = Math.min(waiting.size, LANES_PER_TURN);
    // The newest untried lane goes first, or one new endpoint would wait for thousands that hang.
    for (const lane of latencyClass === 'untried' ? [...waiting].reverse() : waiting) {
      if (left-- === 0 || (latencyClass !== 'prompt' && this.turnIsUsed)) break;
      waiting.delete(lane);
      this.served = lane;
      lane.pump(Date.now());
      // A lane that needs nothing more has used no turn, so those behind it should not wait for one to end.
      if (!waiting.has(lane)) this.endTurn();
    }
    this.served = undefined;
  }
}
