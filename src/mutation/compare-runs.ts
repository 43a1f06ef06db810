// Differential execution of one mutant against the recorded runs of the original.
import type { JudgedCase } from '../conformance/case-executor.js';
import type { Property } from '../conformance/property.js';
import type { Type } from '../logic/terms/type.js';
import { areValuesEqual, type Value } from '../logic/values/value.js';
import type { Fault } from '../oracle/judge-call.js';
import { hasReals, unifyCloseReals } from '../oracle/tolerance.js';
import { getResultVariables, type Process } from '../sofl/specification.js';
import type { Execution, Target } from '../targets/target.js';

/** Batches start with one case and grow by this factor, since most mutants fail on one of the first cases. */
const BATCH_GROWTH_FACTOR = 4;
const MAX_BATCH_SIZE = 1024;

/** A case that the original passes, on which a mutant behaves differently. */
export interface Difference {
  readonly original: JudgedCase;
  readonly executions: readonly Execution[];
  /** Undefined if the specification allows the mutant's result. */
  readonly fault: Fault | undefined;
}

export interface ComparisonResult {
  /** The first difference with a fault, or else the first one without. */
  readonly difference: Difference | undefined;
  readonly caseCount: number;
}

/** Returns the executions of the runs of `cases`, in order. */
export function runPropertyCases(
  property: Property,
  target: Target,
  cases: readonly (readonly Value[])[],
): Promise<Execution[]> {
  return (
    property.runChainedCases?.(target, cases) ??
    target.runCases(cases.flatMap((values) => property.getRunInputs(values)))
  );
}

export class RunComparator {
  private readonly resultTypes: readonly Type[];

  /** `tolerance` is the relative difference up to which reals count as equal, in addition to rounding. */
  constructor(
    private readonly process: Process,
    private readonly tolerance: number = 0,
  ) {
    this.resultTypes = getResultVariables(process).map(({ type }) => type);
  }

  /**
   * Returns true if both executions returned equal results. With `allowsRounding`, both must be runs of this process,
   * and reals are compared up to `tolerance`.
   */
  areResultsEqual({ outcome: a }: Execution, { outcome: b }: Execution, allowsRounding: boolean): boolean {
    if (a.kind !== 'returned' || b.kind !== 'returned') return false;
    const types = this.resultTypes;
    let values = [...a.results, ...b.results];
    if (allowsRounding && types.some(hasReals))
      values = unifyCloseReals(values, [...types, ...types], { relative: this.tolerance, errorBound: 0 });
    return a.results.every((_, i) => areValuesEqual(values[i]!, values[a.results.length + i]!));
  }

  private findDifference(original: JudgedCase, executions: readonly Execution[]): Difference | undefined {
    const { property, testCase } = original;
    if (executions.every((execution, i) => this.areResultsEqual(execution, original.executions[i]!, false)))
      return undefined;
    const verdict = property.judgeCase(testCase.inputValues, executions, testCase.scenario);
    if (verdict.kind === 'fail') return { original, executions, fault: verdict.fault };
    // A relation does not check the postcondition, so passing it does not show that the specification allows a result.
    const isConclusive = property.relation === undefined || this.process.status !== 'testable';
    const isAllowedDifference =
      verdict.kind === 'pass' && isConclusive && !this.areResultsEqual(executions[0]!, original.executions[0]!, true);
    return isAllowedDifference ? { original, executions, fault: undefined } : undefined;
  }

  /** Runs `cases` on `target`, up to the first that fails. */
  async compareRuns(target: Target, cases: readonly JudgedCase[]): Promise<ComparisonResult> {
    let allowedDifference: Difference | undefined;
    let caseCount = 0;
    let batchSize = 1;
    for (const [property, propertyCases] of Map.groupBy(cases, ({ property }) => property)) {
      while (propertyCases.length > 0) {
        const batch = propertyCases.splice(0, batchSize);
        batchSize = Math.min(MAX_BATCH_SIZE, batchSize * BATCH_GROWTH_FACTOR);
        const executions = await runPropertyCases(
          property,
          target,
          batch.map(({ testCase }) => testCase.inputValues),
        );
        const runsPerCase = executions.length / batch.length;
        for (const [i, original] of batch.entries()) {
          const difference = this.findDifference(original, executions.slice(i * runsPerCase, (i + 1) * runsPerCase));
          caseCount++;
          if (difference?.fault) return { difference, caseCount };
          allowedDifference ??= difference;
        }
      }
    }
    return { difference: allowedDifference, caseCount };
  }
}
