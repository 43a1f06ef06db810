import type { Sample } from '../generation/model/input-space.js';
import { computeFingerprint, type Fingerprint } from '../sofl/fingerprint.js';
import { getRelationsWithRun, type Process, type Specification } from '../sofl/specification.js';

interface HistoryEntry<Result> {
  readonly fingerprint: Fingerprint;
  readonly result: Result;
  /** False if the implementation may have changed since `result` was computed. */
  isCurrent: boolean;
}

function getProcessKey({ module, name }: Process): string {
  return `${module}.${name}`;
}

/** The latest result of each process in a series of runs with the same options, as in watch mode. */
export class RunHistory<Result> {
  /** Number of results that were reused since this was last set to 0. */
  reuseCount: number = 0;
  private readonly sampleCaches = new Map<string, Sample[]>();
  private readonly entries = new Map<string, HistoryEntry<Result>>();

  /** Prevents the reuse of all results so far. */
  invalidateResults(): void {
    for (const entry of this.entries.values()) entry.isCurrent = false;
  }

  /** Returns the generator's `sampleCache` for `process`. It is empty after a change to the process. */
  getSampleCache(process: Process): Sample[] {
    return this.sampleCaches.getOrInsert(getProcessKey(process), []);
  }

  discardSamples(process: Process): void {
    this.sampleCaches.delete(getProcessKey(process));
  }

  getLastResult(process: Process): Result | undefined {
    return this.entries.get(getProcessKey(process))?.result;
  }

  /**
   * Returns the last result of `process` if nothing that it depends on has changed, and otherwise the result of `run`.
   * A result for which `hasLocations` is true is also outdated by a change of source locations.
   */
  async reuseOrRun(
    specification: Specification,
    process: Process,
    hasLocations: (result: Result) => boolean,
    run: () => Result | Promise<Result>,
  ): Promise<Result> {
    const fingerprint = computeFingerprint([process, getRelationsWithRun(specification, process)]);
    const last = this.entries.get(getProcessKey(process));
    const isReusable =
      last?.isCurrent &&
      last.fingerprint.structure === fingerprint.structure &&
      (last.fingerprint.locations === fingerprint.locations || !hasLocations(last.result));
    if (isReusable) {
      this.reuseCount++;
      return last.result;
    }
    if (last?.fingerprint.structure !== fingerprint.structure) this.discardSamples(process);
    // The entry of an earlier structure would otherwise keep the samples of a run that throws.
    const result = await Promise.try(run).catch((error: unknown) => {
      this.discardSamples(process);
      throw error;
    });
    this.entries.set(getProcessKey(process), { fingerprint, result, isCurrent: true });
    return result;
  }
}
