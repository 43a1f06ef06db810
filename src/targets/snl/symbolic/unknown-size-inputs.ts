import { compare, getConjuncts, isOperation, numeral, reference } from '../../../logic/terms/build.js';
import type { Term, Variable } from '../../../logic/terms/term.js';
import { hasFreeVariable, mapChildren, substituteVariables } from '../../../logic/terms/traverse.js';
import type { Type } from '../../../logic/terms/type.js';
import { areValuesEqual, RecordValue } from '../../../logic/values/value.js';
import { INTEGER_RANGE } from '../../../snl/check/semantics.js';
import {
  createConstantInteger,
  type ExpressionBuilder,
  SYMBOLIC_TRUE,
} from '../../../snl/symbolic/expression-builder.js';
import type { StreamItem } from '../../../snl/symbolic/stream.js';
import type { Signature } from '../../../sofl/specification.js';
import { getComponentTypes, getFixedTokenCount } from '../../text-binding.js';
import { getCollectionSizes } from './collection-sizes.js';
import { SymbolicInputs } from './symbolic-inputs.js';

const MAX_INLINING_DEPTH = 4;

/**
 * Symbolic inputs of any size. Only the size of a collection is encoded, and `pre` keeps the conjuncts that do not
 * depend on elements.
 */
export class UnknownSizeInputs extends SymbolicInputs {
  readonly pre: Term;
  /** The outermost collections. `width` is the number of tokens per element, if that is constant. */
  readonly collections = new Map<Variable, { readonly size: Variable; readonly width: number | undefined }>();

  constructor(signature: Signature, pre: Term) {
    super(signature);
    const conditions = this.inlineConjuncts(this.encodeInputs(pre), 0);
    const opaque = [...this.collections.keys(), ...signature.unlisted];
    this.pre = this.narrowInputIntervals(conditions.filter((condition) => !hasFreeVariable(condition, opaque)));
  }

  protected encodeCollection(type: Type, name: string): Term {
    this.declareInput(name, { low: 0, high: INTEGER_RANGE.high, type: 'integer' });
    const variable = { name, type };
    this.collections.set(variable, {
      size: this.inputs.at(-1)!.variable,
      width: getFixedTokenCount(getComponentTypes(type)),
    });
    return reference(variable);
  }

  /** Returns the conjuncts of `term`, with calls and `let` terms inlined up to `MAX_INLINING_DEPTH`. */
  private inlineConjuncts(term: Term, depth: number): Term[] {
    return getConjuncts(this.rewriteSizeTerms(term)).flatMap((condition) => {
      if (depth >= MAX_INLINING_DEPTH) return [condition];
      if (condition.kind === 'let')
        return this.inlineConjuncts(
          substituteVariables(condition.body, new Map([[condition.variable, condition.value]])),
          depth + 1,
        );
      if (condition.kind !== 'call') return [condition];
      const args = new Map(condition.func.parameters.map((parameter, i) => [parameter, condition.args[i]!]));
      return this.inlineConjuncts(substituteVariables(condition.func.body, args), depth + 1);
    });
  }

  private findSizeTerm(term: Term): Term | undefined {
    if (isOperation(term, 'dom', 'inds')) return this.findSizeTerm(term.args[0]!);
    const size = term.kind === 'variable' ? this.collections.get(term.variable)?.size : undefined;
    return size && reference(size);
  }

  /** Rewrites `len`, `card` and emptiness tests of input collections in `original` to use their size variables. */
  private rewriteSizeTerms(original: Term, cache: Map<Term, Term> = new Map()): Term {
    if (cache.has(original)) return cache.get(original)!;
    let term = mapChildren(original, (child) => this.rewriteSizeTerms(child, cache));
    if (term.kind === 'field' && term.of.kind === 'record' && term.of.type.kind === 'record') {
      const { name, of } = term;
      term = of.args[term.of.type.fields.findIndex((field) => field.name === name)] ?? term;
    } else if (isOperation(term, 'len', 'card')) term = this.findSizeTerm(term.args[0]!) ?? term;
    else if (isOperation(term, '=', '<>') && isEmptyCollection(term.args[1]!)) {
      const size = this.findSizeTerm(term.args[0]!);
      if (size) term = compare(term.op, size, numeral(0));
    }
    cache.set(original, term);
    return term;
  }

  /** Returns the inputs whose positions can be computed from the preceding collection sizes. */
  createInputStream(builder: ExpressionBuilder): StreamItem[] {
    const widths = new Map(Array.from(this.collections.values(), ({ size, width }) => [size, width]));
    const items: StreamItem[] = [];
    let position = createConstantInteger(0);
    for (const input of this.inputs) {
      const value = builder.createVariable(input.variable, input);
      items.push({ present: SYMBOLIC_TRUE, position, value, type: input.type });
      const width = widths.has(input.variable) ? widths.get(input.variable) : 0;
      if (width === undefined) break;
      position = builder.applyArithmetic(
        '+',
        builder.applyArithmetic('+', position, createConstantInteger(1)),
        builder.applyArithmetic('*', value, createConstantInteger(width)),
      );
    }
    return items;
  }
}

function isEmptyCollection(term: Term): boolean {
  if (term.kind === 'constant')
    return areValuesEqual(getCollectionSizes([term.value]), [0]) && !(term.value instanceof RecordValue);
  return isOperation(term, 'seq', 'set', 'map') && term.args.length === 0;
}
