/**
 * Looks after sockets at intervals, while there are any. Unlike the services' `Timers`, it starts and stops any number
 * of times, and keeps no process alive.
 */
export class Sweeper {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly everyMs: number,
    private readonly sweep: () => void,
  ) {}

  /** Does nothing if it is running. */
  start(): void {
    this.timer ??= setInterval(this.sweep, this.everyMs).unref();
  }

  stop(): void {
    clearInterval(this.timer);
    this.timer = undefined;
  }
}
