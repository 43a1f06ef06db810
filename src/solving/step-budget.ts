import { runWithStepBudget, tryWithinStepLimit, type EvaluationLimitError } from '../logic/limits.js';

/** Returns the result of `run`, or the `EvaluationLimitError` if it takes more than `maxSteps` evaluator steps. */
export function tryWithinBudget<T>(maxSteps: number, run: () => T): T | EvaluationLimitError {
  return runWithStepBudget(maxSteps, () => tryWithinStepLimit(run, undefined));
}
