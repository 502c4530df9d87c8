// Statistics are kept by the minute for two days, and by the hour for longer. A period begins on such a boundary
// wherever it is used, so that a figure and the list behind it cover the same time.
import { DAY_MS, HOUR_MS, MINUTE_MS } from '#contracts';

export const GRAIN_MS = { minute: MINUTE_MS, hour: HOUR_MS, day: DAY_MS };

const UNIT_MS: Record<string, number> = { m: GRAIN_MS.minute, h: GRAIN_MS.hour, d: GRAIN_MS.day };
const MINUTES_KEPT_MS = 2 * GRAIN_MS.day;

export const hasMinutes = (time: number, now: number): boolean => time >= now - MINUTES_KEPT_MS;

export const roundUp = (time: number, step: number): number => Math.ceil(time / step) * step;

export const roundDown = (time: number, step: number): number => Math.floor(time / step) * step;

/** The first boundary at or after `time`. Rounding down would count what happened before the period. */
export const boundaryFrom = (time: number, now: number): number =>
  roundUp(time, hasMinutes(time, now) ? GRAIN_MS.minute : GRAIN_MS.hour);

/** The start of a period that is written like `-1h`. Undefined for any other text. */
export function periodStart(text: string, now = Date.now()): Date | undefined {
  const [, count, unit] = /^-(\d{1,4})([mhd])$/.exec(text.trim()) ?? [];
  return unit ? new Date(boundaryFrom(now - Number(count) * UNIT_MS[unit]!, now)) : undefined;
}
