import type { LinearForms } from '../logic/analysis/linear.js';
import { normalizeHead, inlineHeadLet } from '../logic/analysis/normal-form.js';
import { removeRedundantConjuncts } from '../logic/analysis/redundancy.js';
import { isOfKind, isTotal, isTotalNode } from '../logic/analysis/totality.js';
import {
  compare,
  getConjuncts,
  constant,
  createDomainConstraints,
  isOperation,
  createMembershipTest,
  not,
  numeral,
  operation,
} from '../logic/terms/build.js';
import type { Builtin, Func, Operation, Term } from '../logic/terms/term.js';
import { getChildren, inlineFunction, isRecursive } from '../logic/terms/traverse.js';
import { isSubtype, NAT0, createSetType, type Type } from '../logic/terms/type.js';
import { SetValue } from '../logic/values/value.js';

/** Maximum number of subterms visited in one call of `isDefinedAssuming`. */
const MAX_VISITS = 2000;

/**
 * Returns true if `root` is provably defined whenever all of `assumed` hold. It is syntactic, and recognizes the common
 * guards of partial operations.
 */
export function isDefinedAssuming(root: Term, assumed: readonly Term[], forms: LinearForms): boolean {
  let visitCount = 0;
  const entered = new Set<Func>();
  const hasType = (term: Term, type: Type): boolean => isOfKind(term, term.type.kind) && isSubtype(term.type, type);
  const addAssumption = (assumptions: readonly Term[], condition: Term): Term[] => [
    ...assumptions,
    ...getConjuncts(normalizeHead(condition)),
  ];

  const isDefined = (term: Term, assumptions: readonly Term[]): boolean => {
    if (isTotal(term)) return true;
    if (visitCount++ > MAX_VISITS) return false;
    if (term.kind === 'let' || isOperation(term, '=>')) return isDefined(inlineHeadLet(term), assumptions);
    if (isOperation(term, 'and', 'or', 'if')) {
      const [first, second, third] = term.args as [Term, Term, Term];
      if (!isTotalNode(term)) return false;
      if (term.op === 'if')
        return (
          isDefined(first, assumptions) &&
          isDefined(second, addAssumption(assumptions, first)) &&
          isDefined(third, addAssumption(assumptions, not(first)))
        );
      let before = assumptions;
      return term.args.every(
        (arg) => isDefined(arg, before) && (before = addAssumption(before, term.op === 'and' ? arg : not(arg))),
      );
    }
    const inner = term.kind === 'bound' ? [...assumptions, ...createDomainConstraints(term.bindings)] : assumptions;
    if (!getChildren(term).every((child) => isDefined(child, child.type.kind === 'bool' ? inner : assumptions)))
      return false;
    if (term.kind === 'operation')
      return (
        isTotalNode(term) ||
        getDefinednessConditions(term).some((all) =>
          all.every((condition) => !removeRedundantConjuncts([...assumptions, not(condition)], forms)),
        )
      );
    if (term.kind !== 'call') return isTotalNode(term);
    const { func, args } = term;
    if (!args.every((arg, i) => hasType(arg, func.parameters[i]!.type)) || !hasType(func.body, func.result))
      return false;
    if (entered.has(func)) return true;
    // A recursive call is assumed to be defined (induction hypothesis), so the body must be defined for all arguments.
    const recursive = isRecursive(func);
    if (recursive) entered.add(func);
    return recursive ? isDefined(func.body, []) : isDefined(inlineFunction(func, args), assumptions);
  };
  return isDefined(root, assumed.flatMap(getConjuncts));
}

/** Returns sufficient conditions for the operation to be defined, in disjunctive normal form. */
function getDefinednessConditions({ op, args }: Operation): Term[][] {
  const [a, b] = args as [Term, Term];
  const applyBuiltin = (measure: Builtin, type: Type = NAT0): Term => operation(measure, type, a);
  const getNonEmptyConditions = (display: 'seq' | 'set', measure: Builtin): Term[][] =>
    [operation(display, a.type), constant(display === 'seq' ? [] : new SetValue([]), a.type)]
      .map((empty) => [compare('<>', a, empty)])
      .concat([[compare('>', applyBuiltin(measure), numeral(0))], [compare('<>', applyBuiltin(measure), numeral(0))]]);
  switch (op) {
    case 'lookup':
      return [[createMembershipTest(b, applyBuiltin('dom', createSetType(b.type)))]];
    case 'index':
      return [
        [createMembershipTest(b, applyBuiltin('inds', createSetType(NAT0)))],
        [compare('>=', b, numeral(1)), compare('<=', b, applyBuiltin('len'))],
      ];
    case 'hd':
    case 'tl':
      return getNonEmptyConditions('seq', 'len');
    case 'get':
      return getNonEmptyConditions('set', 'card');
    case '/':
    case 'div':
    case 'mod':
      if (!args.every((arg) => isOfKind(arg, 'int', op === '/' ? 'real' : 'int'))) return [];
      return [b.type.kind === 'int' && b.type.min === 1 ? [] : [compare('<>', b, numeral(0))]];
    default:
      return [];
  }
}
