import type { ProcessResult, SequenceFailure, SequenceResult } from '../conformance/result.js';
import { buildCoverage } from '../coverage/build-coverage.js';
import type { Coverage, CoverageStatus } from '../coverage/result.js';
import { describeScenarios } from '../scenarios/case-json.js';
import { createIncompleteReason, getRunStatus, type IncompleteReason } from '../scenarios/incomplete.js';
import type { Scenario } from '../scenarios/scenario.js';
import type { Operation } from './model/system-model.js';
import { UNREACHED_REMEDY } from './reachability.js';
import type { SequenceCollector } from './sequence-collector.js';

const INCONCLUSIVE_REMEDY =
  'define every wr store in the postcondition, or return the undetermined stores from observe';

export interface SystemFindings {
  readonly failures: readonly SequenceFailure[];
  readonly infeasible: ReadonlySet<Scenario>;
  /** A replay answers only for its own sequences, so an uncovered scenario does not make it incomplete. */
  readonly isReplay: boolean;
}

/** A sequence never calls outside a test condition, so SPC requires only the scenarios and the paths. */
function buildSequenceCoverage(scenarios: CoverageStatus[], paths?: Pick<Coverage, 'paths' | 'branches'>): Coverage {
  const coverage = buildCoverage({ scenarios, disjuncts: null, gap: 'unknown', invalid: 'unknown' }, paths);
  return { ...coverage, spc: coverage.conditions.scenarios === 'covered' && coverage.conditions.paths === 'covered' };
}

function buildOperationResult(
  collector: SequenceCollector,
  operation: Operation,
  findings: SystemFindings,
): ProcessResult {
  const { process, form } = operation;
  const scenarios = describeScenarios(form).map((data, i) => {
    const counts = collector.scenarioCounts.get(form.scenarios[i]!);
    const status: CoverageStatus = counts
      ? 'covered'
      : findings.infeasible.has(form.scenarios[i]!)
        ? 'infeasible'
        : 'unknown';
    return { ...data, status, cases: 0, failed: 0, ...counts };
  });
  const incomplete: IncompleteReason[] = scenarios
    .filter(({ status }) => status === 'unknown' && !findings.isReplay)
    .map(({ id }) =>
      createIncompleteReason(
        'untested-scenario',
        process,
        `no sequence reached ${id} of ${process.name}`,
        UNREACHED_REMEDY,
      ),
    );
  if (!findings.isReplay && scenarios.every(({ status }) => status === 'infeasible'))
    incomplete.push(createIncompleteReason('untested-process', process, `no reachable state enables ${process.name}`));
  const unjudged = collector.inconclusiveReasons.get(operation);
  if (unjudged) {
    const message = `${unjudged.count} of the sequences ended inconclusive at ${process.name} (${unjudged.reason})`;
    incomplete.push(createIncompleteReason('inconclusive', process, message, INCONCLUSIVE_REMEDY));
  }
  const failures = findings.failures.filter((failure) => failure.process === process.name);
  const passed = collector.passedCounts.get(operation) ?? 0;
  const failed = failures.reduce((sum, { count }) => sum + count, 0);
  const inconclusive = unjudged?.count ?? 0;
  return {
    name: process.name,
    module: process.module,
    ...getRunStatus(failed > 0, incomplete),
    incomplete,
    cases: passed + failed + inconclusive,
    passed,
    failed,
    inconclusive,
    failures,
    unjudged: unjudged ? [{ kind: 'inconclusive', ...unjudged, examples: [] }] : [],
    outside: [],
    scenarios,
    relations: [],
    coverage: buildSequenceCoverage(scenarios.map(({ status }) => status)),
    notes: [],
  };
}

export function buildSystemResult(
  collector: SequenceCollector,
  findings: SystemFindings,
): { processes: ProcessResult[]; sequences: SequenceResult } {
  const { model, sequenceCount, callCount, transitionCounts, pathCoverage } = collector;
  const processes = model.operations.map((operation) => buildOperationResult(collector, operation, findings));
  const labels = processes.flatMap(({ name, scenarios }) => scenarios.map(({ id }) => `${name} ${id}`));
  const statuses = processes.flatMap(({ scenarios }) => scenarios.map(({ status }) => status));
  const transitions = [...transitionCounts]
    .sort(([a], [b]) => a - b)
    .map(([key, count]) => ({
      from: labels[Math.floor(key / labels.length)]!,
      to: labels[key % labels.length]!,
      count,
    }));
  const coverage = buildSequenceCoverage(statuses, pathCoverage?.buildSummary(collector.toCaseData));
  return {
    processes,
    sequences: { count: sequenceCount, callCount, failures: findings.failures, coverage, transitions },
  };
}
