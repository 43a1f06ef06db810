import { analyseMutants } from '../mutation/analyse-mutants.js';
import { MUTANT_STATUSES, type MutantStatus, type MutateOptions, type MutationResult } from '../mutation/result.js';
import { getInformalReasons } from '../scenarios/incomplete.js';
import { getRequestedProcesses, hasSelectedError } from '../scenarios/select-processes.js';
import type { Specification } from '../sofl/specification.js';
import { createObjectValidator, STRING_VALIDATOR, validateArgument } from '../source/validators.js';
import { DEFAULT_SEED } from '../suites/options.js';
import { createNothingJudgedError, selectTestedProcesses } from './select-tested-processes.js';
import { OPTION_RULES, validateSpecificationAndOptions } from './validate-options.js';

const FILE = createObjectValidator('{ file: path }', { file: STRING_VALIDATOR });

/**
 * Runs the cases of a specification, or of `options.suite`, on mutants of a module or an SNL program, and classifies
 * each mutant that passes them.
 */
export async function mutate(
  specification: Specification,
  implementation: { readonly file: string },
  options: MutateOptions = {},
): Promise<MutationResult> {
  validateSpecificationAndOptions(specification, options, { ...OPTION_RULES, minScore: OPTION_RULES.minCoverage });
  validateArgument('the implementation', implementation, FILE);
  const { suite, minScore = null } = options;
  const saved =
    suite === undefined ? undefined : (await import('../suites/streamed-suite.js')).openSuite(suite).processes;
  const { usable } = selectTestedProcesses(specification, implementation, options, saved);
  const { processes, caseCount, mutants, sources } = await analyseMutants(
    specification,
    usable,
    implementation.file,
    saved,
    options,
  );
  const interrupted = options.signal?.aborted ?? false;
  const failedProcesses = processes.filter(({ failed }) => failed > 0);
  if (!interrupted && failedProcesses.length === 0 && caseCount === 0) throw createNothingJudgedError(processes);

  const counts = Object.fromEntries(
    MUTANT_STATUSES.map((status) => [status, mutants.filter((mutant) => mutant.status === status).length]),
  ) as Record<MutantStatus, number>;
  const scoredCount = mutants.length - counts.equivalent;
  const percent = scoredCount > 0 ? (100 * (counts.killed + counts.timeout)) / scoredCount : null;
  return {
    ok:
      !interrupted &&
      failedProcesses.length === 0 &&
      !hasSelectedError(specification, options) &&
      (percent ?? 0) >= (minScore ?? 0),
    seed: options.seed ?? DEFAULT_SEED,
    specification: specification.files.map(({ name }) => name),
    implementation: implementation.file,
    diagnostics: specification.diagnostics,
    // Rounded down, so that only a complete score is 100.
    score: percent === null ? null : Math.floor(percent * 10 + 1e-9) / 10,
    minScore,
    counts,
    caseCount,
    mutants,
    sources,
    failedProcesses,
    incomplete: [
      ...getInformalReasons(getRequestedProcesses(specification, options)),
      ...processes.flatMap(({ incomplete }) => incomplete),
    ],
    interrupted,
  };
}
