import type { JudgedCase } from '../conformance/case-executor.js';
import type { ProcessResult } from '../conformance/result.js';
import { testProcess } from '../conformance/test-process.js';
import type { Process, Specification } from '../sofl/specification.js';
import type { SavedProcess } from '../suites/saved-suite.js';
import type { Target } from '../targets/target.js';
import type { MutantRunner } from './mutant.js';

/** A mutant's step limit is this multiple of the original's largest usage, and at least `MIN_STEP_LIMIT_FACTOR`. */
const STEP_LIMIT_MARGIN = 20;
const MIN_STEP_LIMIT_FACTOR = 0.05;

/** A test run of the original implementation. */
export interface Baseline {
  readonly result: ProcessResult;
  /** The valid cases that passed. */
  readonly cases: readonly JudgedCase[];
}

export async function runBaseline(
  specification: Specification,
  process: Process,
  target: Target,
  saved: SavedProcess | undefined,
  options: Parameters<typeof testProcess>[4],
): Promise<Baseline> {
  const cases: JudgedCase[] = [];
  const onCase = (judgedCase: JudgedCase): void => {
    const { origin } = judgedCase.testCase;
    if (judgedCase.verdict.kind === 'pass' && origin !== 'gap' && origin !== 'invalid') cases.push(judgedCase);
  };
  return { result: await testProcess(specification, process, target, saved, { ...options, onCase }), cases };
}

/** Returns the fraction of the usual step limit that a mutant has on `cases`. */
export function getStepLimitFactor(cases: readonly JudgedCase[]): number {
  const maxUsage = cases
    .flatMap(({ executions }) => executions)
    .reduce((max, { limitUsage = 0 }) => Math.max(max, limitUsage), 0);
  return Math.min(1, Math.max(MIN_STEP_LIMIT_FACTOR, STEP_LIMIT_MARGIN * maxUsage));
}

/** Returns a function from the ID of a mutant to the `cases` that reach it, in order. */
export async function indexCasesByMutant(
  runner: MutantRunner,
  cases: readonly JudgedCase[],
): Promise<(id: number) => JudgedCase[]> {
  // The inputs of a chained run depend on earlier results, so a case with such runs counts as reaching every mutant.
  const indexedCases = cases.filter(({ property }) => !property.runChainedCases);
  const chainedCases = cases.filter(({ property }) => property.runChainedCases);
  const reachedIds = await runner.findReachedMutants(
    indexedCases.flatMap(({ property, testCase }) => property.getRunInputs(testCase.inputValues)),
    indexedCases.flatMap(({ executions }) => executions),
  );
  const casesByMutant = new Map<number, JudgedCase[]>();
  let runIndex = 0;
  for (const judgedCase of indexedCases) {
    const ids = reachedIds.slice(runIndex, (runIndex += judgedCase.executions.length)).flat();
    for (const id of new Set(ids)) casesByMutant.getOrInsertComputed(id, () => []).push(judgedCase);
  }
  return (id) => [...(casesByMutant.get(id) ?? []), ...chainedCases];
}
