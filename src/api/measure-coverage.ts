import { buildTestResult } from '../conformance/build-test-result.js';
import type { TestOptions } from '../conformance/options.js';
import type { TestResult } from '../conformance/result.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import { CallChecker } from '../recording/call-checker.js';
import { closeGaps } from '../recording/close-gaps.js';
import { measureCalls } from '../recording/measure-calls.js';
import { ProcessMeasurement } from '../recording/process-measurement.js';
import { formatProcessNames, hasSelectedError, selectUsableProcesses } from '../scenarios/select-processes.js';
import type { Process, Specification } from '../sofl/specification.js';
import {
  BOOLEAN_VALIDATOR,
  createArrayValidator,
  createUnionValidator,
  STRING_VALIDATOR,
  validateArgument,
} from '../source/validators.js';
import { VibratoError } from '../source/vibrato-error.js';
import { isInitProcess } from '../stateful/model/system-model.js';
import { DEFAULT_SEED } from '../suites/options.js';
import type { SavedProcess, SavedSuite } from '../suites/saved-suite.js';
import { openTarget, supportsMultipleProcesses } from '../targets/open-target.js';
import { OPTION_RULES, validateSpecificationAndOptions } from './validate-options.js';

export interface CoverageOptions extends Omit<TestOptions, 'suite' | 'bail' | 'sequences' | 'steps' | 'history'> {
  /** A module or SNL program on which the calls are run again, to measure its paths. */
  readonly impl?: string | undefined;
  /** Adds `missingCases` to the result. */
  readonly closeGaps?: boolean | undefined;
}

export interface CoverageResult extends TestResult {
  /** A suite that covers what the calls miss. Present only with the option `closeGaps`. */
  readonly missingCases?: SavedSuite;
}

const COVERAGE_OPTION_RULES = { ...OPTION_RULES, impl: STRING_VALIDATOR, closeGaps: BOOLEAN_VALIDATOR };

/** Judges the recorded calls in the logs or suites at `calls`, and measures what they cover. */
export async function measureCoverage(
  specification: Specification,
  calls: string | readonly string[],
  options: CoverageOptions = {},
): Promise<CoverageResult> {
  validateSpecificationAndOptions(specification, options, COVERAGE_OPTION_RULES);
  validateArgument('the calls', calls, createUnionValidator(STRING_VALIDATOR, createArrayValidator(STRING_VALIDATOR)));
  const { impl, tolerance, signal, seed = DEFAULT_SEED } = options;
  const paths = [calls].flat();
  const { usable, skipped } = selectUsableProcesses(specification, options);
  if (impl !== undefined && usable.length > 1 && !supportsMultipleProcesses({ file: impl }))
    throw new VibratoError(
      'ambiguous-process',
      `${impl} implements one process; choose it with --process from ${formatProcessNames(usable)}`,
    );
  const getChecker = memoizeByIdentity(
    (process: Process) => new CallChecker(process, { tolerance, avoidsSolver: false }),
  );
  await using targets = new AsyncDisposableStack();
  const measurements = new Map<Process, ProcessMeasurement>();
  for (const process of usable) {
    const target =
      impl === undefined
        ? undefined
        : await openTarget({ file: impl }, process, options).catch((error: unknown) => {
            if (!(error instanceof VibratoError && error.code === 'missing-export' && isInitProcess(process)))
              throw error;
            return undefined;
          });
    if (target) targets.defer(() => target.close());
    measurements.set(process, new ProcessMeasurement(getChecker(process), target, options));
  }
  const reasons = await measureCalls(specification, paths, measurements, getChecker, options);
  const processes = [...measurements.values()].map((measurement) => measurement.buildResult());
  signal?.throwIfAborted();
  const [setAside] = processes.flatMap(({ unjudged }) => unjudged);
  if (setAside && reasons.length === 0 && processes.every(({ cases }) => cases === 0))
    throw new VibratoError('nothing-to-test', `no call could be judged: ${setAside.reason}`);
  const fields = {
    seed,
    specification: specification.files.map(({ name }) => name),
    implementation: impl ?? paths.join(', '),
    diagnostics: specification.diagnostics,
    processes,
    skipped,
    interrupted: false,
  };
  const result = buildTestResult(fields, reasons, hasSelectedError(specification, options), options);
  if (!options.closeGaps) return result;
  const savedProcesses: SavedProcess[] = [];
  for (const measurement of measurements.values()) savedProcesses.push(await closeGaps(measurement, options));
  signal?.throwIfAborted();
  return { ...result, missingCases: { format: 'vibrato-suite', version: 1, seed, processes: savedProcesses } };
}
