import type { Case } from '../generation/case-generator.js';
import { compilePredicate } from '../logic/evaluate.js';
import { deriveScenarios } from '../scenarios/derive.js';
import type { Relation } from '../sofl/specification.js';
import { createCaseClassifier, readSavedInputs } from '../suites/classify-case.js';
import type { SavedCase, SavedProcess } from '../suites/saved-suite.js';
import { iterateSavedCases } from '../suites/streamed-suite.js';
import type { CaseExecutor } from './case-executor.js';
import { toCaseSource } from './case-source.js';
import type { Property } from './property.js';
import type { ResultCollector } from './result-collector.js';
import type { Failure } from './result.js';
import { exploreTarget, type ProcessProperties } from './schedule-cases.js';

/** Runs the inputs of `failures` that are still valid, and returns their number. */
export function replayFailures(
  executor: CaseExecutor,
  postcondition: Property,
  failures: readonly Failure[],
  limit: number,
): Promise<number> {
  const classifyCase = createCaseClassifier(executor.collector.form);
  const cases = failures
    .filter(({ relation }) => !relation)
    .map(({ scenario, inputs, state, unlisted }) =>
      classifyCase({ scenario, inputs, state, unlisted, origin: 'input' }),
    )
    .filter((classified) => typeof classified !== 'string');
  return executor.executeCases(postcondition, toCaseSource(cases), limit);
}

/** Yields each of `cases` with its current scenario, and records those that are no longer valid as `stale`. */
function* classifySavedCases(collector: ResultCollector, cases: Iterable<SavedCase>): Generator<Case> {
  const classifyCase = createCaseClassifier(collector.form);
  let caseNumber = 0;
  for (const saved of cases) {
    caseNumber++;
    const classified = classifyCase(saved);
    if (typeof classified === 'string')
      collector.recordUnjudged('stale', classified, () => ({ inputs: saved.inputs, state: saved.state }), caseNumber);
    else yield classified;
  }
}

/** Runs up to `limit` cases of `saved`, except those of `untestedRelations`, and judges each by the current specification. */
export async function replaySuite(
  executor: CaseExecutor,
  { postcondition, relations }: ProcessProperties,
  saved: SavedProcess,
  limit: number,
  untestedRelations: readonly Relation[],
): Promise<void> {
  const { collector } = executor;
  const { form } = collector;
  const tuples = new Map(relations.map((property) => [property, [] as Case[]]));
  for (const [i, { relation, runs }] of (saved.relations ?? []).entries()) {
    if (untestedRelations.some(({ name }) => name === relation)) continue;
    const property = relations.find(
      (candidate) => candidate.relation === relation && candidate.declared.runs.length === runs.length,
    );
    const parts =
      property?.declared.runs.map(({ process }, j) => readSavedInputs(deriveScenarios(process), runs[j]!)) ?? [];
    const inputValues = parts.flatMap((part) => (typeof part === 'string' ? [] : part));
    const staleReason = !property
      ? `there is no relation ${relation} of that many runs`
      : (parts.find((part) => typeof part === 'string') ??
        (compilePredicate(property.declared.pre, property.variables)(inputValues)
          ? undefined
          : `it does not meet the input relation of ${relation}`));
    if (staleReason)
      collector.recordUnjudged(
        'stale',
        staleReason,
        () => runs[0]!,
        (saved.caseIndex?.count ?? saved.cases.length) + i + 1,
      );
    else tuples.get(property!)!.push({ scenario: undefined, origin: 'input', inputValues });
  }
  let remainingBudget =
    limit -
    (await executor.executeCases(
      postcondition,
      toCaseSource(classifySavedCases(collector, iterateSavedCases(saved))),
      limit,
    ));
  for (const [property, cases] of tuples)
    remainingBudget -= await executor.executeCases(property, toCaseSource(cases), remainingBudget);
  // Only the infeasibility proofs are used: a replay runs no new case.
  if (collector.pathCoverage?.uncovered.length && form.process.status === 'testable') exploreTarget(executor);
}
