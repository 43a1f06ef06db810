import { cpus, loadavg } from 'node:os';

const TICKS_PER_TIMEOUT = 20;
const MAX_LOAD_FACTOR = 4;
/** Maximum delay of `setInterval`. Node replaces a larger delay with 1 ms. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Returns the load average per core, clamped to the range from 1 to `MAX_LOAD_FACTOR`. */
function getLoadFactor(): number {
  return Math.min(MAX_LOAD_FACTOR, Math.max(1, loadavg()[0]! / Math.max(1, cpus().length)));
}

/**
 * A timeout that is measured in timer ticks instead of wall-clock time, and multiplied by the load factor. A period in
 * which this process is blocked or suspended counts as one tick, so a reply that is still unread in a pipe does not
 * cause a timeout.
 */
export class Watchdog implements Disposable {
  private tickCount = 0;
  private readonly timer: NodeJS.Timeout;

  constructor(timeoutMs: number, onTimeout: () => void) {
    this.timer = setInterval(
      () => {
        if (++this.tickCount <= TICKS_PER_TIMEOUT || this.tickCount <= TICKS_PER_TIMEOUT * getLoadFactor()) return;
        this.stop();
        onTimeout();
      },
      Math.min(timeoutMs / TICKS_PER_TIMEOUT, MAX_TIMER_MS),
    );
  }

  /** Restarts the timeout. */
  reset(): void {
    this.tickCount = 0;
  }

  stop(): void {
    clearInterval(this.timer);
  }

  [Symbol.dispose](): void {
    this.stop();
  }
}
