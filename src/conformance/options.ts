import type { ProcessCheck } from '../analysis/result.js';
import type { JobOptions } from '../concurrency/job-options.js';
import type { CoverageMinimums } from '../coverage/run-coverage.js';
import type { ProcessSelection } from '../scenarios/select-processes.js';
import type { GenerateOptions, ToleranceOption } from '../suites/options.js';
import type { FileFilter } from '../targets/module/file-filter.js';
import type { ProcessResult } from './result.js';
import type { RunHistory } from './run-history.js';

export const MAX_TIMEOUT_MS = 24 * 60 * 60 * 1000;

export interface CheckOptions extends ProcessSelection, JobOptions {
  /** Gaps and overlaps fail the check. */
  readonly strict?: boolean | undefined;
  /** @internal The results of the previous runs in watch mode. It requires `jobs: 1`. */
  readonly history?: RunHistory<ProcessCheck> | undefined;
}

export interface TestOptions extends GenerateOptions, JobOptions, ToleranceOption, CoverageMinimums, FileFilter {
  /** Path of a saved suite to replay instead of generating cases. */
  readonly suite?: string | undefined;
  /** Timeout per case of a module or command, in milliseconds. */
  readonly timeout?: number | undefined;
  /** Stops the run at the first failure. */
  readonly bail?: boolean | undefined;
  /** Adds the sources, flow graphs and distances that the HTML report needs. */
  readonly detail?: boolean | undefined;
  /** @internal The results of the previous runs in watch mode. It requires `jobs: 1`. */
  readonly history?: RunHistory<ProcessResult> | undefined;
}
