import type { JudgedCase } from '../conformance/case-executor.js';
import { PostconditionProperty } from '../conformance/postcondition-property.js';
import type { Property } from '../conformance/property.js';
import { getScenarioForm } from '../conformance/test-process.js';
import { compilePredicate } from '../logic/evaluate.js';
import { and } from '../logic/terms/build.js';
import type { Term } from '../logic/terms/term.js';
import type { Value } from '../logic/values/value.js';
import type { Scenario } from '../scenarios/scenario.js';
import { shrinkInputs } from '../shrinking/shrink.js';
import type { Process } from '../sofl/specification.js';
import type { Target } from '../targets/target.js';
import { runPropertyCases, type Difference, type RunComparator } from './compare-runs.js';

const MAX_SHRINK_RUNS = 100;
/** The number of runs in which the original must repeat a result for it to count as deterministic. */
const REPEAT_COUNT = 32;

/** Compares a mutant with the original on inputs that are not among the recorded cases. */
export class WitnessFinder {
  /** The condition that valid inputs satisfy. */
  readonly pre: Term;
  private readonly postcondition: Property;
  private readonly findScenario: (inputValues: readonly Value[]) => Scenario | undefined;

  constructor(
    process: Process,
    private readonly original: Target,
    private readonly comparator: RunComparator,
    tolerance: number | undefined,
  ) {
    const form = getScenarioForm(process);
    this.pre = and(form.assumption, form.pre);
    this.postcondition = new PostconditionProperty(form, tolerance);
    const predicates = form.scenarios.map(({ guard }) => compilePredicate(and(this.pre, guard), form.inputVariables));
    this.findScenario = (inputValues) => form.scenarios.find((_, i) => predicates[i]!(inputValues));
  }

  /** Returns the difference on `inputValues`, provided that they are valid and that the original passes on them. */
  async compareOnInput(mutant: Target, inputValues: readonly Value[]): Promise<Difference | undefined> {
    const { original, postcondition: property } = this;
    const scenario = this.findScenario(inputValues);
    if (!scenario || property.findRepresentationError(original, inputValues, scenario) !== undefined) return undefined;
    const executions = await original.runCases([inputValues]);
    const verdict = property.judgeCase(inputValues, executions, scenario);
    if (verdict.kind !== 'pass') return undefined;
    const judgedCase: JudgedCase = {
      property,
      testCase: { scenario, origin: 'input', inputValues },
      executions,
      verdict,
    };
    return (await this.comparator.compareRuns(mutant, [judgedCase])).difference;
  }

  /** Returns false if the original does not repeat its result, so that `difference` cannot be attributed to a mutant. */
  async isReproducible({ original: { property, testCase, executions } }: Difference): Promise<boolean> {
    const repeatedCases = Array<readonly Value[]>(REPEAT_COUNT).fill(testCase.inputValues);
    const repeated = await runPropertyCases(property, this.original, repeatedCases);
    return repeated.every(
      (execution, i) => i % executions.length > 0 || this.comparator.areResultsEqual(execution, executions[0]!, true),
    );
  }

  /** Returns a difference of the same kind as `difference` on a simpler input. */
  async shrinkDifference(mutant: Target, difference: Difference): Promise<Difference> {
    const { property, testCase } = difference.original;
    if (property.relation !== undefined || difference.fault?.kind === 'timeout') return difference;
    let simplest = difference;
    const stillDiffers = async (inputValues: readonly Value[]): Promise<boolean> => {
      const candidate = await this.compareOnInput(mutant, inputValues);
      if (!candidate || candidate.fault?.kind !== difference.fault?.kind) return false;
      simplest = candidate;
      return true;
    };
    await shrinkInputs(property.variables, this.pre, testCase.inputValues, stillDiffers, MAX_SHRINK_RUNS);
    return simplest;
  }
}
