import {
  and,
  createFieldAccess,
  isConstant,
  not,
  operation,
  or,
  createQuantifier,
  reference,
  TRUE,
  createTypeTest,
} from '../terms/build.js';
import { backend } from '../compiler/compiler.js';
import { tryWithinStepLimit } from '../limits.js';
import type { Func, Term } from '../terms/term.js';
import { inlineFunction, memoizeByIdentity } from '../terms/traverse.js';
import { BOOL, getNestedTypes, createSetType, type Type } from '../terms/type.js';
import type { Value } from './value.js';

/**
 * Returns true if `value` belongs to `type`, including its invariants. Returns false if an invariant exceeds an
 * evaluation limit.
 */
export function conformsToType(value: Value, type: Type): boolean {
  return tryWithinStepLimit(backend.getTypeCheck(type), value) === true;
}

const hasInvariants = memoizeByIdentity((type: Type) =>
  [type, ...getNestedTypes(type)].some(({ invariants }) => invariants?.length),
);

/** Returns the conjunction of the invariants of `term.type` and of its component types, applied to `term`. */
export function getInvariantPredicate(term: Term): Term {
  return collectInvariants(term, term.type, []);
}

function collectInvariants(term: Term, type: Type, enclosingTypes: readonly Type[]): Term {
  if (!hasInvariants(type)) return TRUE;
  if (enclosingTypes.includes(type))
    return { kind: 'call', func: getRecursiveInvariant(type), args: [term], type: BOOL };
  const collectNested = (part: Term, partType: Type): Term =>
    collectInvariants(part, partType, [...enclosingTypes, type]);
  const ownInvariants = (type.invariants ?? []).map((invariant) => inlineFunction(invariant, [term]));
  return and(...ownInvariants, ...collectComponentInvariants(term, type, collectNested));
}

function collectComponentInvariants(term: Term, type: Type, collectNested: (part: Term, type: Type) => Term): Term[] {
  const quantifyOverMembers = (domain: Term, of: Type, createPredicate: (member: Term) => Term): Term => {
    const variable = { name: 'each', type: of };
    const body = createPredicate(reference(variable));
    return isConstant(body, true) ? TRUE : createQuantifier('forall', [{ variable, domain }], body);
  };
  switch (type.kind) {
    case 'set':
    case 'seq': {
      const members = type.kind === 'set' ? term : operation('elems', createSetType(type.of), term);
      return [quantifyOverMembers(members, type.of, (member) => collectNested(member, type.of))];
    }
    case 'map':
      return [
        quantifyOverMembers(operation('dom', createSetType(type.key), term), type.key, (key) =>
          and(collectNested(key, type.key), collectNested(operation('lookup', type.value, term, key), type.value)),
        ),
      ];
    case 'record':
      return type.fields.map((field) => collectNested(createFieldAccess(term, field), field.type));
    case 'union': {
      const typeTests = type.members.map((member) => createTypeTest(term, stripInvariants(member)));
      const predicates = type.members.map((member) => collectNested(term, member));
      if (predicates.every((predicate) => isConstant(predicate, true))) return [];
      const nilIndex = type.members.length === 2 ? type.members.findIndex(({ kind }) => kind === 'nil') : -1;
      if (nilIndex >= 0) return [or(not(typeTests[1 - nilIndex]!), predicates[1 - nilIndex]!)];
      return [or(...typeTests.map((test, i) => and(test, predicates[i]!)))];
    }
    default:
      return [];
  }
}

const recursiveInvariants = new WeakMap<Type, Func>();

function getRecursiveInvariant(type: Type): Func {
  if (!recursiveInvariants.has(type)) {
    const parameter = { name: 'value', type: stripInvariants(type) };
    const func: Func = { name: `is_${type.name ?? type.kind}`, parameters: [parameter], result: BOOL, body: TRUE };
    recursiveInvariants.set(type, func);
    func.body = collectInvariants(reference(parameter), type, []);
  }
  return recursiveInvariants.get(type)!;
}

const strippedTypes = new WeakMap<Type, Type>();

/** Returns a type with the same structure and integer ranges as `type`, and no invariant at any depth. */
export function stripInvariants(type: Type): Type {
  if (!hasInvariants(type)) return type;
  const cached = strippedTypes.get(type);
  if (cached) return cached;
  // Cached before the component types are converted, because a recursive type refers back to it.
  const stripped = { ...type, invariants: [] };
  strippedTypes.set(type, stripped);
  if ('of' in type) Object.assign(stripped, { of: stripInvariants(type.of) });
  if (type.kind === 'map')
    Object.assign(stripped, { key: stripInvariants(type.key), value: stripInvariants(type.value) });
  if (type.kind === 'union') Object.assign(stripped, { members: type.members.map(stripInvariants) });
  if (type.kind === 'record') {
    Object.assign(stripped, { fields: type.fields.map(({ name, type: of }) => ({ name, type: stripInvariants(of) })) });
  }
  return stripped;
}
