export const MAX_JOBS = 64;

export interface JobOptions {
  /** Maximum number of worker threads. The result does not depend on it. */
  readonly jobs?: number | undefined;
  readonly onProgress?: ((done: number, total: number, label: string) => void) | undefined;
  /** Aborts the job, which then returns its partial result. */
  readonly signal?: AbortSignal | undefined;
}
