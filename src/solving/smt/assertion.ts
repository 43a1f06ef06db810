// Assertions about terms, and the validation of solver models against them with the evaluator.
import { compileTerm } from '../../logic/evaluate.js';
import { EvaluationLimitError } from '../../logic/limits.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { conformsToType } from '../../logic/values/type-membership.js';
import type { Value } from '../../logic/values/value.js';

/** A requirement on the value of `term`. `untrue` means false or undefined. */
export interface Assertion {
  readonly term: Term;
  readonly is: 'true' | 'untrue' | 'undefined';
}

export type ModelValidator = (values: readonly Value[]) => boolean;

/** Returns a validator that checks each value against its variable's type, and then calls `validate`. */
export function addTypeValidation(variables: readonly Variable[], validate: ModelValidator): ModelValidator {
  return (values) => {
    try {
      return variables.every(({ type }, i) => conformsToType(values[i]!, type)) && validate(values);
    } catch (error) {
      if (error instanceof EvaluationLimitError) return false;
      throw error;
    }
  };
}

/** Returns a validator that evaluates `assertions`. They are compiled lazily, because many queries have no model. */
export function createModelValidator(assertions: readonly Assertion[], variables: readonly Variable[]): ModelValidator {
  let compiled: ReturnType<typeof compileTerm>[] | undefined;
  return addTypeValidation(variables, (values) => {
    compiled ??= assertions.map(({ term }) => compileTerm(term, variables));
    return assertions.every(({ is }, i) => {
      const value = compiled![i]!(values);
      return is === 'undefined' ? value === undefined : (value === true) === (is === 'true');
    });
  });
}
