import type { SequenceFailure } from '../conformance/result.js';
import { printValue } from '../logic/terms/print.js';
import { areValuesEqual, type Value } from '../logic/values/value.js';
import { createResultEnumerator } from '../oracle/expected-results.js';
import { inputsToJson, resultsToJson } from '../scenarios/case-json.js';
import { applyWrites, toInputValues, type SystemModel } from './model/system-model.js';
import type { FailedRun } from './run-sequence.js';
import { getCallSignature, sequenceToJson } from './sequence-json.js';

/** Returns a key that the runs of one cause share. */
export function getFailureKey({ calls, verdict: { fault } }: FailedRun): string {
  const cause =
    fault.violated ?? (fault.line === undefined ? fault.message?.split(/[:\n]/)[0]!.replace(/\d+/g, '') : fault.line);
  return JSON.stringify([calls.at(-1)!.operation.index, fault.kind, fault.scenario?.id, cause]);
}

export function describeFailure(
  { stores }: SystemModel,
  { calls, verdict: { fault, expectedResults, observed } }: FailedRun,
  occurrences: Pick<SequenceFailure, 'count' | 'firstCase' | 'flaky'>,
): SequenceFailure {
  const { operation, inputs, outputs, stateBefore } = calls.at(-1)!;
  const { process, form } = operation;
  const inputValues = toInputValues(operation, inputs, stateBefore);
  const enumerated = expectedResults ? undefined : createResultEnumerator(form)(inputValues);
  const results = enumerated?.kind === 'result' ? enumerated.results : expectedResults;
  const stateAfter = results && applyWrites(operation, stateBefore, results, process.outputs.length);
  const stateDiff = stores.flatMap(({ name, type }, i) => {
    const values = [stateBefore[i], stateAfter?.[i], observed?.[i]];
    const [first, ...others] = values.filter((value): value is Value => value !== undefined);
    const [before, expected, actual] = values.map((value) => (value === undefined ? null : printValue(value, type)));
    const differs = others.some((value) => !areValuesEqual(first!, value));
    return differs ? { store: name, before: before ?? null, expected: expected ?? null, observed: actual ?? null } : [];
  });
  const { scenario, ...cause } = fault;
  return {
    process: process.name,
    ...sequenceToJson(calls),
    ...cause,
    scenario: scenario?.id ?? null,
    ...(operation.index > 0 ? inputsToJson(process, inputValues) : inputsToJson(getCallSignature(operation), inputs)),
    actual: observed ? resultsToJson(getCallSignature(operation), outputs) : null,
    expected: results ? resultsToJson(process, results) : null,
    stateDiff,
    ...occurrences,
  };
}
