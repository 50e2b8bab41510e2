import { hostname } from 'node:os';

/** Stored beside work in progress, so that the next start can tell whether it was abandoned. */
export const thisProcess = `${process.pid}@${hostname()}`;

export function isRunning(owner: string): boolean {
  const [pid, host] = owner.split('@');
  // A study folder is local, so another host's name means that the folder was copied here.
  return host === hostname() && isAlive(Number(pid));
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
