import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const LEFTOVER_GRACE_MS = 10_000;

/** When a live process began. With it, a recorded id is never mistaken for a later process that has the same id. */
function startTimeOf(pid: number): string | undefined {
  if (process.platform !== 'linux')
    return spawnSync('ps', ['-o', 'lstart=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim() || undefined;
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

export const recordPid = (file: string, pid: number): void => writeFileSync(file, `${pid}\n${startTimeOf(pid)}\n`);

/** The process that {@link recordPid} wrote down, if it still runs. */
export function livePid(file: string): number | undefined {
  const [pid, startTime] = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  return startTime && startTimeOf(Number(pid)) === startTime ? Number(pid) : undefined;
}

/** Ends what an earlier run recorded and did not live to stop. */
export async function endLeftover(file: string, signal: NodeJS.Signals): Promise<void> {
  const forceAt = Date.now() + LEFTOVER_GRACE_MS;
  for (let pid = livePid(file); pid; pid = livePid(file)) {
    try {
      process.kill(pid, Date.now() < forceAt ? signal : 'SIGKILL');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
    await sleep(100);
  }
}
