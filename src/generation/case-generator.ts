import type { Trace } from '../flow/graph.js';
import { getEvaluationStepCount } from '../logic/evaluate.js';
import { and, isConstant } from '../logic/terms/build.js';
import type { Term } from '../logic/terms/term.js';
import type { Value } from '../logic/values/value.js';
import { createResultEnumerator } from '../oracle/expected-results.js';
import type { Scenario, ScenarioForm } from '../scenarios/scenario.js';
import { getTestRequirements } from '../scenarios/test-requirements.js';
import { isRefutedByPresolver } from '../solving/smt/solve.js';
import type { SolverResult } from '../solving/solver-result.js';
import { findAdjacentInputs } from './adjacent-inputs.js';
import { CompiledSpace } from './model/compiled-space.js';
import type { InputSpace, OutputModel, SampleOrigin, SamplingOptions } from './model/input-space.js';
import { createScenarioPartition } from './model/scenario-partition.js';
import { createInputSpace } from './samples.js';
import { SeedCorpus } from './seed-corpus.js';
import { VibrationSampler } from './vibration-sampler.js';

/**
 * Average evaluator steps allowed for computing the results of a candidate. Over budget, candidates are scored without
 * result features.
 */
const STEPS_PER_RESULT = 500;

export type CaseOrigin = SampleOrigin | 'gap' | 'invalid';

export interface Case {
  /** Absent for the origins `gap` and `invalid`. */
  readonly scenario: Scenario | undefined;
  readonly origin: CaseOrigin;
  readonly inputValues: readonly Value[];
  /** True if the case was generated from execution feedback. */
  readonly isFeedbackDirected?: boolean | undefined;
}

/** Returns the input space of `form`, with one partition for each of `scenarios`. */
export function createScenarioSpace(form: ScenarioForm, scenarios: readonly Scenario[] = form.scenarios): InputSpace {
  const computeExpected = createResultEnumerator(form);
  const findResults: OutputModel['findResults'] = (inputValues, partitionIndex) => {
    const result = computeExpected(inputValues, scenarios[partitionIndex]);
    return result.kind === 'result' ? result.results : undefined;
  };
  let stepBalance = 0;
  return {
    variables: form.inputVariables,
    condition: and(form.assumption, form.pre),
    partitions: scenarios.map((scenario) => createScenarioPartition(form, scenario)),
    outputs: {
      variables: form.results,
      definingConditions: scenarios.map(({ defining }) => defining),
      findResults,
      computeResults: (inputValues, partitionIndex) => {
        stepBalance += STEPS_PER_RESULT;
        if (stepBalance < 0) return undefined;
        const initialSteps = getEvaluationStepCount();
        const results = findResults(inputValues, partitionIndex);
        stepBalance -= getEvaluationStepCount() - initialSteps;
        return results;
      },
    },
  };
}

/** Generates the cases of one process, in order of decreasing coverage gain. */
export class CaseGenerator {
  /** For each scenario without a case, the solver result for its test condition. */
  readonly uncoveredScenarios: ReadonlyMap<Scenario, SolverResult>;
  /** The test requirements that were proved unsatisfiable. */
  readonly unsatisfiableRequirements: Set<Term>;
  private readonly sampler: VibrationSampler;
  private readonly pendingOrigins: ('gap' | 'invalid')[] = ['gap', 'invalid'];
  private caseCount: number = 0;

  constructor(
    private readonly form: ScenarioForm,
    private readonly options: SamplingOptions,
  ) {
    const requirements = getTestRequirements(form);
    this.sampler = new VibrationSampler(createScenarioSpace(form), options);
    const { uncoveredPartitions, unsatisfiableDisjuncts } = this.sampler.corpus;
    this.uncoveredScenarios = new Map(
      [...uncoveredPartitions].map(([partitionIndex, result]) => [form.scenarios[partitionIndex]!, result]),
    );
    this.unsatisfiableRequirements = new Set(unsatisfiableDisjuncts);
    for (const [scenario, { kind }] of this.uncoveredScenarios)
      if (kind === 'unsat') this.unsatisfiableRequirements.add(requirements.scenarios.get(scenario)!.test);
  }

  nextCase(): Case | undefined {
    // The `gap` and `invalid` cases follow the first case of each scenario.
    const outsideCase =
      this.caseCount++ > this.form.scenarios.length && this.pendingOrigins.length > 0
        ? this.nextOutsideCase()
        : undefined;
    if (outsideCase) return outsideCase;
    const sample = this.sampler.nextSample();
    return sample
      ? {
          scenario: this.form.scenarios[sample.partitionIndex],
          origin: sample.origin,
          inputValues: sample.values,
          isFeedbackDirected: sample.isFeedbackDirected,
        }
      : this.nextOutsideCase();
  }

  /**
   * Returns a case for `inputValues` found by analyzing the implementation, or `undefined` if they are invalid or were
   * already emitted.
   */
  registerInputs(inputValues: readonly Value[]): Case | undefined {
    const partitionIndex = this.sampler.registerInputs(inputValues);
    return partitionIndex < 0
      ? undefined
      : { scenario: this.form.scenarios[partitionIndex], origin: 'vibration', inputValues, isFeedbackDirected: true };
  }

  recordTrace({ scenario, origin, inputValues }: Case, trace: Trace): void {
    if (origin === 'gap' || origin === 'invalid') return;
    this.sampler.recordTrace(
      { values: inputValues, partitionIndex: this.form.scenarios.indexOf(scenario!), origin },
      trace,
    );
  }

  private nextOutsideCase(): Case | undefined {
    for (let origin = this.pendingOrigins.shift(); origin; origin = this.pendingOrigins.shift()) {
      const condition = getTestRequirements(this.form)[origin];
      if (isConstant(condition, false)) continue;
      // Most specifications have no gap, and proving that costs less than searching for one.
      if (isRefutedByPresolver(condition, this.form.inputVariables)) {
        this.unsatisfiableRequirements.add(condition);
        continue;
      }
      const { seed, isTokenBased } = this.options;
      const outsideSpace = new CompiledSpace(createInputSpace(this.form.inputVariables, condition), {
        seed,
        isTokenBased,
      });
      const { entries, uncoveredPartitions } = new SeedCorpus(outsideSpace, 1);
      if (entries[0]) {
        // The samples of boundary goals are the most likely to have a neighbour outside.
        const validInputs = this.sampler.corpus.entries.toSorted((a, b) => Number(!a.goal) - Number(!b.goal));
        const adjacentInputs = findAdjacentInputs(
          outsideSpace,
          validInputs.map(({ values }) => values),
        );
        return { scenario: undefined, origin, inputValues: adjacentInputs ?? entries[0].values };
      }
      if (uncoveredPartitions.get(0)?.kind === 'unsat') this.unsatisfiableRequirements.add(condition);
    }
    return undefined;
  }
}
