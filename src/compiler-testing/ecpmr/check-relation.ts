import { printTerm } from '../../logic/terms/print.js';
import type { EquivalenceClass } from '../../snl/paths/equivalence-classes.js';
import type { ProgramTestResult } from '../compiler-harness.js';
import type { CompilerTestFailure } from '../differential-oracle.js';
import type { TestProgram } from '../programs/test-program.js';
import type { ClassMapping, ViolatedRelation } from '../result.js';
import { getRunKey, type RunPlan } from './plan-runs.js';
import type { RelationConfirmation, RunTuple } from './relations/confirm-relation.js';

/** Test results for the slice of `equivalenceClass`, or for the whole program if that is undefined. */
export interface CompiledSlice {
  readonly equivalenceClass: EquivalenceClass | undefined;
  readonly testProgram: TestProgram;
  readonly testResult: ProgramTestResult;
}

export interface RelationCheck {
  readonly mappings: readonly ClassMapping[];
  /** For each failure, the first violating tuple that contains its run. */
  readonly violations: ReadonlyMap<CompilerTestFailure, Omit<ViolatedRelation, 'origin'>>;
}

/** Class ID reported for an input outside the partition's bounds, which runs on the whole program. */
const WHOLE_PROGRAM_CLASS_ID = 'whole';

/** ECPMR phase 6: checks a relation on the compiled slices, taking each run from the slice of its input's class. */
export function checkRelation(
  { relation, tuplesByMapping, evaluateRelation }: RelationConfirmation,
  { tuples: plannedTuples }: RunPlan,
  slices: readonly CompiledSlice[],
  applyDialect: (testProgram: TestProgram) => string,
): RelationCheck {
  const violations = new Map<CompilerTestFailure, Omit<ViolatedRelation, 'origin'>>();

  /** Returns undefined if some run of `tuple` was not executed. */
  const isViolated = (tuple: RunTuple): boolean | undefined => {
    const executedRuns = tuple.runs.map((run, i) => {
      const { testProgram, testResult } = slices.find(({ equivalenceClass }) => equivalenceClass === tuple.classes[i])!;
      const result = testResult.results.find((item) => getRunKey(item.run) === getRunKey(run));
      return result && { ...result, testProgram };
    });
    if (!executedRuns.every((item) => item !== undefined)) return undefined;
    const failures = executedRuns.flatMap(({ failure }) => failure ?? []);
    const outputs = executedRuns.map(({ failure, observation }) => failure?.actual ?? observation.values);
    if (failures.length === 0 || evaluateRelation(tuple, outputs) === true) return false;
    const runs = executedRuns.map(({ testProgram, run: { input, expected } }, i) => ({
      name: relation.runs[i]!.name,
      class: tuple.classes[i]?.id ?? WHOLE_PROGRAM_CLASS_ID,
      program: applyDialect(testProgram),
      input,
      expected,
      actual: outputs[i]!,
    }));
    const violation = { name: relation.name, pre: printTerm(relation.pre), post: printTerm(relation.post), runs };
    for (const failure of failures) violations.getOrInsert(failure, violation);
    return true;
  };

  const mappings = tuplesByMapping.map((tuples) => {
    const verdicts = tuples.filter((tuple) => plannedTuples.has(tuple)).flatMap((tuple) => isViolated(tuple) ?? []);
    const classes = tuples[0]!.classes.map((equivalenceClass) => equivalenceClass?.id ?? WHOLE_PROGRAM_CLASS_ID);
    return { classes, tuples: verdicts.length, broken: verdicts.filter(Boolean).length };
  });
  return { mappings, violations };
}
