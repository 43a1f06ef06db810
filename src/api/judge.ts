import type { Failure } from '../conformance/result.js';
import { compilePredicate } from '../logic/evaluate.js';
import { and, not, or } from '../logic/terms/build.js';
import { printType } from '../logic/terms/print.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import { ShapeError, getProperty, isObject } from '../logic/values/codec.js';
import { conformsToType } from '../logic/values/type-membership.js';
import type { Value } from '../logic/values/value.js';
import { ExpectedResultFinder } from '../oracle/expected-result-finder.js';
import { judgeCall, type CallVerdict, type CompletedCall } from '../oracle/judge-call.js';
import { parseInputs, type NamedValues } from '../scenarios/case-json.js';
import { deriveScenarios } from '../scenarios/derive.js';
import type { ScenarioForm } from '../scenarios/scenario.js';
import { selectSingleProcess } from '../scenarios/select-processes.js';
import { getInputVariables, type Process, type Specification } from '../sofl/specification.js';
import { validateArgument, OBJECT_VALIDATOR } from '../source/validators.js';
import { VibratoError } from '../source/vibrato-error.js';
import { readReply } from '../targets/reply.js';
import type { ToleranceOption } from '../suites/options.js';
import { validateSpecificationAndOptions } from './validate-options.js';

export interface Call {
  /** Required only if the specification has several processes. */
  readonly process?: string | undefined;
  readonly inputs: NamedValues;
  readonly state?: NamedValues | undefined;
  readonly unlisted?: NamedValues | undefined;
}

export interface Verdict extends Pick<Failure, 'scenario' | 'violated' | 'values' | 'message'> {
  /** True for `pass`, and for `unspecified`, where the call violates the precondition or satisfies no guard. */
  readonly ok: boolean;
  readonly kind: 'pass' | 'unspecified' | 'wrong-result' | 'spec-fault' | 'inconclusive';
}

interface CallResult {
  readonly outputs: NamedValues;
  readonly state?: NamedValues | undefined;
}

function createVerdict(kind: Verdict['kind'], fields: Partial<Verdict>): Verdict {
  return {
    ok: kind === 'pass' || kind === 'unspecified',
    kind,
    scenario: null,
    violated: null,
    values: [],
    message: null,
    ...fields,
  };
}

function readCall(process: Process, call: Call): Value[] {
  try {
    return parseInputs(process, call, 'native');
  } catch (error) {
    throw error instanceof ShapeError
      ? new VibratoError('bad-case', `not a call of ${process.name}: ${error.message}`)
      : error;
  }
}

/** Decodes `result`. It is `malformed` if a value has the wrong type or a read-only store was modified. */
function readOutcome(process: Process, inputValues: readonly Value[], result: CallResult): CompletedCall['outcome'] {
  const [outputs, state] = [result.outputs ?? {}, result.state ?? {}];
  if (!isObject(outputs) || !isObject(state))
    return { kind: 'malformed', message: 'outputs and state must be objects' };
  const outputValues = process.outputs.map(({ name }) => getProperty(outputs, name));
  return readReply('native', process, inputValues, outputValues, state, () => result);
}

/** Returns a function that tells why the specification allows any behaviour for the input values, if it does. */
const getUnspecifiedCheck = memoizeByIdentity(({ assumption, pre, scenarios, inputVariables }: ScenarioForm) => {
  const isInvalid = compilePredicate(not(and(assumption, pre)), inputVariables);
  const isGap = compilePredicate(not(or(...scenarios.map(({ guard }) => guard))), inputVariables);
  return (inputValues: readonly Value[]): 'invalid' | 'gap' | undefined =>
    isInvalid(inputValues) ? 'invalid' : isGap(inputValues) ? 'gap' : undefined;
});

function toVerdict(verdict: CallVerdict): Verdict {
  switch (verdict.kind) {
    case 'pass':
      return createVerdict('pass', { scenario: verdict.scenario.id });
    case 'inconclusive':
      return createVerdict('inconclusive', { scenario: verdict.scenario?.id ?? null, message: verdict.reason });
    case 'unspecified':
      return createVerdict('unspecified', {
        message: verdict.why === 'gap' ? 'the call meets no guard' : 'the call is outside the precondition',
      });
    case 'fail': {
      const { kind, scenario, violated, values, message } = verdict.fault;
      const fields = { scenario: scenario?.id ?? null, violated, values, message };
      return createVerdict(kind === 'spec-fault' ? kind : 'wrong-result', fields);
    }
  }
}

/** Returns the verdict of `specification` on the `result` of one `call`. Both hold native JavaScript values. */
export function judge(
  specification: Specification,
  call: Call,
  result: CallResult,
  options: ToleranceOption = {},
): Verdict {
  validateSpecificationAndOptions(specification, options);
  validateArgument('the call', call, OBJECT_VALIDATOR);
  validateArgument('the result', result, OBJECT_VALIDATOR);
  const process = selectSingleProcess(specification, call.process);
  const inputValues = readCall(process, call);
  const illTypedVariable = getInputVariables(process).find(({ type }, i) => !conformsToType(inputValues[i]!, type));
  if (illTypedVariable)
    return createVerdict('unspecified', {
      message: `${illTypedVariable.name} is not a value of ${printType(illTypedVariable.type)}`,
    });
  const form = deriveScenarios(process);
  const outcome = readOutcome(process, inputValues, result);
  const why = outcome.kind !== 'returned' && getUnspecifiedCheck(form)(inputValues);
  if (why) return toVerdict({ kind: 'unspecified', why });
  return toVerdict(judgeCall(form, { inputValues, outcome }, new ExpectedResultFinder(form), options.tolerance));
}
