import type { CoverageStatus } from '../coverage/result.js';
import { createIncompleteReason, type IncompleteReason } from '../scenarios/incomplete.js';
import { formatProcessNames } from '../scenarios/select-processes.js';
import { getRunProcesses, type Process, type Relation } from '../sofl/specification.js';
import type { MetamorphicProperty } from './metamorphic-property.js';
import type { ResultCollector } from './result-collector.js';

/** Returns the reasons that concern the cases of `collector`, and so apply to a replay too. */
export function getUnjudgedReasons({ form: { process }, unjudged, stopReason }: ResultCollector): IncompleteReason[] {
  const reasons = [...unjudged.values()].flatMap(({ kind, count, reason }) => {
    if (kind === 'set-aside') return [];
    const subject = count === 1 ? `1 case of ${process.name} is` : `${count} cases of ${process.name} are`;
    return createIncompleteReason(kind === 'stale' ? 'stale-case' : kind, process, `${subject} ${kind} (${reason})`);
  });
  if (stopReason === undefined) return reasons;
  const message = `the run of ${process.name} ended early (${stopReason})`;
  return [...reasons, createIncompleteReason('stopped-early', process, message)];
}

/** Returns the reason for a `relation` of several processes, in a run that has a target for `process` only. */
export function createMissingTargetReason(relation: Relation, process: Process): IncompleteReason {
  const processNames = formatProcessNames(getRunProcesses(relation));
  return createIncompleteReason(
    'untested-relation',
    { name: process.name, span: relation.span },
    `the relation ${relation.name} has runs of ${processNames}, but only ${process.name} can be called here`,
    "run 'vibrato test' on a module or a JSON command that implements all of them",
  );
}

/**
 * Returns a reason for each scenario and each of `relations` that has no judged case. `scenarioStatuses` is indexed
 * like the scenarios of `collector`.
 */
export function getUntestedReasons(
  { form: { process, scenarios }, unjudged, relationCaseCounts }: ResultCollector,
  scenarioStatuses: readonly CoverageStatus[],
  relations: readonly MetamorphicProperty[],
): IncompleteReason[] {
  if (scenarios.length > 0 && scenarioStatuses.every((status) => status === 'infeasible'))
    return [createIncompleteReason('untested-process', process, `no input meets a test condition of ${process.name}`)];
  const setAside = unjudged.values().find(({ kind }) => kind === 'set-aside');
  const remedy = setAside && `use a binding that can represent its cases (${setAside.reason})`;
  return [
    ...scenarios
      .filter((_, i) => scenarioStatuses[i] === 'unknown')
      .map(({ id }) =>
        createIncompleteReason('untested-scenario', process, `${id} of ${process.name} has no judged case`, remedy),
      ),
    ...relations
      .filter((property) => !relationCaseCounts.has(property))
      .map(({ declared: { name, span } }) =>
        createIncompleteReason(
          'untested-relation',
          { name: process.name, span },
          `the relation ${name} has no judged case`,
          remedy,
        ),
      ),
  ];
}
