// Detects an invariant that applies a finite map or sequence to every value of an infinite type.
import { getFiniteValues } from '../../logic/enumeration/finite.js';
import { getConjuncts, isOperation } from '../../logic/terms/build.js';
import { printTerm, printType } from '../../logic/terms/print.js';
import type { Operation, Term, Variable } from '../../logic/terms/term.js';
import { getChildren, hasFreeVariable } from '../../logic/terms/traverse.js';
import { getNestedTypes, type Type } from '../../logic/terms/type.js';
import { CompileError } from '../diagnostic-collector.js';

function isInfiniteType(type: Type): boolean {
  const types = [type, ...getNestedTypes(type)];
  return (
    !getFiniteValues(type) &&
    types.every(({ invariants }) => !invariants?.length) &&
    types.some(({ kind }) => kind === 'int' || kind === 'real' || kind === 'seq' || kind === 'given')
  );
}

/**
 * Returns an application `collection(key)` that must be defined for `term` to have the value `truth`, or any value if
 * `truth` is undefined.
 */
function findRequiredApplication(term: Term, truth: boolean | undefined, key: Variable): Operation | undefined {
  const findIn = (operand: Term, operandTruth?: boolean): Operation | undefined =>
    findRequiredApplication(operand, operandTruth, key);
  const opposite = truth === undefined ? truth : !truth;
  if (term.kind === 'bound' || term.kind === 'let') return undefined;
  if (isOperation(term, 'not')) return findIn(term.args[0]!, opposite);
  if (isOperation(term, 'if'))
    return findIn(term.args[0]!) ?? (findIn(term.args[1]!, truth) && findIn(term.args[2]!, truth));
  if (isOperation(term, 'and', 'or', '=>')) {
    const found = term.args.map((arg, i) => findIn(arg, term.op === '=>' && i === 0 ? opposite : truth));
    const needsEveryOperand = truth === (term.op === 'and');
    return needsEveryOperand || found.every(Boolean) ? found.find(Boolean) : undefined;
  }
  if (isOperation(term, 'lookup', 'index')) {
    const [collection, argument] = term.args as [Term, Term];
    if (argument.kind === 'variable' && argument.variable === key && !hasFreeVariable(collection, [key])) return term;
  }
  return getChildren(term)
    .map((child) => findIn(child))
    .find(Boolean);
}

/** Throws an `unsatisfiable-invariant` error if `invariant` requires a collection to have infinitely many keys. */
export function requireFiniteDomains(invariant: Term): void {
  for (const term of getConjuncts(invariant)) {
    if (term.kind !== 'bound' || term.binder !== 'forall' || term.bindings.some(({ domain }) => domain)) continue;
    for (const { variable } of term.bindings) {
      const application = isInfiniteType(variable.type) && findRequiredApplication(term.condition, true, variable);
      if (!application) continue;
      const collection = printTerm(application.args[0]!);
      throw new CompileError(
        'unsatisfiable-invariant',
        `no state meets this invariant: '${collection}' is finite, so '${printTerm(application)}' is not defined for every ${printType(variable.type)}`,
        application.span!,
        `write 'forall[${variable.name}: ${application.op === 'lookup' ? 'dom' : 'inds'}(${collection})]'`,
      );
    }
    requireFiniteDomains(term.condition);
  }
}
