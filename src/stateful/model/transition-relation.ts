import { hasChoice } from '../../logic/analysis/totality.js';
import { backend } from '../../logic/compiler/compiler.js';
import { planEnumeration, type Enumerator } from '../../logic/enumeration/enumerate.js';
import { compilePredicate } from '../../logic/evaluate.js';
import { EvaluationLimitError, tryWithinStepLimit } from '../../logic/limits.js';
import { and, createTypeTest, reference } from '../../logic/terms/build.js';
import { memoizeByIdentity } from '../../logic/terms/traverse.js';
import type { Value } from '../../logic/values/value.js';
import { ChoiceExplorer } from './choice-explorer.js';
import type { Operation } from './system-model.js';

type Values = readonly Value[];

/** The results that one operation allows, given its input values and any subset of the results. */
export class TransitionRelation {
  private readonly isValid: (inputValues: Values) => boolean;
  private readonly guards: readonly ((inputValues: Values) => boolean)[];
  private readonly choices: ChoiceExplorer | undefined;
  private readonly enumerators = new Map<string, Enumerator>();

  constructor(private readonly operation: Operation) {
    const { process, inputVariables, assumption, pre, scenarios } = operation.form;
    const typed = process.inputs.map((input) => createTypeTest(reference(input), input.type));
    this.isValid = compilePredicate(and(...typed, assumption, pre), inputVariables);
    this.guards = scenarios.map(({ guard }) => compilePredicate(guard, inputVariables));
    this.choices = hasChoice(process.post) ? new ChoiceExplorer() : undefined;
  }

  /** Returns the index of the first scenario whose test condition `inputValues` satisfy, or -1. */
  findScenarioIndex(inputValues: Values): number {
    return this.isValid(inputValues) ? this.guards.findIndex((guard) => guard(inputValues)) : -1;
  }

  isInScenario(inputValues: Values, scenarioIndex: number): boolean {
    return this.isValid(inputValues) && this.guards[scenarioIndex]!(inputValues);
  }

  /**
   * Calls `visit` with each allowed list of results that agrees with the defined elements of `knownResults`, until it
   * returns true. Returns the reason if results may have been missed, and otherwise undefined.
   */
  enumerateResults(
    inputValues: Values,
    knownResults: readonly (Value | undefined)[],
    visit: (results: Values, scenarioIndex: number) => boolean,
  ): string | undefined {
    const { choices, guards } = this;
    const { results } = this.operation.form;
    const mask = results.map((_, i) => (knownResults[i] === undefined ? '0' : '1')).join('');
    const knownValues = inputValues.concat(knownResults.filter((value) => value !== undefined));
    let isComplete = true;
    let isStopped = false;
    const enumerateScenario = (scenarioIndex: number): void => {
      if (isStopped) return;
      const { complete } = this.getEnumerator(choices ? -1 : scenarioIndex, mask)(knownValues, (slots) => {
        let slot = knownValues.length;
        const values = results.map((_, i) => (mask[i] === '1' ? knownResults[i] : slots[slot++]) as Value);
        return (isStopped = visit(values, scenarioIndex));
      });
      isComplete &&= complete;
    };
    const limit = tryWithinStepLimit(() => {
      if (choices)
        choices.forEachCombination(() => enumerateScenario(Math.max(0, this.findScenarioIndex(inputValues))));
      else guards.forEach((guard, i) => guard(inputValues) && enumerateScenario(i));
    }, undefined);
    if (limit instanceof EvaluationLimitError) return limit.message;
    return isComplete ? undefined : 'the postcondition allows more states than can be enumerated';
  }

  /** The index -1 selects the whole postcondition, since derivation may duplicate a choice. */
  private getEnumerator(scenarioIndex: number, mask: string): Enumerator {
    return this.enumerators.getOrInsertComputed(`${scenarioIndex}:${mask}`, () => {
      const { process, inputVariables, results, scenarios } = this.operation.form;
      const [known, unknowns] = ['1', '0'].map((bit) => results.filter((_, i) => mask[i] === bit));
      const defining = this.choices?.controlChoices(process.post) ?? scenarios[scenarioIndex]!.defining;
      return planEnumeration(backend, [...inputVariables, ...known!], unknowns!, and(defining, ...process.obligations));
    });
  }
}

export const getTransitionRelation = memoizeByIdentity((operation: Operation) => new TransitionRelation(operation));
