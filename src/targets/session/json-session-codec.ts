import { createObject } from '../../logic/values/codec.js';
import { toJson } from '../../logic/values/json.js';
import { readJsonReply, type JsonCodec } from '../command/json-protocol.js';
import { encodeSessionOutcome, type SystemSignature } from './session-protocol.js';

/** Returns the codec of the JSON protocol for a live system: a request has no `state`, and that of a reply is optional. */
export function createJsonSessionCodec({ operations, stores }: SystemSignature): JsonCodec {
  return {
    serializeRequest([operationIndex, ...values]) {
      const { name, inputs } = operations[operationIndex as number]!;
      const namedInputs = createObject(
        inputs.map((input) => input.name),
        inputs.map(({ type }, i) => toJson(values[i]!, type)),
      );
      return `${JSON.stringify({ process: name, inputs: namedInputs })}\n`;
    },
    readReply([operationIndex, ...values], line, reply) {
      const outcome = readJsonReply(operations[operationIndex as number]!, values, line, reply);
      return outcome.kind === 'returned' ? encodeSessionOutcome(outcome.results, reply.state, stores, 'json') : outcome;
    },
  };
}
