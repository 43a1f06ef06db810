import type { Interval } from '../../../logic/analysis/interval.js';
import { hasChoice } from '../../../logic/analysis/totality.js';
import { evaluateTerm } from '../../../logic/evaluate.js';
import { EvaluationLimitError } from '../../../logic/limits.js';
import { isOperation } from '../../../logic/terms/build.js';
import type { Builtin, Call, Func, Modify, Term, Variable } from '../../../logic/terms/term.js';
import { getFreeVariables } from '../../../logic/terms/traverse.js';
import { BOOL, type RecordType, type Type } from '../../../logic/terms/type.js';
import { stripInvariants } from '../../../logic/values/type-membership.js';
import { getNestedValues, internFieldNames, type Value } from '../../../logic/values/value.js';
import {
  addAxiom,
  and,
  conjoinAll,
  disjoinAll,
  EncodingError,
  type Expr,
  not,
  SMT_FALSE,
  SMT_TRUE,
} from '../formulas/formula.js';
import { encodeBinder } from './binders.js';
import { BUILTIN_ENCODINGS, encodeUnboundedSetRange } from './builtins.js';
import { createCanonicalOrder } from './canonical-order.js';
import { encodeConnective, propagateCutoffs } from './connectives.js';
import type { EncodingContext } from './context.js';
import { type FreshValue, FreshValueFactory, type ModelReader } from './fresh-values.js';
import { createSingleton, MAX_UNROLLED_ELEMENTS } from './guarded-list.js';
import { selectFirst } from './merge.js';
import { EncodingScope } from './scope.js';
import {
  assumeDefined,
  createBooleanValue,
  createTuple,
  createValue,
  getFingerprint,
  guardValue,
  isDefined,
  isTrue,
  type SymbolicValue,
  UNDEFINED,
} from './symbolic-value.js';
import { TypeMembershipEncoder } from './type-membership.js';

/** Recursion depth allowed beyond `sizeBound`, for the base case and for counters that need a few more calls. */
const EXTRA_RECURSION_DEPTH = 3;

export interface EncoderOptions {
  /** Bound on collection sizes and recursion depth, or Infinity for an over-approximation. */
  readonly sizeBound: number;
  /** Allows `get` and a nondeterministic `let` to make any valid choice. */
  readonly anyChoice: boolean;
  readonly intervals: ReadonlyMap<string, Interval>;
}

/**
 * Encodes terms as symbolic values. These agree with the evaluator unless they are cut off at a bound or uninterpreted.
 */
export class Encoder implements EncodingContext {
  readonly sizeBound: number;
  readonly freshValues: FreshValueFactory;
  readonly encodePrecedence = createCanonicalOrder(() => this.freshValues.getSortedEnumCodes());
  private readonly membership: TypeMembershipEncoder;
  private readonly declared: FreshValue[];
  private readonly root: EncodingScope;
  private readonly callCache = new Map<string, SymbolicValue>();
  private readonly callStack: Func[] = [];

  /** A variable that is not in `usedVariables` gets an arbitrary value of its type, and does not set `truncated`. */
  constructor(
    variables: readonly Variable[],
    usedVariables: ReadonlySet<Variable>,
    private readonly options: EncoderOptions,
  ) {
    this.sizeBound = options.sizeBound;
    this.freshValues = new FreshValueFactory(options.intervals);
    this.membership = new TypeMembershipEncoder(this.freshValues, (invariant, value) => {
      const result = this.inlineCall(invariant, [assumeDefined(value)]);
      // Membership is two-valued, so a value whose invariant is cut off is excluded.
      if (result.cutoff) this.freshValues.isTruncated = true;
      return isTrue(result);
    });
    this.declared = variables.map((variable, i) =>
      this.declareVariable(variable.type, `v${i}`, usedVariables.has(variable)),
    );
    this.root = this.createScope(
      variables,
      this.declared.map(({ value }) => value),
    );
  }

  encodeTerm(term: Term): SymbolicValue {
    return this.root.encodeTerm(term);
  }

