import { memoizeByIdentity } from '../../logic/terms/traverse.js';
import { isObject, createObject, getProperty } from '../../logic/values/codec.js';
import { toJson } from '../../logic/values/json.js';
import type { Value } from '../../logic/values/value.js';
import type { Signature } from '../../sofl/specification.js';
import { readReply, truncateText, createStateSerializer } from '../reply.js';
import { FrameCondition } from '../frame-condition.js';
import { getFrameStores } from '../frame-stores.js';
import type { Outcome } from '../target.js';

/** Converts between the input values of a case and the lines of the protocol. */
export interface JsonCodec {
  readonly serializeRequest: (inputValues: readonly Value[]) => string;
  readonly readReply: (inputValues: readonly Value[], line: string, reply: Record<string, unknown>) => Outcome;
}

export function createJsonCodec(signature: Signature): JsonCodec {
  return {
    serializeRequest: createRequestSerializer(signature),
    readReply: (inputValues, line, reply) => readJsonReply(signature, inputValues, line, reply),
  };
}

const getFrameCondition = memoizeByIdentity(
  (signature: Signature) => new FrameCondition(getFrameStores(signature), 'json'),
);

export function createRequestSerializer(signature: Signature): (inputValues: readonly Value[]) => string {
  const { name, inputs } = signature;
  const names = inputs.map((input) => input.name);
  const serializeState = createStateSerializer(signature, 'json');
  return (inputValues) => {
    const values = inputs.map(({ type }, i) => toJson(inputValues[i]!, type));
    const state = getFrameCondition(signature).extendState(serializeState(inputValues), inputValues);
    return `${JSON.stringify({ process: name, inputs: createObject(names, values), state })}\n`;
  };
}

/** A `JSON.parse` reviver that returns an integer beyond 2^53 as its source text, so that it is not rounded. */
function reviveLongInteger(_key: string, value: unknown, { source = '' }: { source?: string } = {}): unknown {
  return !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? source : value;
}

/** Parses `line` as a JSON object. Returns `undefined` if it is invalid JSON or another JSON value. */
export function parseReply(line: string): Record<string, unknown> | undefined {
  try {
    // A reviver makes parsing several times slower, so it is used only if `line` may contain a long integer.
    const reply: unknown = JSON.parse(line, /(?<![\d.])\d{16}/.test(line) ? reviveLongInteger : undefined);
    return isObject(reply) ? reply : undefined;
  } catch {
    return undefined;
  }
}

export function readJsonReply(
  signature: Signature,
  inputValues: readonly Value[],
  line: string,
  reply: Record<string, unknown>,
): Outcome {
  const getActual = (): string => truncateText(line);
  const { error } = reply;
  // Many serializers write `null` or `""` for an unset field, so those values of `error` do not indicate a failure.
  if (error !== undefined && error !== null && (error !== '' || !reply.outputs)) {
    return {
      kind: 'error',
      message: `answered with an error: ${typeof error === 'string' ? truncateText(error) : getActual()}`,
    };
  }
  const outputs = reply.outputs ?? (signature.outputs.length === 0 ? {} : undefined);
  const state = reply.state ?? {};
  if (!isObject(outputs) || !isObject(state)) {
    const message = `the reply has no "${isObject(outputs) ? 'state' : 'outputs'}" object: ${getActual()}`;
    return { kind: 'malformed', message, actual: getActual() };
  }
  const violation = getFrameCondition(signature).findViolation(state, inputValues);
  if (violation) return { kind: 'malformed', message: violation, actual: getActual() };
  const outputValues = signature.outputs.map(({ name }) => getProperty(outputs, name));
  return readReply('json', signature, inputValues, outputValues, state, getActual);
}
