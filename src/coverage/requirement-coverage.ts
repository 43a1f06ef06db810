import { CaseGenerator, createScenarioSpace } from '../generation/case-generator.js';
import { CompiledSpace } from '../generation/model/compiled-space.js';
import type { SamplingOptions } from '../generation/model/input-space.js';
import { SeedCorpus } from '../generation/seed-corpus.js';
import { compilePredicate } from '../logic/evaluate.js';
import { and, or } from '../logic/terms/build.js';
import { printTerm } from '../logic/terms/print.js';
import type { Term } from '../logic/terms/term.js';
import { hashTerm } from '../logic/values/hash.js';
import type { Value } from '../logic/values/value.js';
import { inputsToJson } from '../scenarios/case-json.js';
import type { ScenarioForm } from '../scenarios/scenario.js';
import { getTestRequirements } from '../scenarios/test-requirements.js';
import { countStatuses, type MissedRequirement, type StatusCounts } from './result.js';

/** Number of generated cases, besides one per scenario, that are preferred to the seed corpus as witnesses. */
const GENERATED_WITNESS_COUNT = 50;

type InputValues = readonly Value[];

export interface Requirement extends Pick<MissedRequirement, 'kind' | 'scenario'> {
  /** The condition to display. */
  readonly condition: Term;
  readonly isSatisfied: (inputValues: InputValues) => boolean;
}

/** Tracks which scenarios, disjuncts, boundaries and unspecified regions of a process no input has satisfied. */
export class RequirementCoverage {
  /** Inputs that together satisfy every requirement for which an input was found. */
  readonly witnesses: InputValues[] = [];
  uncovered: readonly Requirement[];
  private readonly boundaries: readonly Requirement[];

  constructor(
    private readonly form: ScenarioForm,
    options: SamplingOptions,
  ) {
    const generator = new CaseGenerator(form, options);
    for (
      let next;
      this.witnesses.length < form.scenarios.length + GENERATED_WITNESS_COUNT && (next = generator.nextCase());
    )
      this.witnesses.push(next.inputValues);
    const corpus = new SeedCorpus(new CompiledSpace(createScenarioSpace(form), options));
    corpus.coverDisjuncts();
    const goalsByBoundary = Map.groupBy(corpus.coverBoundaries(), ({ goalKey }) => goalKey);
    this.witnesses.push(...corpus.entries.map(({ values }) => values));

    const createRequirement = (
      kind: Requirement['kind'],
      scenario: string | null,
      condition: Term,
      fullCondition: Term = condition,
    ): Requirement => ({
      kind,
      scenario,
      condition,
      isSatisfied: compilePredicate(fullCondition, form.inputVariables),
    });
    this.boundaries = [...goalsByBoundary.values()].map((goals) => {
      const conditions = goals.map((goal) => and(...goal.conditions));
      // The conjuncts of all contexts are the boundary itself, and what is needed to reach it.
      const commonConjuncts = goals[0]!.conditions.filter((conjunct) =>
        goals.every((goal) => goal.conditions.some((other) => hashTerm(other) === hashTerm(conjunct))),
      );
      const displayed = commonConjuncts.length > 0 ? and(...commonConjuncts) : or(...conditions);
      return createRequirement('boundary', null, displayed, and(or(...conditions), form.pre));
    });
    const { scenarios, gap, invalid } = getTestRequirements(form);
    this.uncovered = [
      ...[...scenarios].map(([{ id }, { test }]) => createRequirement('scenario', id, test)),
      createRequirement('gap', null, gap),
      createRequirement('invalid', null, invalid),
      ...[...scenarios].flatMap(([{ id }, { disjuncts = [] }]) =>
        disjuncts.length > 1 ? disjuncts.map((disjunct) => createRequirement('disjunct', id, disjunct)) : [],
      ),
      ...this.boundaries,
    ].filter(({ isSatisfied }) => this.witnesses.some((witness) => isSatisfied(witness)));
  }

  /** Records `inputValues`, which must satisfy the invariants. Returns true if they cover a new requirement. */
  recordInputs(inputValues: InputValues): boolean {
    const isCovered = ({ isSatisfied }: Requirement): boolean => isSatisfied(inputValues);
    if (!this.uncovered.some(isCovered)) return false;
    this.uncovered = this.uncovered.filter((requirement) => !isCovered(requirement));
    return true;
  }

  buildSummary(): { missed: MissedRequirement[]; boundaries: StatusCounts } {
    const uncovered = new Set(this.uncovered);
    return {
      missed: this.uncovered.map(({ kind, scenario, condition, isSatisfied }) => ({
        kind,
        scenario,
        condition: printTerm(condition),
        example: inputsToJson(
          this.form.process,
          this.witnesses.find((witness) => isSatisfied(witness))!,
        ),
      })),
      boundaries: countStatuses(this.boundaries.map((boundary) => (uncovered.has(boundary) ? 'unknown' : 'covered'))),
    };
  }
}
