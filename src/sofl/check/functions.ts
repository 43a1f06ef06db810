import { ifThenElse, isOperation, operation, reference } from '../../logic/terms/build.js';
import type { Func, Term, Variable } from '../../logic/terms/term.js';
import { hasFreeVariable } from '../../logic/terms/traverse.js';
import { getUnionMembers, type Type } from '../../logic/terms/type.js';
import { CompileError } from '../diagnostic-collector.js';
import type { Body } from '../syntax/tree.js';
import type { CheckContext } from './context.js';
import type { InvariantClassification } from './invariant-classification.js';
import { ExpressionScope } from './lower-expression.js';
import { lowerPostcondition } from './lower-postcondition.js';
import { requireDistinctNames } from './name-errors.js';
import { requireOverlap } from './operators.js';
import type { Scope } from './scope.js';
import type { DeclaredSymbol } from './symbol.js';

/** Returns a `choose` term that evaluates `result` for any values of `variables` that satisfy `condition`. */
export function createChoiceTerm(variables: readonly Variable[], condition: Term, result: Term): Term {
  const bindings = variables.map((variable) => ({ variable, domain: undefined }));
  return { kind: 'bound', binder: 'choose', bindings, condition, yields: [result], type: result.type };
}

/** Returns a term that equals `body` if `pre` is true, and is undefined otherwise. */
export function guardWithPrecondition(pre: Term, body: Term): Term {
  return ifThenElse(pre, body, operation('undefined', body.type));
}

export class FunctionChecker {
  private readonly funcs = new Map<DeclaredSymbol, Func>();

  constructor(
    private readonly context: CheckContext,
    private readonly classification: InvariantClassification,
  ) {}

  /**
   * Returns the `Func` of `symbol`, whose `body` is a placeholder until the declaration is lowered. Returns undefined
   * if the declaration has a syntax error.
   */
  getFunction(symbol: DeclaredSymbol<'function'>): Func | undefined {
    if (!symbol.body || this.funcs.has(symbol)) return this.funcs.get(symbol);
    const { types, nilInference } = this.context;
    const removeCircularInvariants = (type: Type): Type => this.classification.removeInvariantsCalling(symbol, type);
    const parameters = symbol.body.parameters.map((node) => {
      const declared = types.resolveVariable(node, symbol);
      const parameter = { name: declared.name, type: removeCircularInvariants(declared.type) };
      this.context.index?.linkKeys(parameter, declared);
      return nilInference.registerTarget(parameter, node);
    });
    const result = nilInference.applyNullability(
      symbol.body,
      removeCircularInvariants(types.resolveType(symbol.body.result, symbol)),
    );
    this.funcs.set(
      symbol,
      nilInference.registerTarget(
        { name: symbol.name, parameters, result, body: operation('undefined', result) },
        symbol.body,
      ),
    );
    return this.funcs.get(symbol);
  }

  lowerDeclaration(symbol: DeclaredSymbol<'function'>): void {
    const node = symbol.body!;
    const func = this.getFunction(symbol)!;
    requireDistinctNames(
      node.parameters.map(({ name }) => name),
      'a parameter',
    );
    const scope = new ExpressionScope(this.context, symbol).bindVariables(func.parameters);
    const pre = node.pre && scope.lowerPredicate(node.pre);
    const implicitBody = (node.post ?? node.scenarios) && this.lowerImplicitBody(func, node, scope);
    const isBodyUndefined = node.body?.kind === 'operator' && node.body.op === 'undefined';
    const body =
      node.body && !isBodyUndefined ? requireOverlap(scope.lowerExpression(node.body), func.result) : implicitBody;
    if (!body) return symbol.markUntestable({ kind: 'no-definition' });
    if (body.kind !== 'bound' && getUnionMembers(body.type).some(({ kind }) => kind === 'nil'))
      this.context.nilInference.markNullable(func, func.result);
    func.body = pre ? guardWithPrecondition(pre, body) : body;
  }

  private lowerImplicitBody(func: Func, node: Body<'function'>, scope: Scope): Term {
    const { context, symbol } = scope;
    const result = context.nilInference.registerTarget({ name: func.name, type: func.result }, node);
    context.index?.linkKeys(result, symbol);
    const postScope = new ExpressionScope(context, symbol, { results: [result], outputs: [result] }).bindVariables([
      result,
      ...func.parameters,
    ]);
    const { post } = lowerPostcondition(node, scope, postScope);
    if (isOperation(post, '=')) {
      const [left, right] = post.args as [Term, Term];
      if (left.kind === 'variable' && left.variable === result && !hasFreeVariable(right, [result])) return right;
    }
    if (node.body || symbol.untestableReason || hasFreeVariable(post, [result]))
      return createChoiceTerm([result], post, reference(result));
    const span = node.post?.span ?? node.scenarios![0]!.span;
    if (func.result.kind !== 'bool' || !node.post) {
      throw new CompileError(
        'result-not-mentioned',
        `this condition does not mention the result variable '${func.name}'`,
        span,
      );
    }
    context.diagnostics.addVariant(
      { code: 'post-as-body', message: `this 'post' never mentions '${func.name}', so it is read as the result` },
      span,
    );
    return post;
  }
}
