import { evaluateTerm } from '../../logic/evaluate.js';
import { tryWithinStepLimit, EvaluationLimitError } from '../../logic/limits.js';
import { operation } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import { UNIVERSAL } from '../../logic/terms/type.js';
import type { Value } from '../../logic/values/value.js';
import type { Span } from '../../source/source-file.js';
import { CompileError } from '../diagnostic-collector.js';
import type { CheckContext } from './context.js';
import { ExpressionScope } from './lower-expression.js';
import type { DeclaredSymbol } from './symbol.js';

/** Evaluates `closedTerm`, which has no free variables, within the step limit. */
export function evaluateClosedTerm(closedTerm: Term): Value | undefined | EvaluationLimitError {
  return tryWithinStepLimit((term) => evaluateTerm(term, new Map()), closedTerm);
}

export class ConstantChecker {
  private readonly terms = new Map<DeclaredSymbol, Term>();

  constructor(private readonly context: CheckContext) {}

  /**
   * Returns the value of the constant `symbol`, or its defining term if it cannot be evaluated within the step limit.
   */
  getTerm(symbol: DeclaredSymbol<'constant'>, span: Span): Term {
    if (!this.context.scheduler.ensureLowered(symbol)) {
      throw new CompileError('circular-constant', `'${symbol.name}' is defined by itself`, span);
    }
    return this.terms.get(symbol) ?? operation('undefined', UNIVERSAL);
  }

  lowerDeclaration(symbol: DeclaredSymbol<'constant'>): void {
    const term = new ExpressionScope(this.context, symbol).lowerExpression(symbol.body!.value);
    this.terms.set(symbol, term);
    if (term.kind !== 'constant' && !this.context.scheduler.lowerDependencies(symbol)) return;
    const value = term.kind === 'constant' ? term.value : evaluateClosedTerm(term);
    if (value === undefined)
      throw new CompileError('undefined-constant', `the value of '${symbol.name}' is undefined`, term.span!);
    if (!(value instanceof EvaluationLimitError))
      this.terms.set(symbol, { kind: 'constant', value, type: term.type, name: symbol.name });
  }
}
