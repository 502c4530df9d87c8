import type { LoggerService } from '@nestjs/common';
import { pino } from 'pino';

/** JSON lines on standard output. Add `trace_id` to a line that is about one event. */
export const log = pino({
  base: { pid: process.pid },
  timestamp: pino.stdTimeFunctions.isoTime,
  formatters: { level: (level) => ({ level }) },
});

/** An error in one line. Drivers hang queries and their values on errors, so the object itself is never logged. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof AggregateError && !error.message) return describeError(error.errors[0]);
  return error.message;
}

export const nestLogger: LoggerService = {
  log: (message: unknown) => log.debug(describeError(message)),
  warn: (message: unknown) => log.warn(describeError(message)),
  error: (message: unknown, stack?: unknown) => log.error({ stack }, describeError(message)),
};
