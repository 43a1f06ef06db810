import { hasChoice } from '../../logic/analysis/totality.js';
import { evaluateTerm } from '../../logic/evaluate.js';
import { tryWithinStepLimit, EvaluationLimitError, chargeSteps } from '../../logic/limits.js';
import { reference } from '../../logic/terms/build.js';
import type { Builtin, Func, Modify, Operation, Term, Variable } from '../../logic/terms/term.js';
import { getChildren, memoizeByIdentity } from '../../logic/terms/traverse.js';
import { INT, REAL, type RecordType, type Type } from '../../logic/terms/type.js';
import { BUILTINS } from '../../logic/values/builtins.js';
import { ceiling, isNum } from '../../logic/values/number.js';
import { conformsToType, getInvariantPredicate, stripInvariants } from '../../logic/values/type-membership.js';
import {
  areValuesEqual,
  internFieldNames,
  getFieldValue,
  getValueKey,
  getNestedValues,
  RecordValue,
  replaceFieldValue,
  type Value,
} from '../../logic/values/value.js';
import { roundToDoubles, hasReals, unifyCloseReals } from '../tolerance.js';
import {
  getBinderOutcomes,
  combineKleene,
  mayRound,
  getCartesianProduct,
  type TermInterpreter,
  type ShadowScope,
  type Truth,
} from './binders.js';
import { getBinaryReadings } from './binary-readings.js';
import { getBodyWithBoundChoices, normalizeChoices } from './choices.js';
import {
  createExactValue,
  applyToShadowValues,
  deduplicateOutcomes,
  getSetMembers,
  applyRealArithmetic,
  type ShadowValue,
} from './shadow-value.js';

/** Steps charged per term node, since this interpreter is much slower than compiled code. */
const NODE_COST = 4;

const getTypeInvariant = memoizeByIdentity((type: Type) => {
  const variable = { name: 'value', type };
  return { variable, invariant: getInvariantPredicate(reference(variable)) };
});

/** For a predicate whose exact and double values differ: `either` yields both, and `double` only the latter. */
type ArithmeticMode = 'either' | 'double';

/**
 * A set-valued (collecting) interpreter. It computes every value that a term can have on one case, over all choices of
 * `get` and the choosing `let`, and over exact and double arithmetic. The oracle uses it only for results that the
 * compiled predicates rejected.
 */
export class NondeterministicInterpreter implements TermInterpreter {
  readonly hints: ShadowValue[] = [];
  /** The reason why the computed outcomes may be incomplete; undefined if they are complete. */
  incompleteReason: string | undefined;
  private readonly callCache = new Map<Func, Map<string, ShadowValue[]>>();
  private readonly typesBeingChecked = new Set<Type>();
  private readonly rootScope = new Map<Variable, ShadowValue>();

  /** `tolerance` is the relative error that is allowed in addition to rounding. */
  constructor(
    inputs: ReadonlyMap<Variable, Value>,
    results: ReadonlyMap<Variable, Value>,
    private readonly tolerance: number,
    private readonly arithmetic: ArithmeticMode = 'either',
  ) {
    for (const [variable, exact] of inputs)
      this.rootScope.set(variable, { ...createExactValue(exact), rounded: roundToDoubles(exact, variable.type) });
    for (const [i, [variable, exact]] of [...results].entries()) {
      const sources = hasReals(variable.type) ? 1 << (i % 31) : 0;
      this.rootScope.set(variable, { ...createExactValue(exact), sources });
      for (const part of getNestedValues(exact).slice(0, 100)) this.hints.push({ ...createExactValue(part), sources });
    }
  }

  get scope(): ShadowScope {
    return this.rootScope;
  }

  markIncomplete(reason: string): void {
    this.incompleteReason ??= reason;
  }

  mayHold(predicate: Term, scope: ShadowScope = this.rootScope): boolean {
    const getErrorBoundKey = (): string => [...this.rootScope.values()].map(({ errorBound }) => errorBound).join();
    const canBeTrue = (): boolean =>
      this.getTruthValues(normalizeChoices(predicate), new Map([...scope, ...this.rootScope])).includes(true);
    const before = getErrorBoundKey();
    // A later equation can raise the `errorBound` of a result that was compared earlier, so evaluate again if one
    // changed.
    return canBeTrue() || (getErrorBoundKey() !== before && canBeTrue());
  }

  getTruthValues(term: Term, scope: ShadowScope): Truth[] {
    return [
      ...new Set(this.getOutcomes(term, scope).map(({ exact }) => (typeof exact === 'boolean' ? exact : undefined))),
    ];
  }

