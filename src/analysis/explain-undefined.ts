import { evaluateTerm } from '../logic/evaluate.js';
import { tryWithinStepLimit } from '../logic/limits.js';
import { isOperation } from '../logic/terms/build.js';
import { printTerm } from '../logic/terms/print.js';
import type { Binder, Binding, Bound, Operator, Term, Variable } from '../logic/terms/term.js';
import { getChildren } from '../logic/terms/traverse.js';
import { SetValue, type Value } from '../logic/values/value.js';

type Environment = ReadonlyMap<Variable, Value | undefined>;

/** An undefined term. `call` is the outermost function call through which it was reached. */
export interface UndefinedSubterm {
  readonly term: Term;
  readonly call?: Term;
}

const DIVISION = 'the divisor is zero';
const EMPTY_SEQUENCE = 'the sequence is empty';
const REASONS: Readonly<Partial<Record<Operator, string>>> = {
  '/': DIVISION,
  div: DIVISION,
  mod: DIVISION,
  hd: EMPTY_SEQUENCE,
  tl: EMPTY_SEQUENCE,
  get: 'the set is empty',
  index: 'the position is outside the sequence',
  slice: 'the positions are outside the sequence',
  lookup: "the key is not in the map's domain",
  inverse: 'the map is not one-to-one',
  map: 'one key gets two values',
};

const BINDER_REASONS: Readonly<Partial<Record<Binder, string>>> = {
  map: REASONS.map,
  choose: 'there is nothing to choose',
};

/** Returns the innermost subterm that makes `term` undefined in `env`. */
export function findUndefinedSubterm(term: Term, env: Environment): UndefinedSubterm {
  let subterm: UndefinedSubterm = { term };
  tryWithinStepLimit(() => (subterm = descendToUndefined(term, env)), undefined);
  return subterm;
}

export function describeUndefinedSubterm({ term, call }: UndefinedSubterm): string {
  if (isOperation(term, 'undefined'))
    return call ? `'${printTerm(call)}' is undefined: the function gives no result here` : 'no arm of a case applies';
  return `'${printTerm(term)}' is undefined${call ? `, in '${printTerm(call)}'` : ''}: ${getUndefinedReason(term)}`;
}

function getUndefinedReason(term: Term): string {
  if (term.kind === 'call') return 'an argument or the result is outside its type';
  if (term.kind === 'record' || term.kind === 'modify') return 'the record is outside its type';
  if (term.kind === 'bound') return BINDER_REASONS[term.binder] ?? 'its condition is undefined for some value';
  const hasOneKind = getChildren(term).every(({ type }) => type.kind !== 'union' && type.kind !== 'universal');
  return (
    (term.kind === 'operation' && hasOneKind && REASONS[term.op]) || 'an operand has a value that it does not take'
  );
}

/**
 * Returns the operands of `term`. A chain of `modify` terms builds one record, so its intermediate records are not
 * operands.
 */
function getOperands(term: Term): readonly Term[] {
  return term.kind === 'modify' && term.of.kind === 'modify' ? [...getOperands(term.of), term.to] : getChildren(term);
}

function descendToUndefined(
  term: Term,
  env: Environment,
  lets: ReadonlyMap<Variable, Term> = new Map(),
): UndefinedSubterm {
  const isUndefined = (part: Term): boolean => evaluateTerm(part, env) === undefined;
  if (term.kind === 'variable' && lets.has(term.variable))
    return descendToUndefined(lets.get(term.variable)!, env, lets);
  if (term.kind === 'let') {
    const inner = new Map(env).set(term.variable, evaluateTerm(term.value, env));
    return descendToUndefined(term.body, inner, new Map(lets).set(term.variable, term.value));
  }
  if (term.kind === 'bound') {
    const instance = findUndefinedInstance(term, term.bindings, env);
    return instance ? descendToUndefined(...instance, lets) : { term };
  }
  const parts = isOperation(term, 'if')
    ? [term.args[0]!, term.args[evaluateTerm(term.args[0]!, env) ? 1 : 2]!]
    : getOperands(term);
  const part = parts.find(isUndefined);
  if (part) return descendToUndefined(part, env, lets);
  if (term.kind !== 'call') return { term };
  const inner = new Map(term.func.parameters.map((parameter, i) => [parameter, evaluateTerm(term.args[i]!, env)]));
  return evaluateTerm(term.func.body, inner) === undefined
    ? { ...descendToUndefined(term.func.body, inner), call: term }
    : { term };
}

function findUndefinedInstance(
  term: Bound,
  bindings: readonly Binding[],
  env: Environment,
): [Term, Environment] | undefined {
  const [binding, ...later] = bindings;
  if (!binding) {
    const parts = [term.condition, ...(evaluateTerm(term.condition, env) === true ? term.yields : [])];
    const part = parts.find((each) => evaluateTerm(each, env) === undefined);
    return part && [part, env];
  }
  if (!binding.domain) return undefined;
  const domain = evaluateTerm(binding.domain, env);
  if (domain === undefined) return [binding.domain, env];
  for (const member of domain instanceof SetValue ? domain.items : []) {
    const instance = findUndefinedInstance(term, later, new Map(env).set(binding.variable, member));
    if (instance) return instance;
  }
  return undefined;
}