  decodeValues(reader: ModelReader): Value[] {
    return this.declared.map(({ decodeValue }) => decodeValue(reader));
  }

  isMemberOfType(value: SymbolicValue, type: Type): Expr {
    return this.membership.isMemberOfType(value, type);
  }

  getChoiceTag(term: Term): string | undefined {
    return this.options.anyChoice ? `any_${this.freshValues.getTag(term)}` : undefined;
  }

  private declareVariable(type: Type, name: string, isUsed: boolean): FreshValue {
    const hasNoInvariants = stripInvariants(type) === type;
    if (!isUsed && hasNoInvariants) return new FreshValueFactory(new Map()).declareValue(name, type, 0);
    const unknown = this.freshValues.declareValue(name, type, this.sizeBound);
    addAxiom(hasNoInvariants ? isDefined(unknown.value) : this.isMemberOfType(unknown.value, type));
    this.membership.cacheResult(unknown.value, type, SMT_TRUE);
    return unknown;
  }

  private createScope(variables: readonly Variable[], values: readonly SymbolicValue[]): EncodingScope {
    const translateWithCutoff = (term: Term, scope: EncodingScope): SymbolicValue => {
      const value = this.translateTerm(term, scope);
      if (!value.cutoff) return value;
      const cutoff = and(value.cutoff, not(isDefined(value)));
      return cutoff === SMT_FALSE ? { cases: value.cases } : { cases: value.cases, cutoff };
    };
    return new EncodingScope(translateWithCutoff, new Map(variables.map((variable, i) => [variable, values[i]!])));
  }

  private translateTerm(term: Term, scope: EncodingScope): SymbolicValue {
    const encodeStrictOperands = (
      operands: readonly Term[],
      encode: (args: SymbolicValue[]) => SymbolicValue,
    ): SymbolicValue =>
      applyStrict(
        operands.map((operand) => scope.encodeTerm(operand)),
        encode,
      );
    switch (term.kind) {
      case 'constant':
        return this.freshValues.encodeConstant(term.value);
      case 'variable':
        return scope.lookUpVariable(term.variable);
      case 'operation':
        if (isOperation(term, 'and', 'or', 'not', '=>', '<=>', 'if')) return encodeConnective(term, scope);
        return applyStrict(
          term.args.map((arg, i) => {
            const needsNoEnumeration =
              isOperation(term, 'inset', 'card') && i === term.args.length - 1 && isOperation(arg, 'setRange');
            return needsNoEnumeration
              ? encodeStrictOperands(arg.args, (bounds) => encodeUnboundedSetRange(bounds, this, arg))
              : scope.encodeTerm(arg);
          }),
          (args) => BUILTIN_ENCODINGS[term.op as Builtin](args, this, term),
        );
      case 'let':
        return scope.bindVariables([[term.variable, scope.encodeTerm(term.value)]]).encodeTerm(term.body);
      case 'bound':
        return this.evaluateClosedTerm(term) ?? encodeBinder(this, term, scope);
      case 'call':
        return this.evaluateClosedTerm(term) ?? encodeStrictOperands(term.args, (args) => this.encodeCall(term, args));
      case 'record':
        return encodeStrictOperands(term.args, (args) => {
          const record = createValue({
            kind: 'record',
            names: internFieldNames((term.type as RecordType).fields),
            fields: args.map(assumeDefined),
          });
          return this.guardByType(guardValue(conjoinAll(args.map(isDefined)), record), term.type);
        });
      case 'field':
        return encodeStrictOperands([term.of], ([record]) => {
          const fields = record!.cases.flatMap(({ guard, item }) =>
            item.kind === 'record' && item.names.includes(term.name)
              ? createSingleton(item.fields[item.names.indexOf(term.name)]!, guard)
              : [],
          );
          return guardValue(disjoinAll(fields.map(({ guard }) => guard)), selectFirst(fields));
        });
      case 'modify':
        return this.guardByType(encodeModify(term, scope), term.type);
      case 'is':
        return encodeStrictOperands([term.of], ([value]) =>
          guardValue(isDefined(value!), createBooleanValue(this.isMemberOfType(value!, term.tested))),
        );
      case 'hook':
        throw new EncodingError('an instrumentation hook cannot be encoded');
    }
  }

