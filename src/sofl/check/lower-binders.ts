// Lowering of binders, `let`, `if` and `case`.
import {
  compare,
  FALSE,
  isConstant,
  isOperation,
  letIn,
  operation,
  or,
  reference,
  TRUE,
} from '../../logic/terms/build.js';
import type { Binding, Bound, Term, Variable } from '../../logic/terms/term.js';
import { hasFreeVariable } from '../../logic/terms/traverse.js';
import { BOOL, getElementType, createSeqType, createSetType, type Type } from '../../logic/terms/type.js';
import { CompileError } from '../diagnostic-collector.js';
import {
  getConjunctNodes,
  findFreeNames,
  toQualifiedName,
  type BindingNode,
  type Expr,
  type ExprOf,
  type Name,
} from '../syntax/tree.js';
import { requireDistinctNames } from './name-errors.js';
import { applyBuiltin, requireOverlap, requireCategory } from './operators.js';
import type { MissingBranchValue, Scope } from './scope.js';
import { checkComprehensionOrder, lowerOrderedComprehension } from './sequence-comprehension.js';
import { joinTypes, narrowType } from './type-algebra.js';

/** Returns the type that `expr` denotes, or undefined if `expr` is not a type. */
export function resolveAsType(scope: Scope, expr: Expr): Type | undefined {
  if (expr.kind === 'type') return scope.context.types.resolveType(expr.type, scope.symbol);
  const path = toQualifiedName(expr);
  if (!path || scope.isValueName(path.module ?? path.name)) return undefined;
  return scope.context.types.findType(path, scope.symbol);
}

function lowerBinding(scope: Scope, { name, domain }: BindingNode): Binding {
  const type = resolveAsType(scope, domain);
  if (type) return { variable: { name: name.text, type }, domain: undefined };
  let set = scope.lowerExpression(domain);
  if (!narrowType(set.type, 'set') && narrowType(set.type, 'seq')) set = applyBuiltin('elems', [set], domain.span);
  return { variable: { name: name.text, type: getElementType(requireCategory(set, 'set', 'a binding')) }, domain: set };
}

/** Infers the domain of the unbound variable `name` from the `condition` of a comprehension. */
function inferDomain(name: Name, condition: Expr): Expr {
  const isName = (expr: Expr | undefined): boolean => expr?.kind === 'name' && expr.name.text === name.text;
  const comparisons = getConjunctNodes(condition).flatMap((expr) => (expr.kind === 'comparison' ? [expr] : []));
  const membership = comparisons.find(({ ops, operands }) => ops[0]!.text === 'inset' && isName(operands[0]));
  if (membership) return membership.operands[1]!;
  const { span } = name;
  if (comparisons.some(({ ops, operands }) => /^[<>]=?$/.test(ops[0]!.text) && operands.some(isName))) {
    return {
      kind: 'type',
      type: { kind: 'named', path: { module: undefined, name: { text: 'int', span }, span }, span },
      span,
    };
  }
  throw new CompileError(
    'unknown-range',
    `cannot infer the domain of '${name.text}'`,
    span,
    `bind it, as in '${name.text}: S & ...'`,
  );
}

function inferBindings(scope: Scope, { yields, condition }: ExprOf<'binder'>): BindingNode[] {
  const conditionNames = new Set(findFreeNames([condition], false).map(({ name }) => name.text));
  const names = new Map(
    findFreeNames(yields)
      .filter(({ name }) => conditionNames.has(name.text) && scope.isUndeclared(name))
      .map(({ name }) => [name.text, name]),
  );
  const bindings = [...names.values()].map((name) => ({ name, domain: inferDomain(name, condition!) }));
  return bindings.toSorted((a, b) => a.domain.span.start - b.domain.span.start);
}

export function lowerBinder(outerScope: Scope, expr: ExprOf<'binder'>, missingBranch: MissingBranchValue): Term {
  const { binder } = expr;
  const ordered = lowerOrderedComprehension(outerScope, expr);
  if (ordered) return ordered;
  const nodes = expr.bindings.length > 0 ? expr.bindings : inferBindings(outerScope, expr);
  requireDistinctNames(
    nodes.map(({ name }) => name),
    'a bound variable',
  );
  return outerScope.runAtDepth(nodes.length, expr.span, (): Term => {
    let scope = outerScope;
    const bindings = nodes.map((node) => {
      const binding = lowerBinding(scope, node);
      scope.context.index?.addDeclaration(node.name, binding.variable, 'variable', binding.variable.type);
      scope = scope.bindVariables([binding.variable]);
      return binding;
    });
    const condition = expr.condition ? scope.lowerPredicate(expr.condition, binder === 'forall' ? TRUE : FALSE) : TRUE;
    const yields = expr.yields.map((result) =>
      scope.lowerExpression(result, binder === 'choose' ? missingBranch : undefined),
    );
    const [key, value] = yields.map(({ type }) => type) as [Type, Type];
    const types = {
      set: createSetType(key),
      seq: createSeqType(key),
      map: { kind: 'map', key, value } as const,
      choose: key,
      forall: BOOL,
      exists: BOOL,
      unique: BOOL,
    };
    const term: Bound = { kind: 'bound', binder, bindings, condition, yields, type: types[binder] };
    if (binder === 'seq') checkComprehensionOrder(scope, term, expr.span);
    return term;
  });
}

