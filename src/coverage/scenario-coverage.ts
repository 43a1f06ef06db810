import type { Case } from '../generation/case-generator.js';
import { compilePredicate } from '../logic/evaluate.js';
import { and, isConstant } from '../logic/terms/build.js';
import type { Term } from '../logic/terms/term.js';
import type { Value } from '../logic/values/value.js';
import type { Scenario, ScenarioForm } from '../scenarios/scenario.js';
import { getTestRequirements } from '../scenarios/test-requirements.js';
import { isBooleanAbstractionUnsat } from '../solving/smt/boolean-abstraction.js';
import { solveQuery } from '../solving/portfolio.js';
import { countStatuses, type CoverageStatus, type StatusCounts } from './result.js';

const MAX_ENUMERATION_STEPS = 20_000;

/**
 * The first this many cases are evaluated against the uncovered conditions of every scenario; later cases only against
 * those of their own.
 */
const CROSS_CHECKED_CASE_COUNT = 5000;

/** A condition that at least one case must satisfy. */
class CoverageGoal {
  covered: boolean = false;
  private predicate: ((inputValues: readonly Value[]) => boolean) | undefined;

  constructor(
    private readonly form: ScenarioForm,
    private readonly condition: Term,
  ) {}

  recordInput(inputValues: readonly Value[]): boolean {
    return (this.covered ||= (this.predicate ??= compilePredicate(this.condition, this.form.inputVariables))(
      inputValues,
    ));
  }

  getStatus(refuted: ReadonlySet<Term>): CoverageStatus {
    if (this.covered) return 'covered';
    if (refuted.has(this.condition)) return 'infeasible';
    const condition = and(this.form.assumption, this.condition);
    if (isConstant(condition, false)) return 'infeasible';
    const { kind } = solveQuery(
      { variables: this.form.inputVariables, conditions: [condition] },
      { presolve: true, enumeration: { maxSteps: MAX_ENUMERATION_STEPS }, smt: {} },
    );
    return kind === 'unsat' || (kind !== 'sat' && isBooleanAbstractionUnsat(condition)) ? 'infeasible' : 'unknown';
  }
}

interface ScenarioEntry {
  cases: number;
  failed: number;
  readonly test: CoverageGoal;
  /** Undefined if there are too many to enumerate. */
  readonly disjuncts: readonly CoverageGoal[] | undefined;
  uncoveredDisjuncts: readonly CoverageGoal[];
}

export interface ScenarioStatuses {
  readonly scenarios: readonly CoverageStatus[];
  readonly disjuncts: StatusCounts | null;
  readonly gap: CoverageStatus;
  readonly invalid: CoverageStatus;
}

/** Tracks coverage of test conditions, of their disjuncts, and of the `gap` and `invalid` conditions. */
export class ScenarioCoverage {
  readonly entries: ReadonlyMap<Scenario, ScenarioEntry>;
  /** Conditions that are already proved infeasible. */
  refuted: ReadonlySet<Term> = new Set();
  private readonly outside: Readonly<Record<'gap' | 'invalid', CoverageGoal>>;
  private caseCount: number = 0;

  constructor(form: ScenarioForm) {
    const { gap, invalid, scenarios } = getTestRequirements(form);
    this.outside = { gap: new CoverageGoal(form, gap), invalid: new CoverageGoal(form, invalid) };
    this.entries = new Map(
      [...scenarios].map(([scenario, { test: condition, disjuncts: parts }]) => {
        const test = new CoverageGoal(form, condition);
        const disjuncts = parts && (parts.length > 1 ? parts.map((part) => new CoverageGoal(form, part)) : [test]);
        return [scenario, { cases: 0, failed: 0, test, disjuncts, uncoveredDisjuncts: disjuncts ?? [] }];
      }),
    );
  }

  recordCase({ scenario, origin, inputValues }: Case, failed: boolean): void {
    if (!scenario) {
      this.outside[origin === 'gap' ? 'gap' : 'invalid'].covered = true;
      return;
    }
    const scenarioEntry = this.entries.get(scenario)!;
    scenarioEntry.cases++;
    scenarioEntry.test.covered = true;
    if (failed) scenarioEntry.failed++;
    for (const entry of this.caseCount++ < CROSS_CHECKED_CASE_COUNT ? this.entries.values() : [scenarioEntry]) {
      if (!entry.test.covered && entry.test.recordInput(inputValues)) entry.cases++;
      if (entry.uncoveredDisjuncts.length > 0)
        entry.uncoveredDisjuncts = entry.uncoveredDisjuncts.filter((disjunct) => !disjunct.recordInput(inputValues));
    }
  }

  /** Returns the status of every condition, calling the solver for each one that is uncovered. */
  computeStatuses(): ScenarioStatuses {
    const { refuted, outside } = this;
    const entries = [...this.entries.values()];
    const scenarios = entries.map(({ test }) => test.getStatus(refuted));
    const statuses = entries.map(({ disjuncts, test }, i) =>
      disjuncts?.map((disjunct) =>
        disjunct === test || scenarios[i] === 'infeasible' ? scenarios[i]! : disjunct.getStatus(refuted),
      ),
    );
    return {
      scenarios,
      disjuncts: statuses.every((list) => list !== undefined) ? countStatuses(statuses.flat()) : null,
      gap: outside.gap.getStatus(refuted),
      invalid: outside.invalid.getStatus(refuted),
    };
  }
}
