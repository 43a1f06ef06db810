import { buildCoverage } from '../coverage/build-coverage.js';
import { printTerm } from '../logic/terms/print.js';
import { getInputRelation } from '../sofl/specification.js';
import { describeScenarios } from '../scenarios/case-json.js';
import { getRunStatus } from '../scenarios/incomplete.js';
import { toFailure } from './failure-buckets.js';
import { getUnjudgedReasons, getUntestedReasons } from './incomplete-reasons.js';
import type { MetamorphicProperty } from './metamorphic-property.js';
import type { TestOptions } from './options.js';
import { buildReportData } from './report-data.js';
import type { ResultCollector } from './result-collector.js';
import type { Failure, ProcessResult } from './result.js';

function countFailedCases(failures: readonly Failure[]): number {
  return failures.reduce((sum, { count }) => sum + count, 0);
}

/**
 * Builds the result of one process from `collector`, and tries to prove its uncovered conditions infeasible.
 * `failures` defaults to the simplest case of each failure bucket, without shrinking.
 */
export function buildProcessResult(
  collector: ResultCollector,
  relations: readonly MetamorphicProperty[],
  options: Pick<TestOptions, 'suite' | 'detail'> & { readonly reportsUntested?: boolean },
  failures: readonly Failure[] = collector.failureBuckets.toArray().map(toFailure),
): ProcessResult {
  const { form, scenarioCoverage, pathCoverage, relationCaseCounts } = collector;
  const failed = countFailedCases(failures);
  const statuses = scenarioCoverage.computeStatuses();
  const coverage = buildCoverage(statuses, pathCoverage?.buildSummary(collector.toCaseData));

  const notes = [...collector.notes];
  for (const routine of pathCoverage?.flow.reduced ?? [])
    notes.push(`${routine} has too many paths to enumerate, so a subset that covers every edge is measured`);
  // A replay answers only for its own cases, unless none of them was judged.
  const incomplete = getUnjudgedReasons(collector);
  if (
    options.reportsUntested ??
    (!options.suite || (collector.passedCount === 0 && failed === 0 && incomplete.length === 0))
  )
    incomplete.unshift(...getUntestedReasons(collector, statuses.scenarios, relations));
  incomplete.push(...collector.exclusionReasons);

  return {
    name: form.process.name,
    module: form.process.module,
    ...getRunStatus(failed > 0, incomplete),
    incomplete,
    cases: collector.caseCount,
    passed: collector.passedCount,
    failed,
    inconclusive: collector.caseCount - collector.passedCount - failed,
    failures,
    unjudged: [...collector.unjudged.values()],
    outside: collector.unspecifiedBehaviours,
    scenarios: describeScenarios(form).map((scenarioData, i) => {
      const entry = scenarioCoverage.entries.get(form.scenarios[i]!)!;
      return { ...scenarioData, status: statuses.scenarios[i]!, cases: entry.cases, failed: entry.failed };
    }),
    relations: relations.map((property) => ({
      name: property.relation,
      pre: printTerm(getInputRelation(property.declared)),
      post: printTerm(property.declared.post),
      cases: relationCaseCounts.get(property) ?? 0,
      failed: countFailedCases(failures.filter(({ relation }) => relation === property.relation)),
    })),
    coverage,
    notes,
    ...(options.detail && { detail: buildReportData(form, collector.samples, pathCoverage) }),
  };
}
