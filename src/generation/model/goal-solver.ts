import { and } from '../../logic/terms/build.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { memoizeByIdentity } from '../../logic/terms/traverse.js';
import { fromDouble, isNum, toDouble } from '../../logic/values/number.js';
import { findValue, type Scalar } from '../../logic/values/traverse.js';
import { areValuesEqual, type Value } from '../../logic/values/value.js';
import type { ConstructionBudget } from '../../solving/constructive/constructive-solver.js';
import type { ValueConstructor } from '../../solving/constructive/value-constructor.js';
import type { LocalSearchSolver } from '../../solving/local-search/local-search-solver.js';
import type { LocalSearchBudget, LocalSearchOptions } from '../../solving/local-search/restart-solver.js';
import { solveQuery, type PortfolioStages } from '../../solving/portfolio.js';
import { runSolverSession } from '../../solving/smt/solve.js';
import type { SolverResult } from '../../solving/solver-result.js';
import type { Query } from '../../solving/solver.js';
import type { InputValidator } from './input-validator.js';

export interface GoalOptions
  extends
    Pick<PortfolioStages, 'presolve' | 'enumeration' | 'smt'>,
    Pick<Query, 'fixedValues'>,
    Pick<LocalSearchOptions, 'pickStart'> {
  readonly localSearch?: LocalSearchBudget | undefined;
  readonly construction?: ConstructionBudget | undefined;
  readonly localSearchRetry?: LocalSearchBudget | undefined;
  /** If true, an SMT model is minimized, and the magnitude limit is raised to admit it. */
  readonly isRequired?: boolean;
}

/** Finds valid inputs that satisfy a goal. */
export class GoalSolver {
  /** Memoized, so that repeated queries for one `goal` array share an enumeration plan. */
  private readonly getConditions = memoizeByIdentity((goal: readonly Term[]) => [...goal, ...this.conditions]);

  /** Every solution also satisfies `conditions`, and is accepted by `validator`. */
  constructor(
    private readonly variables: readonly Variable[],
    private readonly conditions: readonly Term[],
    private readonly localSearch: LocalSearchSolver,
    private readonly valueConstructor: ValueConstructor,
    private readonly validator: InputValidator,
  ) {}

  /** Returns valid inputs near `start` that also satisfy `goal`, found by local search, or `undefined`. */
  repairInputs(goal: readonly Term[], start: readonly Value[], maxRounds: number): readonly Value[] | undefined {
    const values = this.localSearch.repairValues([...goal, ...this.conditions], start, maxRounds);
    return values && !this.findRejectionReason(values, false) ? values : undefined;
  }

  /**
   * Like `repairInputs`, for a random candidate: the search has a small step budget, and the caller
   * validates the result with `findCandidatePartitionIndex`.
   */
  repairCandidate(goal: readonly Term[], start: readonly Value[], maxRounds: number): readonly Value[] | undefined {
    const values = this.localSearch.repairCandidate([...goal, ...this.conditions], start, maxRounds);
    return values?.every(isExactAsDouble) ? values : undefined;
  }

  /** Searches for valid inputs that satisfy `goal`, with the stages of the portfolio that `options` has. */
  findInputs(goal: readonly Term[], options: GoalOptions): SolverResult {
    const {
      fixedValues,
      pickStart,
      isRequired = false,
      presolve,
      localSearch,
      localSearchRetry,
      enumeration,
      smt,
    } = options;
    const start = { search: this.localSearch, pickStart };
    return solveQuery(
      {
        variables: this.variables,
        conditions: this.getConditions(goal),
        fixedValues,
        findRejectionReason: (values, solverKind) =>
          this.findRejectionReason(values, isRequired && solverKind === 'smt'),
      },
      {
        presolve,
        localSearch: localSearch && { ...localSearch, ...start },
        construction: options.construction && { ...options.construction, valueConstructor: this.valueConstructor },
        enumeration,
        smt: smt && { preferSmall: isRequired, ...smt },
        localSearchRetry: localSearchRetry && { ...localSearchRetry, ...start },
      },
    );
  }

  /** Queries the SMT solver for many goals, which share one incremental context for `conditions`. */
  solveGoals(
    budgetFactor: number,
    callback: (solveGoal: (goal: readonly Term[]) => readonly Value[] | undefined) => void,
  ): void {
    runSolverSession(this.variables, and(...this.conditions), (checkSat) =>
      callback((goal) => {
        const result = checkSat(and(...goal), { budgetFactor });
        return result.kind === 'sat' && !this.findRejectionReason(result.values, false) ? result.values : undefined;
      }),
    );
  }

  private findRejectionReason(values: readonly Value[], canRaiseLimit: boolean): string | undefined {
    if (!values.every(isExactAsDouble)) return 'the only inputs found have no exact decimal form';
    const isValid = canRaiseLimit ? this.validator.admitInputs(values) : this.validator.findPartitionIndex(values) >= 0;
    return isValid ? undefined : 'the only inputs found are too large to evaluate';
  }
}

/** Returns true if every rational in `value` round-trips through a double. */
function isExactAsDouble(value: Value): boolean {
  return findValue(value, isInexactRational) === undefined;
}

function isInexactRational(scalar: Scalar): boolean {
  return typeof scalar === 'object' && isNum(scalar) && !areValuesEqual(fromDouble(toDouble(scalar)), scalar);
}
