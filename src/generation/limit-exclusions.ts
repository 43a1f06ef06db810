import { createPowerApproximator } from './model/approximate-powers.js';
import { createScenarioPartition } from './model/scenario-partition.js';
import { compileTerm } from '../logic/evaluate.js';
import { EvaluationLimitError, tryWithinStepLimit } from '../logic/limits.js';
import { and, getConjuncts } from '../logic/terms/build.js';
import type { Term, Variable } from '../logic/terms/term.js';
import { areValuesEqual, type Value } from '../logic/values/value.js';
import { createIncompleteReason, type IncompleteReason } from '../scenarios/incomplete.js';
import type { ScenarioForm } from '../scenarios/scenario.js';
import { clampUnboundedInputs } from './unbounded-inputs.js';

/** Maximum number of excluded inputs that are examined, since each may cost an evaluation up to the step limit. */
const MAX_EXAMINED_INPUTS = 8;

/** A set of inputs, and the terms that are evaluated to generate a case in it. */
export interface InputRegion {
  readonly variables: readonly Variable[];
  readonly condition: Term;
  readonly terms: readonly Term[];
}

/** Receives the reasons and notes about the excluded inputs of `form`. */
interface ExclusionLog {
  readonly form: ScenarioForm;
  readonly exclusionReasons: IncompleteReason[];
  readonly notes: string[];
}

export function getScenarioRegions(form: ScenarioForm): InputRegion[] {
  return form.scenarios.map((scenario) => ({
    variables: form.inputVariables,
    condition: and(form.assumption, form.pre, scenario.guard),
    terms: createScenarioPartition(form, scenario).resultSubterms.map(createPowerApproximator()),
  }));
}

/** Returns the limit that evaluating `region` on `values` exceeds, unless `values` are known to be outside it. */
function findExceededLimit({ variables, condition, terms }: InputRegion, values: readonly Value[]): string | undefined {
  const evaluate = (term: Term): unknown => tryWithinStepLimit(compileTerm(term, variables), values);
  const truths = getConjuncts(condition).map(evaluate);
  if (truths.includes(false)) return undefined;
  const isLimitError = (result: unknown): result is EvaluationLimitError => result instanceof EvaluationLimitError;
  return (truths.find(isLimitError) ?? terms.values().map(evaluate).find(isLimitError))?.message;
}

/**
 * Returns a listener for inputs that generation rejects because they exceed a limit of the evaluator. An input within
 * the explicit bounds of its region adds to `exclusionReasons`. No evaluator covers an unbounded input, so
 * that is only a note.
 */
export function createExclusionListener(
  { form: { process }, exclusionReasons, notes }: ExclusionLog,
  getRegions: () => readonly InputRegion[],
): (values: readonly Value[]) => void {
  let examinedCount = 0;
  let hasNote = false;
  return (values) => {
    if (exclusionReasons.length > 0 || examinedCount++ >= MAX_EXAMINED_INPUTS) return;
    for (const region of getRegions()) {
      const limit = findExceededLimit(region, values);
      if (limit === undefined) continue;
      const clamped = clampUnboundedInputs(region.variables, region.condition, values);
      if (areValuesEqual(clamped, values) || findExceededLimit(region, clamped) !== undefined) {
        const message = `a limit of the evaluator excludes inputs of ${process.name} (${limit})`;
        exclusionReasons.push(createIncompleteReason('evaluation-limit', process, message));
      } else if (!hasNote) {
        hasNote = true;
        notes.push(
          `large values of an unbounded input exceed a limit of the evaluator, and are not generated: ${limit}`,
        );
      }
      return;
    }
  };
}
