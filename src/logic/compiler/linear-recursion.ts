// Evaluates deep linear recursion on an explicit stack. Each activation runs twice: on the way down to find the
// arguments of its one recursive call, and on the way up with the result of that call.
import type { CompilerBackend } from '../enumeration/plan.js';
import { chargeSteps, meter } from '../limits.js';
import type { Func, Term } from '../terms/term.js';
import { rewriteTerm } from '../terms/traverse.js';
import type { Value } from '../values/value.js';
import type { Callable } from './compilation-unit.js';
import { hasMultipleRecursion, isRecursiveCall } from './optimize.js';

/** Linear recursion continues on the explicit stack when calls nest deeper than this. */
export const MAX_NATIVE_DEPTH = 1000;
/** Steps charged for an activation, in addition to those of its two runs. They bound the size of the stack. */
const ACTIVATION_COST = 2;

/** The recursive call of the running activation. The call sets `callee` and `args`, and evaluates to `result`. */
let recursiveCall: { callee: Callable | undefined; args: Value[]; result: Value | undefined };

/**
 * The arguments, their count and the callable of each activation, up to index `stackSize`. One flat array that is never
 * shortened keeps garbage collection cheap.
 */
const stack: (Value | Callable)[] = [];
let stackSize = 0;

/**
 * Returns the body of `func` with each linear recursive call replaced by a hook that records the call instead of making
 * it. `getActivationCallable` returns the compiled form of such a body.
 */
export function deferRecursiveCalls(
  func: Func,
  backend: CompilerBackend,
  getActivationCallable: (func: Func) => Callable,
): Term {
  return rewriteTerm(func.body, (term, visit) => {
    if (!isRecursiveCall(term, func) || hasMultipleRecursion(term.func)) return undefined;
    const callable = getActivationCallable(term.func);
    const typeChecks = term.func.parameters.map(({ type }) => backend.getTypeCheck(type));
    const recordCall = (...args: Value[]): Value | undefined => {
      for (let i = 0; i < args.length; i++) if (!typeChecks[i]!(args[i])) return undefined;
      recursiveCall.callee = callable;
      recursiveCall.args = args;
      return recursiveCall.result;
    };
    return { kind: 'hook', run: recordCall, args: term.args.map(visit), type: term.type };
  });
}

/** Calls `callable`, the compiled result of `deferRecursiveCalls`, and then the calls that it defers. */
export function runOnExplicitStack(callable: Callable, args: Value[]): Value | undefined {
  const outerCall = recursiveCall;
  const call: typeof recursiveCall = (recursiveCall = { callee: callable, args, result: undefined });
  const runActivation = (callee: Callable, calleeArgs: Value[]): Value | undefined => {
    call.callee = undefined;
    // Invalidates the cached results of outlined terms that contain the recursive call.
    meter.activations++;
    return callee.run(...calleeArgs);
  };
  const base = stackSize;
  try {
    let result: Value | undefined;
    while (call.callee) {
      const { callee, args: calleeArgs } = call;
      chargeSteps(ACTIVATION_COST);
      result = runActivation(callee, calleeArgs);
      if (!call.callee) break;
      for (const arg of calleeArgs) stack[stackSize++] = arg;
      stack[stackSize++] = calleeArgs.length;
      stack[stackSize++] = callee;
    }
    while (stackSize > base) {
      const caller = stack[--stackSize] as Callable;
      const argumentCount = stack[--stackSize] as number;
      stackSize -= argumentCount;
      call.result = result;
      result = runActivation(caller, stack.slice(stackSize, stackSize + argumentCount) as Value[]);
    }
    return result;
  } finally {
    recursiveCall = outerCall;
    stackSize = base;
  }
}
