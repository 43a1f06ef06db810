import { isObject, getProperty } from '../../logic/values/codec.js';
import { getUnionMembers } from '../../logic/terms/type.js';
import { toNative } from '../../logic/values/native.js';
import type { Value } from '../../logic/values/value.js';
import type { Signature } from '../../sofl/specification.js';
import { suggestSimilarName } from '../../source/diagnostic.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { FrameCondition } from '../frame-condition.js';
import { getFrameStores } from '../frame-stores.js';
import { readReply, truncateText, inspectValue, createStateSerializer } from '../reply.js';
import type { FailureOutcome, Outcome } from '../target.js';
import { getReturnedOutputs } from './lone-sign.js';

const NO_STATE = {};

export type CallAdapter = (inputValues: readonly Value[]) => Outcome | Promise<Outcome>;

/** Returns the export names that can implement `processName`, in lookup order. */
export function getExportNames(processName: string): string[] {
  return [...new Set([processName, processName.charAt(0).toLowerCase() + processName.slice(1)])];
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return isObject(value) && typeof value.then === 'function';
}

/** Wraps `implementation` to return `mapError(error)` in place of throwing or rejecting, unless that is undefined. */
export function applyErrorMapping(implementation: Function, mapError: unknown): Function {
  if (typeof mapError !== 'function') return implementation;
  const recoverOutputs = async (error: unknown): Promise<unknown> => {
    const outputs: unknown = await mapError(error);
    if (outputs === undefined) throw error;
    return outputs;
  };
  return (...args: unknown[]): unknown => {
    try {
      const returned: unknown = implementation(...args);
      return isThenable(returned) ? returned.then(undefined, recoverOutputs) : returned;
    } catch (error) {
      return recoverOutputs(error);
    }
  };
}

/**
 * Returns the function that implements `processName`, from `exports` or its default export, with the export `mapError`
 * applied to it. Throws `missing-export` if there is none.
 */
export function findExport(exports: unknown, processName: string, file: string): Function {
  const mapError: unknown = Object(exports).mapError ?? Object(exports).default?.mapError;
  return applyErrorMapping(findFunction(exports, processName, file), mapError);
}

function findFunction(exports: unknown, processName: string, file: string): Function {
  const names = getExportNames(processName);
  const exportObjects = [exports, Object(exports).default].filter(
    (exportObject) => Object(exportObject) === exportObject,
  );
  for (const exportObject of exportObjects as Record<string, unknown>[]) {
    for (const name of names) {
      const candidate = getProperty(exportObject, name);
      if (typeof candidate === 'function') return candidate.bind(exportObject);
    }
    if (typeof exportObject === 'function' && names.includes((exportObject as Function).name)) return exportObject;
  }
  const exportedNames = [...new Set(exportObjects.flatMap((exportObject) => Object.keys(exportObject)))].sort();
  const nonFunctionName = names.find((name) => exportedNames.includes(name));
  if (nonFunctionName)
    throw new VibratoError('missing-export', `the export '${nonFunctionName}' of ${file} is not a function`);
  const expectation = `${file} exports no function named ${names.map((name) => `'${name}'`).join(' or ')}`;
  const availableExports =
    exportedNames.length > 0 ? `it exports ${truncateText(exportedNames.join(', '))}` : 'it has no named exports';
  const parts = [expectation, availableExports, suggestSimilarName(processName, exportedNames) ?? []].flat();
  throw new VibratoError('missing-export', parts.join('; '));
}

export function formatThrownValue(thrown: unknown): string {
  const isError = Error.isError(thrown) || thrown instanceof Error;
  return isError ? truncateText(Error.prototype.toString.call(thrown)) : inspectValue(thrown);
}

/** Converts a thrown value to a failure. A stack overflow is a resource-limit failure, so its kind is `timeout`. */
export function toThrownOutcome(thrown: unknown): FailureOutcome {
  const isStackOverflow = thrown instanceof RangeError && thrown.message.startsWith('Maximum call stack');
  const message = `threw ${formatThrownValue(thrown)}`;
  return isStackOverflow ? { kind: 'timeout', cause: 'stack-overflow', message } : { kind: 'error', message };
}

/**
 * Wraps `implementation` in the JavaScript calling convention. Each call receives a new copy of the inputs. The adapter
 * never throws or rejects: `convertThrown` maps a thrown value to the outcome.
 */
export function createCallAdapter(
  implementation: Function,
  declaredSignature: Signature,
  convertThrown: (thrown: unknown) => Outcome = toThrownOutcome,
): CallAdapter {
  const signature = { ...declaredSignature, outputs: getReturnedOutputs(declaredSignature) };
  const { inputs, outputs, stores } = signature;
  const serializeState = createStateSerializer(signature, 'native');

  const frame = new FrameCondition(getFrameStores(signature), 'native');
  const isSign = outputs.map(({ type }) => getUnionMembers(type).some(({ kind }) => kind === 'sign'));
  const hasLoneSign = isSign.filter(Boolean).length === 1;

  function readReturnValue(inputValues: readonly Value[], returned: unknown, state: Record<string, unknown>): Outcome {
    const getActual = (): string => inspectValue(returned);
    const violation = frame.findViolation(state, inputValues);
    if (violation) return { kind: 'malformed', message: violation, actual: getActual() };
    const singleOutputOutcome =
      outputs.length <= 1 && readReply('native', signature, inputValues, [returned], state, getActual);
    if (singleOutputOutcome && singleOutputOutcome.kind === 'returned') return singleOutputOutcome;
    if (isObject(returned) && (!singleOutputOutcome || (outputs[0] && Object.hasOwn(returned, outputs[0].name)))) {
      const namedOutputs = outputs.map(({ name }) => getProperty(returned, name));
      return readReply('native', signature, inputValues, namedOutputs, state, getActual);
    }
    // With a lone sign, returning nothing stands for the sign, and any other value for the only other output.
    if (hasLoneSign && (returned === undefined || outputs.length === 2)) {
      const values = isSign.map((sign) => (sign ? returned === undefined || undefined : returned));
      return readReply('native', signature, inputValues, values, state, getActual);
    }
    if (singleOutputOutcome) return singleOutputOutcome;
    const message = `expected an object with the keys ${outputs.map(({ name }) => name).join(', ')}`;
    return { kind: 'malformed', message: `${message}, but it returned ${getActual()}`, actual: getActual() };
  }

  return (inputValues) => {
    const args = inputs.map(({ type }, i) => toNative(inputValues[i]!, type));
    const state = stores.length > 0 ? frame.extendState(serializeState(inputValues), inputValues) : NO_STATE;
    if (stores.length > 0) args.push(state);
    try {
      const returned: unknown = implementation(...args);
      if (!isThenable(returned)) return readReturnValue(inputValues, returned, state);
      return Promise.resolve(returned)
        .then((value) => readReturnValue(inputValues, value, state))
        .catch(convertThrown);
    } catch (thrown) {
      return convertThrown(thrown);
    }
  };
}
