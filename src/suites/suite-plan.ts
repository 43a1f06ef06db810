import { CaseGenerator, type Case } from '../generation/case-generator.js';
import { createExclusionListener, getScenarioRegions } from '../generation/limit-exclusions.js';
import { compilePredicate } from '../logic/evaluate.js';
import type { Value } from '../logic/values/value.js';
import { ExpectedResultFinder } from '../oracle/expected-result-finder.js';
import { describeScenarios, type ScenarioData } from '../scenarios/case-json.js';
import { deriveScenarios } from '../scenarios/derive.js';
import { createIncompleteReason, type IncompleteReason } from '../scenarios/incomplete.js';
import type { Scenario, ScenarioForm } from '../scenarios/scenario.js';
import { type SkippedProcess, selectUsableProcesses } from '../scenarios/select-processes.js';
import type { Process, Specification } from '../sofl/specification.js';
import type { SolverResult } from '../solving/solver-result.js';
import type { Diagnostic } from '../source/diagnostic.js';
import { DEFAULT_CASES, DEFAULT_SEED, type GenerateOptions } from './options.js';

const INT32_MAX = 2 ** 31 - 1;

export interface PlannedCase extends Pick<Case, 'scenario' | 'origin' | 'inputValues'> {
  /** One result that the specification allows, if it allows any and one was found. */
  readonly expected: readonly Value[] | undefined;
  /** True if it is proved that the specification allows no result. */
  readonly hasNoResult: boolean;
}

export interface PlannedProcess {
  readonly form: ScenarioForm;
  readonly scenarios: readonly ScenarioData[];
  /**
   * Returns a reason for each scenario that is not proved infeasible and whose guard no generated case satisfies, and
   * one if a limit of the evaluator excluded inputs within explicit bounds.
   */
  readonly getIncompleteReasons: () => IncompleteReason[];
  /** Calls `onNote` for each scenario with no case, and with the number of cases that have no expected result. */
  readonly generateCases: (onNote?: (message: string) => void) => Generator<PlannedCase>;
}

export interface SuitePlan {
  readonly seed: number;
  readonly skipped: readonly SkippedProcess[];
  readonly diagnostics: readonly Diagnostic[];
  readonly processes: readonly PlannedProcess[];
}

function describeMissingCase({ id }: Scenario, solverResult: SolverResult): string {
  if (solverResult.kind === 'unsat') return `${id} has no case, since no input meets its test condition`;
  const cause =
    solverResult.kind === 'bounded'
      ? `none exists up to size ${solverResult.size}`
      : solverResult.kind === 'unknown'
        ? solverResult.reason
        : '';
  return `no case was found for ${id}: ${cause}`;
}

export function planProcess(process: Process, options: GenerateOptions): PlannedProcess {
  const { cases: limit = DEFAULT_CASES.generate, seed = DEFAULT_SEED, strategy, extremes } = options;
  const form = deriveScenarios(process);
  const uncovered = new Set(form.scenarios);
  const initialInputs: (readonly Value[])[] = [];
  const exclusionReasons: IncompleteReason[] = [];
  return {
    form,
    getIncompleteReasons: () =>
      [...uncovered]
        .filter(({ guard }) => !initialInputs.some(compilePredicate(guard, form.inputVariables)))
        .map(({ id }) => createIncompleteReason('untested-scenario', process, `${id} of ${process.name} has no case`))
        .concat(exclusionReasons),
    scenarios: describeScenarios(form),
    *generateCases(onNote) {
      const notes: string[] = [];
      const source = new CaseGenerator(form, {
        seed,
        strategy,
        extremes: extremes ? INT32_MAX : undefined,
        onLimitExceeded: createExclusionListener({ form, exclusionReasons, notes }, () => getScenarioRegions(form)),
      });
      for (const [scenario, solverResult] of source.uncoveredScenarios) {
        onNote?.(`${process.name}: ${describeMissingCase(scenario, solverResult)}`);
        if (solverResult.kind === 'unsat') uncovered.delete(scenario);
      }
      const resultFinder = new ExpectedResultFinder(form);
      const missingResultCounts = { none: 0, unknown: 0 };
      for (let count = 0, next; count < limit && (next = source.nextCase()); count++) {
        const { scenario, origin, inputValues } = next;
        if (scenario && uncovered.delete(scenario)) initialInputs.push(inputValues);
        const example = scenario && resultFinder.findResult(inputValues, scenario);
        if (example && example.kind !== 'result') missingResultCounts[example.kind]++;
        const expected = example?.kind === 'result' ? example.results : undefined;
        yield { scenario, origin, inputValues, expected, hasNoResult: example?.kind === 'none' };
      }
      for (const note of notes) onNote?.(`${process.name}: ${note}`);
      if (missingResultCounts.none > 0)
        onNote?.(
          `${process.name}: the specification allows no result on ${missingResultCounts.none} of the cases; 'vibrato check' shows why`,
        );
      if (missingResultCounts.unknown > 0)
        onNote?.(`${process.name}: no expected result was found for ${missingResultCounts.unknown} of the cases`);
    },
  };
}

/** Returns the plan of a suite. Its cases are generated lazily. */
export function planSuite(specification: Specification, options: GenerateOptions): SuitePlan {
  const { usable, skipped } = selectUsableProcesses(specification, options);
  const processes = usable.map((process) => planProcess(process, options));
  return { seed: options.seed ?? DEFAULT_SEED, skipped, diagnostics: specification.diagnostics, processes };
}
