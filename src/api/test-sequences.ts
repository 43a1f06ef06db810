import { buildTestResult } from '../conformance/build-test-result.js';
import type { TestOptions } from '../conformance/options.js';
import type { TestResult } from '../conformance/result.js';
import { countSavedCases, getUnreplayedReasons } from '../conformance/suite-selection.js';
import { createIncompleteReason, getInformalReasons } from '../scenarios/incomplete.js';
import { getRequestedProcesses, hasSelectedError, selectUsableProcesses } from '../scenarios/select-processes.js';
import type { Specification } from '../sofl/specification.js';
import { VibratoError } from '../source/vibrato-error.js';
import { buildSystemModel, getClassName, isInitProcess, type SystemModel } from '../stateful/model/system-model.js';
import { getCallSignature } from '../stateful/sequence-json.js';
import { testSystem, type SystemResult } from '../stateful/test-system.js';
import { DEFAULT_SEED } from '../suites/options.js';
import type { SavedSequence, SavedSuite } from '../suites/saved-suite.js';
import { openSessionTarget, type LiveImplementation } from '../targets/session/session-target.js';

/** Opens `implementation`, tests it with generated or `saved` sequences, and closes it. */
export async function runSystemTest(
  model: SystemModel,
  implementation: LiveImplementation,
  options: TestOptions,
  saved?: readonly SavedSequence[],
): Promise<SystemResult> {
  const { operations, stores } = model;
  const className = getClassName(operations[0]!.process);
  const target = await openSessionTarget(
    implementation,
    { className, operations: operations.map(getCallSignature), stores },
    options,
  );
  try {
    return await testSystem(model, target, options, saved);
  } finally {
    await target.close();
  }
}

/**
 * Validates the options and returns the model. If a module turns out to export no class, the error is `missing-class`
 * whatever else is wrong, so that the caller can test its functions instead.
 */
async function prepareRun(
  specification: Specification,
  implementation: LiveImplementation,
  options: TestOptions,
  suite: SavedSuite | undefined,
): Promise<SystemModel> {
  try {
    const inapplicable = (['cases', 'strategy', 'extremes', 'shard'] as const).find((name) => options[name]);
    if (inapplicable)
      throw new VibratoError(
        'usage',
        `--${inapplicable} does not apply to call sequences; see --sequences and --steps`,
      );
    if (suite && !suite.sequences?.length)
      throw new VibratoError('nothing-to-test', `nothing to test: ${options.suite} has no call sequence`);
    return buildSystemModel(specification, options);
  } catch (error) {
    const { processes } = specification;
    if ('file' in implementation && processes[0]) {
      const init = processes.find(isInitProcess) ?? processes[0];
      const operations = [init, ...processes].map(({ name }) => ({
        name,
        inputs: [],
        outputs: [],
        rest: false,
        stores: [],
        unlisted: [],
      }));
      await (
        await openSessionTarget(implementation, { className: getClassName(init), operations, stores: [] }, options)
      ).close();
    }
    throw error;
  }
}

/** The part of `test` for a live system. `implementationName` is its description in the result. */
export async function testSequences(
  specification: Specification,
  implementation: LiveImplementation,
  implementationName: string,
  options: TestOptions,
  suite: SavedSuite | undefined,
): Promise<TestResult> {
  const saved = suite?.sequences;
  const model = await prepareRun(specification, implementation, options, suite);
  const { processes, sequences, reasons } = await runSystemTest(model, implementation, options, saved);
  const interrupted = options.signal?.aborted ?? false;
  if (!interrupted && !saved && sequences.count === 0)
    throw new VibratoError('nothing-to-test', 'no sequence could start: no input of Init satisfies its precondition');
  const requested = getRequestedProcesses(specification, options);
  const relationReasons = specification.relations
    .filter(({ process }) => !saved && requested.includes(process))
    .map(({ name, span, process }) =>
      createIncompleteReason(
        'untested-relation',
        { name: process.name, span },
        `call sequences do not test the relation ${name}`,
        'test it with single calls, or move it to another file',
      ),
    );
  const singleCaseCount = (suite?.processes ?? []).reduce((sum, process) => sum + countSavedCases(process), 0);
  const caseReasons = getUnreplayedReasons(options.suite, singleCaseCount, 'single case');
  const fields = {
    seed: options.seed ?? DEFAULT_SEED,
    specification: specification.files.map(({ name }) => name),
    implementation: implementationName,
    diagnostics: specification.diagnostics,
    processes,
    sequences,
    skipped: [
      ...selectUsableProcesses(specification, options).skipped,
      ...(suite?.processes ?? []).map(({ name }) => ({
        name,
        reason: 'its single cases set the state, which a live system does not allow',
      })),
    ],
    interrupted,
  };
  const hasFailed = hasSelectedError(specification, options) || sequences.coverage.percent < (options.minCoverage ?? 0);
  const result = buildTestResult(
    fields,
    [...(saved ? [] : getInformalReasons(requested)), ...relationReasons, ...caseReasons, ...reasons],
    hasFailed,
    options,
  );
  const spc = sequences.coverage.spc && result.incomplete.length === 0;
  return { ...result, sequences: { ...sequences, coverage: { ...sequences.coverage, routines: undefined, spc } } };
}
