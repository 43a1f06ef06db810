import { BUILTINS } from './values/builtins.js';
import { backend } from './compiler/compiler.js';
import { tryWithinStepLimit, meter, runWithStepLimit } from './limits.js';
import type { Builtin, Term, Variable } from './terms/term.js';
import { getFreeVariables, memoizeByIdentity } from './terms/traverse.js';
import { getFieldValue, type Value } from './values/value.js';

export interface Environment {
  get(variable: Variable): Value | undefined;
}

type Compiled<Result> = (values: readonly Value[]) => Result;

/**
 * Compiles `term` to a function of the values of `variables`. The function returns `undefined` where the SOFL value is
 * undefined, resolves each nondeterministic choice canonically, and throws `EvaluationLimitError` if it exceeds a
 * limit.
 */
export function compileTerm(term: Term, variables: readonly Variable[]): Compiled<Value | undefined> {
  const code = backend.compileToCode(term, variables);
  return (values) => runWithStepLimit(code, values);
}

/**
 * Compiles `term` to a function that returns true if `term` is true, and false if it is false, is undefined or exceeds
 * a limit.
 */
export function compilePredicate(term: Term, variables: readonly Variable[]): Compiled<boolean> {
  const code = backend.compileToCode(term, variables);
  return (values) => tryWithinStepLimit(code, values) === true;
}

/**
 * A term of at most this many built-in operations and field accesses is interpreted, because compiling it costs more
 * than it saves.
 */
const MAX_INTERPRETED_NODES = 6;

const countInterpretedNodes: (term: Term) => number = memoizeByIdentity((term: Term) => {
  if (term.kind === 'constant' || term.kind === 'variable') return 0;
  if (term.kind === 'field') return 1 + countInterpretedNodes(term.of);
  if (term.kind !== 'operation' || !(term.op in BUILTINS)) return Infinity;
  return term.args.reduce((size, arg) => size + countInterpretedNodes(arg), 1);
});

function interpretTerm(term: Term, env: Environment): Value | undefined {
  if (term.kind === 'constant') return term.value;
  if (term.kind === 'variable') return env.get(term.variable);
  if (term.kind === 'field') return getFieldValue(interpretTerm(term.of, env), term.name);
  const { op, args } = term as { op: Builtin; args: readonly Term[] };
  const values = args.map((arg) => interpretTerm(arg, env));
  return values.includes(undefined) ? undefined : BUILTINS[op](...(values as Value[]));
}

const getEvaluator = memoizeByIdentity((term: Term): ((env: Environment) => Value | undefined) => {
  if (countInterpretedNodes(term) <= MAX_INTERPRETED_NODES) return (env) => interpretTerm(term, env);
  const variables = [...getFreeVariables(term)];
  const code = backend.compileToCode(term, variables);
  return (env) => code(variables.map((variable) => env.get(variable)));
});

/**
 * Evaluates `term` in `env`, with the semantics of `compileTerm`. The compiled code is cached for the lifetime of
 * `term`.
 */
export function evaluateTerm(term: Term, env: Environment): Value | undefined {
  if (term.kind === 'constant') return term.value;
  return term.kind === 'variable' ? env.get(term.variable) : runWithStepLimit(getEvaluator(term), env);
}

/** Returns the cumulative number of evaluator steps in this thread. Budgets are measured as differences of it. */
export function getEvaluationStepCount(): number {
  return meter.steps + meter.evaluations;
}
