import { buildTestResult } from '../conformance/build-test-result.js';
import type { TestOptions } from '../conformance/options.js';
import type { TestResult } from '../conformance/result.js';
import { runProcesses } from '../conformance/run-processes.js';
import { getRemovedProcessReasons, getUnreplayedReasons } from '../conformance/suite-selection.js';
import { createIncompleteReason, getInformalReasons } from '../scenarios/incomplete.js';
import { getRequestedProcesses, hasSelectedError, selectsAllProcesses } from '../scenarios/select-processes.js';
import { getRunProcesses, type Specification } from '../sofl/specification.js';
import { VibratoError } from '../source/vibrato-error.js';
import { DEFAULT_SEED } from '../suites/options.js';
import type { SavedSuite } from '../suites/saved-suite.js';
import type { Implementation } from '../targets/open-target.js';
import { mayExportClass, selectLiveImplementation, type TestSubject } from './select-live-implementation.js';
import { createNothingJudgedError, describeImplementation, selectTestedProcesses } from './select-tested-processes.js';
import { validateImplementation, validateSpecificationAndOptions } from './validate-options.js';

/** Runs cases or call sequences against an implementation, judges each result, and measures coverage. */
export async function test(
  specification: Specification,
  implementation: TestSubject,
  options: TestOptions = {},
): Promise<TestResult> {
  validateSpecificationAndOptions(specification, options);
  validateImplementation(implementation);
  const suite =
    options.suite === undefined ? undefined : (await import('../suites/streamed-suite.js')).openSuite(options.suite);
  const live = selectLiveImplementation(
    implementation,
    options,
    Boolean(suite?.sequences?.length) && suite?.processes.length === 0,
  );
  const subject =
    live ??
    ('file' in implementation && mayExportClass(specification, implementation.file) ? implementation : undefined);
  try {
    const name = describeImplementation(implementation);
    if (subject)
      return await (await import('./test-sequences.js')).testSequences(specification, subject, name, options, suite);
  } catch (error) {
    if (live || !(error instanceof VibratoError && error.code === 'missing-class')) throw error;
  }
  return testSingleCalls(specification, implementation as Implementation, options, suite);
}

async function testSingleCalls(
  specification: Specification,
  implementation: Implementation,
  options: TestOptions,
  suite: SavedSuite | undefined,
): Promise<TestResult> {
  const saved = suite?.processes;
  const { jobs, signal, onProgress, ...taskOptions } = options;
  const { selected, usable, isUsable, isInScope } = selectTestedProcesses(
    specification,
    implementation,
    options,
    saved,
  );
  const settings = { implementation, options: taskOptions, saved };
  const results = await runProcesses(specification, usable, settings, { jobs, signal, onProgress });
  const processes = usable.flatMap((process) => results.get(process) ?? []);
  const interrupted = signal?.aborted ?? false;
  if (!interrupted && processes.every(({ passed, failed, outside }) => failed === 0 && passed <= outside.length))
    throw createNothingJudgedError(processes);

  const requested = getRequestedProcesses(specification, options).filter(isInScope);
  const removedReasons =
    saved && selectsAllProcesses(options) ? getRemovedProcessReasons(specification, saved, options.suite!) : [];
  const reasons = [
    ...getInformalReasons(requested),
    ...removedReasons,
    ...getUnreplayedReasons(options.suite, suite?.sequences?.length ?? 0, 'call sequence'),
    ...requested
      .filter((process) => saved && process.status === 'unspecified' && !isUsable(process))
      .map((process) => createIncompleteReason('stale-case', process, `${process.name} has no postcondition`)),
    ...usable
      .filter((process) => !results.has(process))
      .map((process) => createIncompleteReason('stopped-early', process, `the run ended before ${process.name}`)),
  ];
  // A process with no postcondition is still tested if it has a run in another process's relation.
  const calledProcesses = specification.relations
    .filter(({ name, process }) =>
      results.get(process)?.relations.some((result) => result.name === name && result.cases > 0),
    )
    .flatMap(getRunProcesses)
    .filter(({ status }) => status === 'unspecified');
  const skipped = [
    ...selected.skipped.filter(({ name }) => !calledProcesses.some((process) => process.name === name)),
    ...removedReasons.map(({ process }) => ({
      name: process,
      reason: 'the suite has it, but the specification no longer does',
    })),
    ...selected.usable
      .filter((process) => !isInScope(process))
      .map(({ name }) => ({ name, reason: 'the suite has no case for it' })),
  ];
  const fields = {
    seed: options.seed ?? DEFAULT_SEED,
    specification: specification.files.map(({ name }) => name),
    implementation: describeImplementation(implementation),
    diagnostics: specification.diagnostics,
    processes,
    skipped,
    interrupted,
  };
  return buildTestResult(fields, reasons, hasSelectedError(specification, options), options);
}
