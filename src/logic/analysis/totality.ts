import { isOperation } from '../terms/build.js';
import { isChoice, getCommutativeFoldBody } from './commutative-fold.js';
import type { Operation, Term } from '../terms/term.js';
import { getChildren, createSubtermTest, memoizeByIdentity } from '../terms/traverse.js';
import { isNumeric, type Type } from '../terms/type.js';

/**
 * Returns true if the term contains a nondeterministic choice (`get` or a choosing `let`) that may affect its value.
 */
export const hasChoice = createSubtermTest(isChoice, (func) => getCommutativeFoldBody(func) ?? func.body);

export const hasHook = createSubtermTest((term) => term.kind === 'hook');

/** Returns true if `term` is provably defined wherever its free variables are defined. */
export const isTotal: (term: Term) => boolean = memoizeByIdentity(
  (term: Term) => isTotalNode(term) && getChildren(term).every(isTotal),
);

/** Returns true if `term` may evaluate to a `nil` literal, which can have any static type. */
const mayBeNil: (term: Term) => boolean = memoizeByIdentity((term: Term) => {
  if (term.kind === 'constant') return term.value === null;
  if (term.kind === 'let') return mayBeNil(term.body);
  return isOperation(term, 'if') && term.args.slice(1).some(mayBeNil);
});

export function isOfKind(term: Term, ...kinds: Type['kind'][]): boolean {
  return kinds.includes(term.type.kind) && !mayBeNil(term);
}

/** Returns true if the root node of `term` is defined wherever its children are defined. */
export function isTotalNode(term: Term): boolean {
  switch (term.kind) {
    case 'constant':
    case 'variable':
    case 'is':
      return true;
    case 'let':
      return !mayBeNil(term.value);
    case 'field':
      return isOfKind(term.of, 'record');
    case 'operation':
      return isTotalOperation(term);
    case 'bound':
      return (
        term.binder !== 'choose' &&
        term.binder !== 'map' &&
        isOfKind(term.condition, 'bool') &&
        term.bindings.every(({ domain }) => !domain || isOfKind(domain, 'set'))
      );
    default:
      return false;
  }
}

function isTotalOperation({ op, args }: Operation): boolean {
  const areAllOfKind = (...kinds: Type['kind'][]): boolean => args.every((arg) => isOfKind(arg, ...kinds));
  const hasNonzeroDivisor = args[1]?.kind === 'constant' && isNumeric(args[1].type) && args[1].value !== 0;
  // prettier-ignore
  switch (op) {
    case '=': case '<>': case 'set': case 'seq':
      return true;
    case 'and': case 'or': case 'not': case '=>': case '<=>':
      return areAllOfKind('bool');
    case 'if':
      return isOfKind(args[0]!, 'bool');
    case '<': case '<=': case '>': case '>=': case '+': case '-': case '*': case 'negate': case 'abs': case 'floor':
      return areAllOfKind('int', 'real');
    case '/':
      return hasNonzeroDivisor && areAllOfKind('int', 'real');
    case 'div': case 'mod': case 'quot':
      return hasNonzeroDivisor && areAllOfKind('int');
    case 'setRange': case 'seqRange':
      return areAllOfKind('int');
    case 'inset':
      return isOfKind(args[1]!, 'set');
    case 'card': case 'union': case 'inter': case 'diff': case 'subset': case 'psubset': case 'power':
      return areAllOfKind('set');
    case 'len': case 'elems': case 'inds': case 'conc': case 'reverse': case 'permutation':
      return areAllOfKind('seq');
    case 'count':
      return isOfKind(args[0]!, 'seq');
    case 'ord': case 'charRange':
      return areAllOfKind('char');
    case 'dom': case 'rng': case 'override': case 'comp':
      return areAllOfKind('map');
    default:
      return false;
  }
}
