export const HAS_PROCESS_GROUPS = process.platform !== 'win32';

/** Sends SIGKILL to the process group that `pid` leads, or to `pid` alone on Windows. */
export function killProcessGroup(pid: number): void {
  try {
    process.kill(HAS_PROCESS_GROUPS ? -pid : pid, 'SIGKILL');
  } catch {
    // The process group no longer exists.
  }
}
