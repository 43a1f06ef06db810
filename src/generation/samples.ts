import { TRUE } from '../logic/terms/build.js';
import type { Term, Variable } from '../logic/terms/term.js';
import type { Value } from '../logic/values/value.js';
import { getDisjuncts } from '../scenarios/test-requirements.js';
import type { InputSpace, SamplingOptions } from './model/input-space.js';
import { VibrationSampler } from './vibration-sampler.js';

/**
 * Returns the space of all values of `variables` that satisfy `condition`. The atomic predicates in `observedTerms` are
 * also vibrated.
 */
export function createInputSpace(
  variables: readonly Variable[],
  condition: Term,
  observedTerms: readonly Term[] = [],
): InputSpace {
  const disjuncts = getDisjuncts(condition) ?? [];
  return {
    variables,
    condition,
    partitions: [{ guard: TRUE, disjuncts, resultSubterms: observedTerms, isDeterministic: true }],
  };
}

/** Yields distinct values of `variables` that satisfy `condition`, in order of decreasing coverage gain. */
export function* generateSamples(
  variables: readonly Variable[],
  condition: Term,
  options: SamplingOptions & { readonly observedTerms?: readonly Term[] },
): Generator<readonly Value[]> {
  const sampler = new VibrationSampler(createInputSpace(variables, condition, options.observedTerms), options);
  for (let sample = sampler.nextSample(); sample; sample = sampler.nextSample()) yield sample.values;
}
