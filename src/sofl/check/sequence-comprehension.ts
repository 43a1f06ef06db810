// The order of a sequence comprehension's items.
import { FALSE, isOperation, TRUE } from '../../logic/terms/build.js';
import { createOrderedComprehension } from '../../logic/terms/ordered-comprehension.js';
import type { Bound, Term, Variable } from '../../logic/terms/term.js';
import { hasFreeVariable } from '../../logic/terms/traverse.js';
import { getElementType, isSubtype, NAT0 } from '../../logic/terms/type.js';
import { compareNumbers, isNum } from '../../logic/values/number.js';
import type { Span } from '../../source/source-file.js';
import type { ExprOf } from '../syntax/tree.js';
import type { Scope } from './scope.js';
import { narrowType } from './type-algebra.js';

/** Lowers `[e | x in s & p]`. Returns undefined if `expr` has another form, or if `s` is not a sequence. */
export function lowerOrderedComprehension(
  outerScope: Scope,
  { generator, condition, yields }: ExprOf<'binder'>,
): Term | undefined {
  if (!generator) return undefined;
  const sequence = outerScope.lowerExpression(generator.domain);
  const sequenceType = narrowType(sequence.type, 'seq');
  if (!sequenceType || narrowType(sequence.type, 'set')) return undefined;
  const variable = { name: generator.name.text, type: getElementType(sequenceType) };
  const scope = outerScope.bindVariables([variable]);
  const filter = (condition as ExprOf<'operator'>).operands[1];
  return createOrderedComprehension({
    variable,
    sequence,
    condition: filter ? scope.lowerPredicate(filter, FALSE) : TRUE,
    item: scope.lowerExpression(yields[0]!),
  });
}

function isNonNegative(term: Term): boolean {
  return term.kind === 'constant'
    ? isNum(term.value) && compareNumbers(term.value, 0) >= 0
    : isSubtype(term.type, NAT0);
}

/** Returns true if `term` provably does not decrease as `variable` increases. */
function isMonotonic(term: Term, variable: Variable): boolean {
  const isIndependent = (operand: Term): boolean => !hasFreeVariable(operand, [variable]);
  if (term.kind === 'variable' || isIndependent(term)) return true;
  if (term.kind !== 'operation' || !term.args.every((arg) => isMonotonic(arg, variable))) return false;
  const [left, right] = term.args as [Term, Term];
  const isScaleFactor = (operand: Term): boolean => isIndependent(operand) && isNonNegative(operand);
  if (term.op === '*') return term.args.some(isScaleFactor) || term.args.every(isNonNegative);
  if (term.op === '**')
    return (
      isNonNegative(left) &&
      (isScaleFactor(right) || (left.kind === 'constant' && left.type.kind === 'int' && left.value !== 0))
    );
  if (term.op === '-') return isIndependent(right);
  return isOperation(term, '+', 'floor') || (isOperation(term, '/', 'div') && isScaleFactor(right));
}

/** Warns if sorting the numbers of the sequence comprehension `term` can change their order of iteration. */
export function checkComprehensionOrder(scope: Scope, { bindings, yields }: Bound, span: Span): void {
  const [item, [first, ...others]] = [yields[0]!, bindings];
  if (!first || !narrowType(item.type, 'number')) return;
  // An `elems` that has the span of its operand was inserted for a binding over a sequence.
  const { domain, variable } = first;
  const isOverSequence = domain && isOperation(domain, 'elems') && domain.span?.start === domain.args[0]!.span?.start;
  const usesOthers = hasFreeVariable(
    item,
    others.map((binding) => binding.variable),
  );
  if (!isOverSequence && !usesOthers && isMonotonic(item, variable)) return;
  const message =
    "a comprehension sorts its items if they are numbers; '[e | x in s & p]' keeps the order of the sequence 's'";
  scope.context.diagnostics.addVariant({ code: 'sorted-comprehension', message }, span);
}
