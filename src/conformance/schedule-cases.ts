import { CaseGenerator, type Case } from '../generation/case-generator.js';
import { generateSamples } from '../generation/samples.js';
import { and, or } from '../logic/terms/build.js';
import type { Value } from '../logic/values/value.js';
import { DEFAULT_SEED } from '../suites/options.js';
import type { CaseExecutor } from './case-executor.js';
import { toCaseSource } from './case-source.js';
import { createExclusionListener, getScenarioRegions } from '../generation/limit-exclusions.js';
import type { MetamorphicProperty } from './metamorphic-property.js';
import type { TestOptions } from './options.js';
import type { Property } from './property.js';

/** Symbolic exploration starts after this many cases, or after half of the case budget if that is less. */
const CASES_BEFORE_EXPLORATION = 3000;

/** The properties that the implementation of one process must satisfy. */
export interface ProcessProperties {
  readonly postcondition: Property;
  readonly relations: readonly MetamorphicProperty[];
}

/** Generates and runs up to `budget` cases, split equally between the scenarios and each of `relations`. */
export async function runGeneratedCases(
  executor: CaseExecutor,
  { postcondition, relations }: ProcessProperties,
  budget: number,
  options: TestOptions,
): Promise<void> {
  const { seed = DEFAULT_SEED, strategy, extremes } = options;
  const { target, collector } = executor;
  const sampling = {
    seed,
    strategy,
    extremes: extremes ? target.maxInteger : undefined,
    isTokenBased: target.isTokenBased,
    dictionary: target.literals,
  };
  const hasScenarios = collector.form.process.status === 'testable';
  let remainingBudget = budget;
  for (const [i, property] of relations.entries()) {
    const region = { variables: property.variables, condition: property.declared.pre, terms: [] };
    const onLimitExceeded = createExclusionListener(collector, () => [region]);
    const generateTuples = function* (): Generator<Case> {
      for (const inputValues of generateSamples(region.variables, region.condition, { ...sampling, onLimitExceeded }))
        yield { scenario: undefined, origin: 'vibration', inputValues };
    };
    remainingBudget -= await executor.executeCases(
      property,
      toCaseSource(generateTuples()),
      Math.floor(remainingBudget / (relations.length - i + (hasScenarios ? 1 : 0))),
    );
  }
  if (!hasScenarios) return;

  const onLimitExceeded = createExclusionListener(collector, () => getScenarioRegions(collector.form));
  const generator = new CaseGenerator(collector.form, {
    ...sampling,
    onLimitExceeded,
    sampleCache: options.history?.getSampleCache(collector.form.process),
  });
  collector.scenarioCoverage.refuted = generator.unsatisfiableRequirements;
  if (target.explorePaths) {
    remainingBudget -= await executor.executeCases(
      postcondition,
      generator,
      Math.min(CASES_BEFORE_EXPLORATION, Math.ceil(remainingBudget / 2)),
    );
    const exploredCases = exploreTarget(executor).flatMap((inputValues) => generator.registerInputs(inputValues) ?? []);
    remainingBudget -= await executor.executeCases(postcondition, toCaseSource(exploredCases), remainingBudget);
  }
  await executor.executeCases(postcondition, generator, remainingBudget);
}

/**
 * Explores the target symbolically, and records the paths proved infeasible. Returns inputs that reach uncovered paths
 * or may violate the postcondition.
 */
export function exploreTarget({ target, collector, isActive }: CaseExecutor): readonly (readonly Value[])[] {
  const { form, pathCoverage, notes, samples } = collector;
  if (!target.explorePaths || !pathCoverage || !isActive) return [];
  const post = and(
    or(...form.scenarios.map(({ guard, defining }) => and(guard, defining))),
    ...form.process.obligations,
  );
  const executedInputs = [...new Set([...pathCoverage.witnesses, ...samples.map(({ inputValues }) => inputValues)])];
  const { inputs, infeasible, bounds } = target.explorePaths(
    { pre: and(form.assumption, form.pre), post },
    pathCoverage.uncovered,
    executedInputs,
  );
  pathCoverage.markInfeasible(infeasible);
  notes.push(...bounds);
  return inputs;
}
