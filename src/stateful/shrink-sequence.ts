// Delta debugging on calls, then greedy shrinking of their inputs. Each candidate is replayed, so it is always valid.
import { add, isNum } from '../logic/values/number.js';
import { areValuesEqual, getValueKey, type Value } from '../logic/values/value.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import { shrinkValue } from '../shrinking/candidates.js';
import { getComplexity, isSimpler, type Complexity } from '../shrinking/order.js';
import { buildInputModel } from '../solving/input-model/input-node.js';
import type { SessionTarget } from '../targets/session/session-target.js';
import type { Call } from './model/keys.js';
import type { Operation, SystemModel } from './model/system-model.js';
import { createReplaySource, isFailedRun, runSequence, type FailedRun } from './run-sequence.js';

/** The budget of calls for one failure, per call of the original sequence and at least. */
const CALL_BUDGET = { perCall: 200, min: 6000 } as const;
/** The budget is also spent after this many replays that hang or crash. */
const MAX_EXPENSIVE_REPLAYS = 10;
const MAX_VALUE_CANDIDATES = 12;
/** Longer sequences skip the passes whose number of candidates is quadratic. */
const MAX_QUADRATIC_LENGTH = 20;

type Script = readonly Call[];

const getInputNodes = memoizeByIdentity(
  ({ process }: Operation) => buildInputModel(process.inputs.map(({ type }) => type)).roots,
);

function isSimplerScript(a: Script, b: Script): boolean {
  const measureScript = (script: Script): Complexity =>
    getComplexity(
      script.flatMap(({ operation }) => getInputNodes(operation)),
      script.flatMap(({ inputs }) => inputs),
    );
  return a.length === b.length ? isSimpler(measureScript(a), measureScript(b)) : a.length < b.length;
}

function replaceInput(script: Script, callIndex: number, inputIndex: number, value: Value): Script {
  const call = script[callIndex]!;
  return script.with(callIndex, { ...call, inputs: call.inputs.with(inputIndex, value) });
}

/** A pass yields the candidates that edit the call at `index`. */
type Pass = (script: Script, index: number) => Iterable<Script>;

function* deleteChunks(script: Script, index: number): Iterable<Script> {
  if (index === 0) return;
  for (let length = 2 ** Math.floor(Math.log2(index)); length >= 1; length /= 2)
    if (index % length === 0 || length <= 2) yield script.toSpliced(index - length + 1, length);
}

/** Deletes every call that uses one of the values of this call. */
function* deleteEntities(script: Script, index: number): Iterable<Script> {
  const { inputs, outputs } = script[index]!;
  for (const value of index === 0 ? [] : [...outputs, ...inputs]) {
    const usesValue = (call: Call): boolean =>
      [...call.inputs, ...call.outputs].some((other) => areValuesEqual(value, other));
    if (value !== null) yield script.filter((call, i) => i === 0 || i === script.length - 1 || !usesValue(call));
  }
}

function* shrinkInputs(script: Script, index: number): Iterable<Script> {
  const { operation, inputs } = script[index]!;
  for (const [inputIndex, value] of inputs.entries()) {
    const { name } = operation.process.inputs[inputIndex]!;
    const simplerValues = [...shrinkValue(getInputNodes(operation)[inputIndex]!, value).take(MAX_VALUE_CANDIDATES)];
    if (Array.isArray(value) && typeof value[0] === 'string') simplerValues.unshift(['a'], ['b'], ['c']);
    for (const simpler of simplerValues) {
      // A key must change in all of its uses at once.
      yield script.map((call) => ({
        ...call,
        inputs: call.inputs.map((other, i) =>
          call.operation.process.inputs[i]!.name === name && areValuesEqual(other, value) ? simpler : other,
        ),
      }));
      yield replaceInput(script, index, inputIndex, simpler);
    }
  }
}

/** Deletes this call together with another edit: a second deletion, a smaller input of `Init`, or a merged amount. */
function* deleteWithCompensation(script: Script, index: number): Iterable<Script> {
  if (index === 0 || script.length > MAX_QUADRATIC_LENGTH) return;
  const { operation, inputs } = script[index]!;
  const shorter = script.toSpliced(index, 1);
  for (const [i, value] of script[0]!.inputs.entries())
    if (isNum(value))
      for (const amount of [-1, ...inputs.filter(isNum)]) yield replaceInput(shorter, 0, i, add(value, amount));
  for (let other = index - 1; other > 0; other--) {
    yield shorter.toSpliced(other, 1);
    for (const [i, value] of script[other]!.operation === operation ? script[other]!.inputs.entries() : [])
      if (isNum(value) && isNum(inputs[i])) yield replaceInput(shorter, other, i, add(value, inputs[i]));
  }
  for (let length = 3; length <= Math.min(index, 5); length++) yield script.toSpliced(index - length + 1, length);
}

const PASSES: readonly Pass[] = [deleteChunks, deleteEntities, shrinkInputs, deleteWithCompensation];

/** Returns a simpler run that fails in the same process and with the same kind, or undefined if `run` is flaky. */
export async function shrinkSequence(
  model: SystemModel,
  target: SessionTarget,
  run: FailedRun,
): Promise<FailedRun | undefined> {
  const { operation } = run.calls.at(-1)!;
  const attempted = new Set<string>();
  let remainingCalls = Math.max(CALL_BUDGET.min, CALL_BUDGET.perCall * run.calls.length);
  let expensiveCount = 0;
  const replayScript = async (script: Script): Promise<FailedRun | undefined> => {
    const key = script.map((call) => call.operation.index + getValueKey(call.inputs)).join();
    if (attempted.has(key)) return undefined;
    attempted.add(key);
    const replay = await runSequence(model, target, createReplaySource(model, script));
    remainingCalls -= replay.verdict.kind === 'interrupted' ? Infinity : replay.calls.length;
    if (!isFailedRun(replay)) return undefined;
    if (replay.verdict.isExpensive && ++expensiveCount >= MAX_EXPENSIVE_REPLAYS) remainingCalls = 0;
    const isSameFault =
      replay.calls.at(-1)!.operation === operation && replay.verdict.fault.kind === run.verdict.fault.kind;
    return isSameFault ? replay : undefined;
  };

  const reproduced = await replayScript(run.calls);
  if (!reproduced) return undefined;
  let best = reproduced;
  for (let previous: FailedRun | undefined; previous !== best;) {
    previous = best;
    for (const pass of PASSES)
      for (let index = best.calls.length - 1; index >= 0; index = Math.min(index, best.calls.length) - 1)
        for (const candidate of pass(best.calls, index)) {
          if (remainingCalls <= 0) return best;
          const isUseful =
            isSimplerScript(candidate, best.calls) && candidate.some((call) => call.operation === operation);
          const replay: FailedRun | undefined = isUseful ? await replayScript(candidate) : undefined;
          if (!replay || !isSimplerScript(replay.calls, best.calls)) continue;
          // The same index is tried again, since a further step may succeed.
          if (replay.calls.length === best.calls.length) index++;
          else index -= best.calls.length - replay.calls.length - 1;
          best = replay;
          break;
        }
  }
  return best;
}