  conformsTo(value: ShadowValue, type: Type): boolean {
    if (value.exact === undefined || conformsToType(value.exact, type)) return value.exact !== undefined;
    const { variable, invariant } = getTypeInvariant(type);
    if (!(hasReals(type) || hasChoice(invariant)) || !conformsToType(value.exact, stripInvariants(type))) return false;
    if (this.typesBeingChecked.has(type)) return true;
    this.typesBeingChecked.add(type);
    try {
      return this.getTruthValues(invariant, new Map([[variable, value]])).includes(true);
    } finally {
      this.typesBeingChecked.delete(type);
    }
  }

  getOutcomes(term: Term, scope: ShadowScope): ShadowValue[] {
    chargeSteps(NODE_COST);
    if (term.kind === 'variable') return this.splitRoundedValues([scope.get(term.variable)!], term.type);
    if (!hasChoice(term) && !mayRound(term))
      return [createExactValue(evaluateTerm(term, { get: (variable) => scope.get(variable)?.exact }))];
    return deduplicateOutcomes(this.splitRoundedValues(this.interpretTerm(term, scope), term.type));
  }

  /**
   * Only types that contain reals keep both an exact and a rounded value. For other types, differing values become two
   * outcomes.
   */
  private splitRoundedValues(shadowValues: ShadowValue[], type: Type): ShadowValue[] {
    return shadowValues.flatMap((shadowValue) => {
      const { exact, rounded } = shadowValue;
      if (hasReals(type) && (exact === undefined) === (rounded === undefined)) return shadowValue;
      const same =
        exact === rounded || (exact !== undefined && rounded !== undefined && areValuesEqual(exact, rounded));
      return (same || this.arithmetic === 'double' ? [rounded] : [exact, rounded]).map(createExactValue);
    });
  }

  private interpretTerm(term: Term, scope: ShadowScope): ShadowValue[] {
    const getOperandRows = (): ShadowValue[][] =>
      getCartesianProduct(getChildren(term).map((child) => this.getOutcomes(child, scope)));
    const restrictToType = (value: ShadowValue): ShadowValue =>
      this.conformsTo(value, term.type) ? value : createExactValue(undefined);
    switch (term.kind) {
      case 'constant':
        return [createExactValue(term.value)];
      case 'variable':
        return this.getOutcomes(term, scope);
      case 'operation':
        return this.interpretOperation(term, scope);
      case 'bound':
        return getBinderOutcomes(this, term, scope);
      case 'let':
        return this.getOutcomes(term.value, scope).flatMap((value) =>
          this.getOutcomes(term.body, new Map(scope).set(term.variable, value)),
        );
      case 'call':
        return getOperandRows().flatMap((args) => this.interpretCall(term.func, args));
      case 'record': {
        const names = internFieldNames((term.type as RecordType).fields);
        return getOperandRows().map((row) =>
          restrictToType(applyToShadowValues(row, (fields) => new RecordValue(names, fields))),
        );
      }
      case 'field':
        return getOperandRows().map((row) => applyToShadowValues(row, ([record]) => getFieldValue(record, term.name)));
      case 'modify':
        return this.interpretModify(term, scope).map(restrictToType);
      case 'is':
        return getOperandRows().flatMap((row) => [
          applyToShadowValues(row, ([value]) => conformsToType(value!, term.tested)),
          applyToShadowValues(row, () => this.conformsTo(row[0]!, term.tested)),
        ]);
      case 'hook':
        return getOperandRows().map((row) => applyToShadowValues(row, (values) => term.run(...values)));
    }
  }

  private interpretModify({ of, name, to }: Modify, scope: ShadowScope): ShadowValue[] {
    const records = of.kind === 'modify' ? this.interpretModify(of, scope) : this.getOutcomes(of, scope);
    return getCartesianProduct([records, this.getOutcomes(to, scope)]).map((row) =>
      applyToShadowValues(row, ([record, value]) => replaceFieldValue(record, name, value!)),
    );
  }

  private interpretCall(func: Func, args: readonly ShadowValue[]): ShadowValue[] {
    const cachedResults = this.callCache.getOrInsertComputed(func, () => new Map());
    const key = args
      .map(({ exact, rounded, errorBound, sources, addends }) =>
        [getValueKey(exact), exact === rounded || getValueKey(rounded), errorBound, sources, addends].join(),
      )
      .join();
    chargeSteps(key.length >> 4);
    if (!cachedResults.has(key)) {
      const areArgumentsValid = args.every((arg, i) => this.conformsTo(arg, func.parameters[i]!.type));
      const scope = new Map(func.parameters.map((parameter, i) => [parameter, args[i]!]));
      const results = areArgumentsValid
        ? this.getOutcomes(getBodyWithBoundChoices(func), scope)
        : [createExactValue(undefined)];
      cachedResults.set(
        key,
        results.map((result) => (this.conformsTo(result, func.result) ? result : createExactValue(undefined))),
      );
    }
    return cachedResults.get(key)!;
  }

