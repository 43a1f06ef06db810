import { ShapeError } from '../logic/values/codec.js';
import { inputsToJson, parseInputs, parseResults, resultsToJson } from '../scenarios/case-json.js';
import type { Signature } from '../sofl/specification.js';
import type { SavedSequence } from '../suites/saved-suite.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import { getReturnedOutputs } from '../targets/function/lone-sign.js';
import type { Call } from './model/keys.js';
import type { Operation, SystemModel } from './model/system-model.js';

/** Returns the signature of `operation` as a live system sees it, without the stores. */
export const getCallSignature = memoizeByIdentity(({ process }: Operation): Signature => {
  const { name, inputs, rest } = process;
  return { name, inputs, outputs: getReturnedOutputs(process), rest, stores: [], unlisted: [] };
});

/** Returns the outputs that are bound, or null if the call returned none of the outputs that it declares. */
function outputsToJson({ operation, outputs }: Call): SavedSequence['calls'][number]['outputs'] {
  if (outputs.length < operation.process.outputs.length) return null;
  const entries = Object.entries(resultsToJson(getCallSignature(operation), outputs).outputs);
  return Object.fromEntries(entries.length > 1 ? entries.filter(([, value]) => value !== null) : entries);
}

/** `calls` starts with `Init`. */
export function sequenceToJson(calls: readonly Call[]): SavedSequence {
  const [init, ...others] = calls.map((call) => ({
    process: call.operation.process.name,
    inputs: inputsToJson(getCallSignature(call.operation), call.inputs).inputs,
    outputs: outputsToJson(call),
  }));
  return { init: init!.inputs, calls: others };
}

/** Returns the calls of `sequence`, starting with `Init`. Throws `ShapeError` if one does not fit the specification. */
export function parseSequence({ operations }: SystemModel, { init, calls }: SavedSequence): Call[] {
  return [{ process: operations[0]!.process.name, inputs: init, outputs: null }, ...calls].map((call, i) => {
    const operation = operations.find(({ process, index }) => process.name === call.process && index > 0 === i > 0);
    if (!operation) throw new ShapeError(`call ${i} is to ${call.process}, which is not a testable process`);
    const signature = getCallSignature(operation);
    return {
      operation,
      inputs: parseInputs(signature, call),
      outputs: call.outputs ? parseResults(signature, call) : [],
    };
  });
}
