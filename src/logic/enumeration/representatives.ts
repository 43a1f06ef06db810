// Symmetry reduction for a quantified variable that is used only in equality tests (data independence).
import { isOperation, createMembershipTest, not, reference } from '../terms/build.js';
import type { Call, Func, Term, Variable } from '../terms/term.js';
import { getChildren, memoizeByIdentity, hasFreeVariable } from '../terms/traverse.js';
import { isSubtype, createSetType } from '../terms/type.js';
import { getNestedValues, createSetValue, type Value } from '../values/value.js';
import type { CompilerBackend } from './plan.js';
import { planEnumeration } from './enumerate.js';

/**
 * Returns true if `condition` uses `variable` only in equality or membership tests against components of
 * `knownVariables`.
 */
function isOnlyCompared(condition: Term, variable: Variable, knownVariables: readonly Variable[]): boolean {
  const visitedRoles = new Map<Func, Set<string>>();

  const checkUses = (
    root: Term,
    subjects: readonly Variable[],
    stored: Set<Variable>,
    containers: ReadonlySet<Variable>,
  ): boolean => {
    const isSubject = (term: Term): boolean => term.kind === 'variable' && subjects.includes(term.variable);
    const isStored = (term: Term): boolean => {
      if (term.kind === 'variable') return stored.has(term.variable);
      if (term.kind === 'field') return isStored(term.of);
      return isOperation(term, 'index', 'hd', 'lookup') && isContainer(term.args[0]!);
    };
    /** Returns true if the elements of `term` are components of known values, even if `term` itself is not one. */
    const isContainer = (term: Term): boolean =>
      isStored(term) ||
      (term.kind === 'variable' && containers.has(term.variable)) ||
      (isOperation(term, 'tl', 'slice', 'elems', 'dom', 'rng') && isContainer(term.args[0]!));

    const visit: (term: Term) => boolean = memoizeByIdentity((term: Term) => {
      if (!hasFreeVariable(term, subjects)) return true;
      if (term.kind === 'call') return visitCall(term);
      if (term.kind === 'bound') {
        for (const { variable: member, domain } of term.bindings) if (domain && isContainer(domain)) stored.add(member);
      }
      if (isOperation(term, '=', '<>', 'inset') && term.args.some(isSubject)) {
        const [subject, other] = (
          isSubject(term.args[0]!) || term.op === 'inset' ? term.args : term.args.toReversed()
        ) as [Term, Term];
        return isSubject(subject) && (term.op === 'inset' ? isContainer(other) : isStored(other)) && visit(other);
      }
      return term.kind !== 'variable' && getChildren(term).every(visit);
    });

    const visitCall = ({ func, args }: Call): boolean => {
      const roles = args.map((arg) => (isSubject(arg) ? 'subject' : isContainer(arg) ? 'container' : 'other'));
      const areArgumentsValid = args.every((arg, i) =>
        isSubject(arg) ? isSubtype(variable.type, func.parameters[i]!.type) : visit(arg),
      );
      const roleKeys = visitedRoles.get(func) ?? new Set();
      if (!areArgumentsValid || roleKeys.has(roles.join())) return areArgumentsValid;
      visitedRoles.set(func, roleKeys.add(roles.join()));
      const getParametersWithRole = (role: string): Variable[] => func.parameters.filter((_, i) => roles[i] === role);
      return checkUses(
        func.body,
        getParametersWithRole('subject'),
        new Set(),
        new Set(getParametersWithRole('container')),
      );
    };
    return visit(root);
  };
  return checkUses(condition, [variable], new Set(knownVariables), new Set());
}

/**
 * Plans representative values of `variable`. In a condition such as `Count(a, x) = Count(b, x)`, all values of `x` that
 * occur in no known value are equivalent, so the values that occur, plus one that does not, represent the whole type.
 * Returns `undefined` for any other form of `condition`.
 */
export function planRepresentatives(
  backend: CompilerBackend,
  condition: Term,
  variable: Variable,
  knownVariables: readonly Variable[],
): ((values: readonly (Value | undefined)[]) => Value[] | undefined) | undefined {
  if (!isOnlyCompared(condition, variable, knownVariables)) return undefined;
  const checkType = backend.getTypeCheck(variable.type);
  const excluded = { name: 'taken', type: createSetType(variable.type) };
  const findFreshValue = planEnumeration(
    backend,
    [excluded],
    [variable],
    not(createMembershipTest(reference(variable), reference(excluded))),
  );
  return (values) => {
    const occurring = createSetValue(values.flatMap((value) => getNestedValues(value ?? null)).filter(checkType));
    let freshValue: Value | undefined;
    const { complete } = findFreshValue([occurring], (solution) => (freshValue = solution[1]) !== undefined);
    return freshValue !== undefined ? [...occurring.items, freshValue] : complete ? [...occurring.items] : undefined;
  };
}
