import { isInInterval } from '../../logic/analysis/interval.js';
import type { Value } from '../../logic/values/value.js';
import { buildSnlFlow } from '../../snl/runtime/flow-graph.js';
import { requireProgram } from '../../snl/load.js';
import { CHARACTER_RANGE, INTEGER_RANGE, type IoToken } from '../../snl/check/semantics.js';
import { createRunner, type ProgramRun } from '../../snl/runtime/run.js';
import type { Signature } from '../../sofl/specification.js';
import type { SourceFile } from '../../source/source-file.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { exploreProgram } from './symbolic/explore.js';
import type { Execution, Outcome, Target } from '../target.js';
import {
  encodeCase,
  formatValueCount,
  decodeResults,
  describeLayout,
  encodeInputs,
  getTextInputVariables,
  findTextRepresentationError,
  findUnsupportedTextType,
} from '../text-binding.js';

/** Step limit of one case: sufficient for 1,000,000 iterations of a loop with 20 statements. */
const MAX_STEPS_PER_CASE = 25_000_000;

/** Returns the reason why `token` is outside SNL's integer or character range, or `undefined` if it is inside. */
function findTokenError(token: IoToken): string | undefined {
  if (typeof token === 'number' && isInInterval(token, INTEGER_RANGE)) return undefined;
  if (typeof token === 'number' || token.length > 2) return "SNL's integers have 32 bits";
  return isInInterval(token.codePointAt(0)!, CHARACTER_RANGE) ? undefined : "SNL's characters are those of ASCII";
}

function toOutcome({ fault, consumed, output }: ProgramRun, inputTokenCount: number, signature: Signature): Outcome {
  const createMismatch = (problem: string): Outcome => ({
    kind: 'mismatch',
    message: `${problem}, but ${signature.name} supplies ${inputTokenCount}: ${describeLayout(getTextInputVariables(signature))}`,
  });
  if (fault?.kind === 'end-of-input') {
    return createMismatch(
      `the program tries to read more than ${formatValueCount(inputTokenCount)} on line ${fault.line}`,
    );
  }
  if (fault) {
    const isLimitExceeded = fault.kind === 'step-limit' || fault.kind === 'recursion-limit';
    return {
      kind: isLimitExceeded ? 'timeout' : 'error',
      message: fault.message,
      file: fault.span.file.name,
      line: fault.line,
    };
  }
  return consumed < inputTokenCount
    ? createMismatch(`the program read ${formatValueCount(consumed)}`)
    : decodeResults(signature, output);
}

/**
 * Creates a target that runs the SNL program in `file` on the reference interpreter, through the text binding.
 * `stepLimitFactor` is the fraction of the usual step limit that applies.
 */
export function createSnlTarget(file: SourceFile, signature: Signature, stepLimitFactor: number = 1): Target {
  const program = requireProgram(file);
  const unsupportedType = findUnsupportedTextType(signature, { reals: false });
  if (unsupportedType)
    throw new VibratoError('unsupported-signature', `${file.name} cannot be tested: ${unsupportedType}`);
  const flow = buildSnlFlow(program);
  const runner = createRunner(program, flow);
  const executeCase = (inputValues: readonly Value[]): Execution => {
    const input = encodeInputs(signature, inputValues);
    const run = runner(input, { maxSteps: Math.ceil(MAX_STEPS_PER_CASE * stepLimitFactor) });
    return {
      outcome: toOutcome(run, input.length, signature),
      trace: run.trace!,
      ...(!run.fault && { limitUsage: run.limitUsage }),
    };
  };
  return {
    capabilities: { hasDeterministicLimits: true, hasExpensiveExecutions: false, supportsInstrumentation: true },
    flow,
    maxInteger: INTEGER_RANGE.high,
    isTokenBased: true,
    restrictsResults: true,
    findRepresentationError(inputValues, results) {
      const tokens = encodeCase(signature, inputValues, results);
      return findTextRepresentationError(tokens) ?? tokens.map(findTokenError).find(Boolean);
    },
    runCases: async (cases) => cases.map(executeCase),
    explorePaths: (contract, targetPaths, executedInputs) =>
      exploreProgram({ program, flow, signature, execute: executeCase }, contract, targetPaths, executedInputs),
    close: async () => {},
  };
}