  private interpretOperation(term: Operation, scope: ShadowScope): ShadowValue[] {
    const { op, args } = term;
    const getOperandTruths = (i: number): Truth[] => this.getTruthValues(args[i]!, scope);
    const negateTruth = (truth: Truth): Truth => (truth === undefined ? truth : !truth);
    switch (op) {
      case 'and':
      case 'or':
      case '=>': {
        const deciding = op !== 'and';
        let states: Truth[] = [!deciding];
        let limit: EvaluationLimitError | undefined;
        const isUndecided = (): boolean => states.some((state) => state !== deciding);
        for (let i = 0; i < args.length && isUndecided(); i++) {
          const found = tryWithinStepLimit(getOperandTruths, i);
          // An operand that exceeds a limit is irrelevant if another operand determines the result.
          if (found instanceof EvaluationLimitError) {
            limit = found;
            continue;
          }
          const operand = op === '=>' && i === 0 ? found.map(negateTruth) : found;
          states = [...new Set(getCartesianProduct([states, operand]).map(([a, b]) => combineKleene(deciding, a, b)))];
        }
        if (limit && isUndecided()) throw limit;
        return states.map(createExactValue);
      }
      case 'not':
        return getOperandTruths(0).map(negateTruth).map(createExactValue);
      case '<=>':
        return getCartesianProduct([getOperandTruths(0), getOperandTruths(1)]).map(([a, b]) =>
          createExactValue(a === undefined || b === undefined ? undefined : a === b),
        );
      case 'if':
        return getOperandTruths(0).flatMap((truth) =>
          truth === undefined ? createExactValue(truth) : this.getOutcomes(args[truth ? 1 : 2]!, scope),
        );
      default:
        return getCartesianProduct(args.map((arg) => this.getOutcomes(arg, scope)))
          .flatMap((row) => this.interpretBuiltin(op, term, row))
          .concat(op === 'floor' ? this.getBinaryFloors(args[0]!, scope) : []);
    }
  }

  /** Returns the floors of the binary readings of `operand`. They differ from its own only at a rounding tie. */
  private getBinaryFloors(operand: Term, scope: ShadowScope): ShadowValue[] {
    const readings = getBinaryReadings(operand, (term) => this.getOutcomes(term, scope));
    return readings.map((reading) => createExactValue(BUILTINS.floor(reading)));
  }

  private interpretBuiltin(op: Builtin, { args, type }: Operation, operands: ShadowValue[]): ShadowValue[] {
    if (op === 'get') {
      const members = getSetMembers(operands[0]!);
      return members?.length ? members : [createExactValue(undefined)];
    }
    const arithmetic = hasReals(type) ? applyRealArithmetic(op, operands) : [];
    if (arithmetic.length > 0) return arithmetic;
    const applyBuiltin = (values: Value[]): Value | undefined => BUILTINS[op](...values);
    const plain = applyToShadowValues(operands, applyBuiltin);
    const tolerance = { relative: this.tolerance, errorBound: plain.errorBound };
    const first = operands[0]?.exact;
    if (op === 'floor' && plain.sources !== 0 && isNum(first)) {
      const [snapped] = unifyCloseReals([first, ceiling(first)], [REAL, INT], tolerance);
      return [plain, createExactValue(applyBuiltin([snapped!]))];
    }
    if (plain.sources === 0 || operands.length < 2 || op === 'seq') return [plain];
    // The operands depend on real results of the implementation, so reals within the tolerance count as equal.
    const values = unifyCloseReals(
      operands.map(({ exact }) => exact!),
      args.map((arg) => arg.type),
      tolerance,
    );
    const tolerant = applyBuiltin(values);
    if (op === '=' && tolerant === true) this.propagateErrorBound(plain);
    return [plain, { ...plain, exact: tolerant, rounded: tolerant }];
  }

  /**
   * Raises the `errorBound` of the results in `sources`: a result that equals a cancelled sum has the error bound of
   * that sum, also in invariants.
   */
  private propagateErrorBound({ sources, errorBound }: ShadowValue): void {
    for (const [variable, value] of this.rootScope) {
      if (value.sources & sources && value.errorBound < errorBound)
        this.rootScope.set(variable, { ...value, errorBound });
    }
  }
}