export function lowerLet(
  outerScope: Scope,
  { definitions, body, span }: ExprOf<'let'>,
  missingBranch: MissingBranchValue,
): Term {
  const { nilInference } = outerScope.context;
  return outerScope.runAtDepth(definitions.length, span, () => {
    let scope = outerScope;
    const lets = definitions.map(({ name, value: expr }): [Variable, Term] => {
      const value = scope.lowerExpression(expr);
      const variable = nilInference.registerTarget(
        { name: name.text, type: value.type },
        nilInference.getDeclarationNode(nilInference.findTarget(value)),
      );
      scope.context.index?.addDeclaration(name, variable, 'variable', variable.type);
      scope = scope.bindVariables([variable]);
      return [variable, value];
    });
    return lets.reduceRight(
      (inner, [variable, value]) => letIn(variable, value, inner),
      scope.lowerExpression(body, missingBranch),
    );
  });
}

export function lowerConditional(
  scope: Scope,
  { subject: subjectNode, arms, otherwise, span }: ExprOf<'choice'>,
  missingBranch: MissingBranchValue,
): Term {
  return scope.runAtDepth(arms.length, span, () => {
    const value = subjectNode && scope.lowerExpression(subjectNode);
    const variable = value && value.kind !== 'variable' ? { name: 'selector', type: value.type } : undefined;
    const lowerPatternTest = (expr: Expr): Term => {
      const pattern = requireOverlap(scope.lowerExpression(expr), value!.type);
      scope.context.nilInference.recordValueFlow(scope.context.nilInference.findTarget(value!), value!.type, pattern);
      return { ...compare('=', variable ? reference(variable) : value!, pattern), span: expr.span };
    };
    const conditions = arms.map(({ tests }) =>
      value ? or(...scope.requireItemLimit(tests).map(lowerPatternTest)) : scope.lowerPredicate(tests[0]!),
    );
    const branches = [...arms.map(({ result }) => result), ...(otherwise ? [otherwise] : [])];
    const results = branches.map((branch) =>
      missingBranch ? scope.lowerPredicate(branch, missingBranch) : scope.lowerExpression(branch),
    );
    const type = joinTypes(results.map((result) => result.type));
    if (!otherwise) {
      if (!value)
        scope.context.diagnostics.addVariant(
          {
            code: 'missing-else',
            message: "this 'if' has no 'else', so it specifies no result when its condition is false",
          },
          { ...span, end: span.start + 2 },
        );
      // A gap is a set of inputs, so a missing `else` is `true` if the condition depends on the result variables.
      const dependsOnResults = (value ? [value] : conditions).some((condition) =>
        hasFreeVariable(condition, scope.environment.results ?? []),
      );
      results.push(
        missingBranch && dependsOnResults && !value ? TRUE : (missingBranch ?? operation('undefined', type)),
      );
    }
    const chain = conditions.reduceRight(
      (rest, condition, i) => operation('if', type, condition, results[i]!, rest),
      results.at(-1)!,
    );
    return variable ? letIn(variable, value!, chain) : chain;
  });
}

/**
 * Lowers the operands of `and`. A conjunction of several `if`s without `else` is false only if none of their conditions
 * is true.
 */
export function lowerConjuncts(scope: Scope, operands: readonly Expr[], missingBranch: MissingBranchValue): Term[] {
  const ifsWithoutElse = new Set(operands.filter((expr) => expr.kind === 'choice' && !expr.subject && !expr.otherwise));
  if (ifsWithoutElse.size < 2 || !missingBranch || !isConstant(missingBranch, false))
    return operands.map((operand) => scope.lowerPredicate(operand, missingBranch));
  const terms = operands.map((operand) =>
    scope.lowerPredicate(operand, ifsWithoutElse.has(operand) ? TRUE : missingBranch),
  );
  const getConditions = (term: Term): Term[] =>
    isOperation(term, 'if') ? [term.args[0]!, ...getConditions(term.args[2]!)] : [];
  const anyCondition = or(...terms.flatMap((term, i) => (ifsWithoutElse.has(operands[i]!) ? getConditions(term) : [])));
  return hasFreeVariable(anyCondition, scope.environment.results ?? []) ? terms : [anyCondition, ...terms];
}
