/**
 * Maximum steps in one evaluation. A step is a loop iteration, a call or an allocated collection element, so this also
 * bounds quantifier ranges.
 */
export const MAX_EVALUATION_STEPS = 5_000_000;
const MAX_COLLECTION_SIZE = 1_000_000;
/** Maximum depth of recursion that is not linear. Linear recursion is bounded only by the step limit. */
export const MAX_RECURSION_DEPTH = 5000;
/** Maximum bit length of a numerator or denominator: about 4,900 decimal digits. */
export const MAX_NUMBER_BITS = 16_384;

/** Thrown when an evaluation exceeds a resource limit, so that its result is unknown. */
export class EvaluationLimitError extends Error {
  override readonly name = 'EvaluationLimitError';
}

/** The step and recursion counters, which compiled code mutates. `ceiling` is `Infinity` between evaluations. */
export const meter = { steps: 0, ceiling: Infinity, depth: 0, evaluations: 0, activations: 0 };

export function throwStepLimitError(): never {
  throw new EvaluationLimitError(`the evaluation takes more than ${MAX_EVALUATION_STEPS} steps`);
}

export function throwDepthLimitError(): never {
  throw new EvaluationLimitError(`calls nest more than ${MAX_RECURSION_DEPTH} deep`);
}

export function chargeSteps(steps: number): void {
  if ((meter.steps += steps) > meter.ceiling) throwStepLimitError();
}

/** Checks the size limit and charges `size` steps, before a collection of that size is allocated. */
export function chargeAllocation(size: number): void {
  if (size > MAX_COLLECTION_SIZE)
    throw new EvaluationLimitError(`a collection has more than ${MAX_COLLECTION_SIZE} members`);
  chargeSteps(size);
}

/** Calls `run(argument)` under the step limit. A nested evaluation shares the step budget of the outermost one. */
export function runWithStepLimit<A, R>(run: (argument: A) => R, argument: A): R {
  const { ceiling, depth } = meter;
  if (ceiling === Infinity) meter.ceiling = meter.steps + MAX_EVALUATION_STEPS;
  meter.evaluations++;
  try {
    return run(argument);
  } catch (error) {
    throw error instanceof RangeError ? new EvaluationLimitError('the evaluation nests too deeply') : error;
  } finally {
    meter.ceiling = ceiling;
    meter.depth = depth;
  }
}

/**
 * Calls `run`, and gives all of its evaluations together at most `maxSteps` steps. The evaluations after that throw
 * `EvaluationLimitError`.
 */
export function runWithStepBudget<R>(maxSteps: number, run: () => R): R {
  const { ceiling } = meter;
  meter.ceiling = Math.min(ceiling, meter.steps + Math.min(maxSteps, MAX_EVALUATION_STEPS));
  try {
    return run();
  } finally {
    meter.ceiling = ceiling;
  }
}

/** Like `runWithStepLimit`, but returns the `EvaluationLimitError` instead of throwing it. */
export function tryWithinStepLimit<A, R>(run: (argument: A) => R, argument: A): R | EvaluationLimitError {
  try {
    return runWithStepLimit(run, argument);
  } catch (error) {
    if (error instanceof EvaluationLimitError) return error;
    throw error;
  }
}
