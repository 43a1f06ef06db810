import { deriveScenarios } from '../scenarios/derive.js';
import type { ScenarioForm } from '../scenarios/scenario.js';
import { getRequestedProcesses } from '../scenarios/select-processes.js';
import {
  getRelationsWithRun,
  getRunProcesses,
  spansMultipleProcesses,
  type Process,
  type Specification,
} from '../sofl/specification.js';
import { DEFAULT_CASES } from '../suites/options.js';
import type { SavedProcess } from '../suites/saved-suite.js';
import { describeBlackBox } from '../targets/module/file-filter.js';
import type { Target } from '../targets/target.js';
import { buildProcessResult } from './build-process-result.js';
import { CaseExecutor, type CaseObserver } from './case-executor.js';
import { createMissingTargetReason } from './incomplete-reasons.js';
import { MetamorphicProperty } from './metamorphic-property.js';
import { minimizeFailures } from './minimize-failure.js';
import type { TestOptions } from './options.js';
import { PostconditionProperty } from './postcondition-property.js';
import { replayFailures, replaySuite } from './replay.js';
import { ResultCollector } from './result-collector.js';
import type { ProcessResult } from './result.js';
import { runGeneratedCases } from './schedule-cases.js';
import { countSavedCases } from './suite-selection.js';

interface TargetFactory {
  /** Opens the implementation for another process. Without it, a relation of several processes is not tested. */
  readonly openProcessTarget?: ((process: Process) => Promise<Target>) | undefined;
}

/** A process with no postcondition has no scenarios, and is tested only by its metamorphic relations. */
export function getScenarioForm(process: Process): ScenarioForm {
  const form = deriveScenarios(process);
  return process.status === 'testable' ? form : { ...form, scenarios: [] };
}

/** Tests `target` against `process`, with the cases of `saved` if it is defined and with generated cases otherwise. */
export async function testProcess(
  specification: Specification,
  process: Process,
  target: Target,
  saved: SavedProcess | undefined,
  options: TestOptions & CaseObserver & TargetFactory,
): Promise<ProcessResult> {
  const form = getScenarioForm(process);
  const { openProcessTarget } = options;
  const declared = getRelationsWithRun(specification, process);
  const untested = openProcessTarget ? [] : declared.filter(spansMultipleProcesses);
  const tested = declared.filter((relation) => relation.process === process && !untested.includes(relation));
  await using resources = new AsyncDisposableStack();
  const otherTargets = new Map<Process, Target>();
  for (const other of new Set(tested.flatMap(getRunProcesses)).difference(new Set([process])))
    otherTargets.set(
      other,
      resources.adopt(await openProcessTarget!(other), (opened) => opened.close()),
    );
  const relations = tested.map((relation) => new MetamorphicProperty(relation, options.tolerance, otherTargets));
  const properties = { postcondition: new PostconditionProperty(form, options.tolerance), relations };
  const budget = options.cases ?? (saved ? countSavedCases(saved) : DEFAULT_CASES.test);
  const collector = new ResultCollector(form, target.flow);
  if (target.capabilities.supportsInstrumentation && !target.flow) collector.notes.push(describeBlackBox(options));
  for (const { name, process: owner } of declared)
    if (openProcessTarget && !saved && !getRequestedProcesses(specification, options).includes(owner))
      collector.notes.push(`the relation ${name} is not tested, since ${owner.name} is not selected`);
  // A replay answers only for its own cases.
  const required = untested.filter(({ name }) => !saved || saved.relations?.some(({ relation }) => relation === name));
  collector.exclusionReasons.push(...required.map((relation) => createMissingTargetReason(relation, process)));
  const executor = new CaseExecutor(target, collector, budget, options);
  // A run that stopped early has too few samples, and replaying samples would not report an evaluation limit again.
  const lastResult = options.history?.getLastResult(process);
  if (lastResult?.incomplete.length) options.history!.discardSamples(process);
  const lastFailures = saved ? undefined : lastResult?.failures;
  if (lastFailures?.length) await replayFailures(executor, properties.postcondition, lastFailures, budget);
  if (saved) await replaySuite(executor, properties, saved, budget, untested);
  else await runGeneratedCases(executor, properties, budget, options);
  if (options.signal?.aborted) collector.stopReason ??= 'the run was interrupted';
  const failures = await minimizeFailures(collector, target, options.signal);
  return buildProcessResult(collector, relations, options, failures);
}