  /** Constant-folds a closed `term` with the evaluator, which needs no size bound. Returns undefined if it cannot. */
  private evaluateClosedTerm(term: Term): SymbolicValue | undefined {
    if (getFreeVariables(term).size > 0 || (this.options.anyChoice && hasChoice(term))) return undefined;
    try {
      const value = evaluateTerm(term, new Map());
      if (value === undefined) return UNDEFINED;
      return getNestedValues(value).length <= MAX_UNROLLED_ELEMENTS
        ? this.freshValues.encodeConstant(value)
        : undefined;
    } catch (error) {
      if (error instanceof EvaluationLimitError) return undefined;
      throw error;
    }
  }

  private guardByType(value: SymbolicValue, type: Type): SymbolicValue {
    return guardValue(this.isMemberOfType(assumeDefined(value), type), value);
  }

  private encodeCall({ func }: Call, args: readonly SymbolicValue[]): SymbolicValue {
    const values = args.map(assumeDefined);
    const areArgumentsValid = conjoinAll([
      ...args.map(isDefined),
      ...values.map((value, i) => this.isMemberOfType(value, func.parameters[i]!.type)),
    ]);
    if (areArgumentsValid === SMT_FALSE) return UNDEFINED;
    const result = this.inlineCall(func, values);
    return guardValue(
      areArgumentsValid,
      result.cutoff ? { ...result, cutoff: and(areArgumentsValid, result.cutoff) } : result,
    );
  }

  private inlineCall(func: Func, args: readonly SymbolicValue[]): SymbolicValue {
    const depth = this.callStack.filter((other) => other === func).length;
    const key = `${this.freshValues.getTag(func)} ${getFingerprint(createTuple(args)).id}`;
    // A result that was cut off is reused only at the same recursion depth.
    const cached = this.callCache.get(key) ?? this.callCache.get(`${key} ${depth}`);
    if (cached) return cached;
    if (depth > this.sizeBound + EXTRA_RECURSION_DEPTH) return { cases: [], cutoff: SMT_TRUE };
    if (depth > 0 && this.sizeBound === Infinity) {
      const [defined, value] = [BOOL, func.result].map((type, i) =>
        this.freshValues.createUninterpreted(`call${i}_${this.freshValues.getTag(func)}`, args, type),
      );
      return guardValue(isTrue(defined!), value!);
    }
    this.callStack.push(func);
    const result = this.guardByType(this.createScope(func.parameters, args).encodeTerm(func.body), func.result);
    this.callStack.pop();
    if (!this.membership.isInInvariant) this.callCache.set(result.cutoff ? `${key} ${depth}` : key, result);
    return result;
  }
}

function applyStrict(args: SymbolicValue[], encode: (args: SymbolicValue[]) => SymbolicValue): SymbolicValue {
  return propagateCutoffs(args.some(({ cases }) => cases.length === 0) ? UNDEFINED : encode(args), args);
}

/**
 * Nested `modify` terms construct one record, so only the outermost result is checked against the type's invariants.
 */
function encodeModify(term: Modify, scope: EncodingScope): SymbolicValue {
  const record = term.of.kind === 'modify' ? encodeModify(term.of, scope) : scope.encodeTerm(term.of);
  const value = scope.encodeTerm(term.to);
  const cases = record.cases.flatMap(({ guard, item }) => {
    if (item.kind !== 'record' || !item.names.includes(term.name)) return [];
    return createSingleton(
      { ...item, fields: item.fields.with(item.names.indexOf(term.name), assumeDefined(value)) },
      guard,
    );
  });
  return propagateCutoffs(guardValue(isDefined(value), { cases }), [record, value]);
}
