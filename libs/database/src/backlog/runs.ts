// SQL for a place in a run of sequences. A delivery's first run starts at 0. A replay, a recovery or a backfill starts the next.
import { RUN_LENGTH } from '#contracts';

/** SQL: whether a sequence is of a live delivery, which no command has started again. */
export const inFirstRun = (sequence: string): string => `${sequence} < ${RUN_LENGTH}`;

/** SQL: whether a sequence is that of a delivery's first replay or its backfill, with no step since. */
export const opensSecondRun = (sequence: string): string => `${sequence} = ${RUN_LENGTH}`;

/** SQL: whether two sequences are of one run. */
export const inSameRun = (a: string, b: string): string => `${a} / ${RUN_LENGTH} = ${b} / ${RUN_LENGTH}`;
