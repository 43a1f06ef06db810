import Fraction from 'fraction.js';
import { isNum, createRatio } from '../../src/logic/values/number.js';
import type { Binding, Bound, Builtin, Func, Term, Variable } from '../../src/logic/terms/term.js';
import type { RecordType, Type } from '../../src/logic/terms/type.js';
import {
  compareValues,
  internFieldNames,
  MapValue,
  RecordValue,
  SetValue,
  type Value,
} from '../../src/logic/values/value.js';

// A tree-walking interpreter that shares no evaluation code with `src/`. Internally, an undefined value is an
// exception.

type Env = ReadonlyMap<Variable, Value | undefined>;
type Result = Value | undefined;

const UNDEFINED = Symbol('undefined');

function throwUndefined(): never {
  throw UNDEFINED;
}

function catchUndefined(compute: () => Value): Result {
  try {
    return compute();
  } catch (error) {
    if (error !== UNDEFINED) throw error;
    return undefined;
  }
}

const requireDefined = (value: Result): Value => (value === undefined ? throwUndefined() : value);
const areEqual = (a: Value, b: Value) => compareValues(a, b) === 0;
const containsValue = (list: readonly Value[], item: Value) => list.some((other) => areEqual(other, item));
const toSet = (list: readonly Value[]) =>
  new SetValue(list.filter((item, i) => !containsValue(list.slice(0, i), item)).sort(compareValues));
const toFraction = (v: Value) =>
  !isNum(v) ? throwUndefined() : typeof v === 'object' ? new Fraction(v.s * v.n, v.d) : new Fraction(BigInt(v));
const toIntegerFraction = (v: Value) =>
  typeof v === 'number' || typeof v === 'bigint' ? toFraction(v) : throwUndefined();
const requireNonzero = (f: Fraction) => (f.n === 0n ? throwUndefined() : f);
const fromFraction = (f: Fraction) => createRatio(f.s * f.n, f.d);
const getSetItems = (v: Value) => (v instanceof SetValue ? v.items : throwUndefined());
const getSeqItems = (v: Value): readonly Value[] => (Array.isArray(v) ? v : throwUndefined());
const getMapEntries = (v: Value) =>
  v instanceof MapValue ? v.keys.map((key, i) => [key, v.values[i]!] as const) : throwUndefined();
const createRange = (a: Value, b: Value) =>
  Array.from({ length: Number(toIntegerFraction(b).sub(toIntegerFraction(a)).valueOf()) + 1 }, (_, i) =>
    fromFraction(toIntegerFraction(a).add(i)),
  );
const getElement = (list: readonly Value[], i: Value) => requireDefined(list[toIntegerFraction(i).valueOf() - 1]);
const divideEuclidean = (a: Value, b: Value) =>
  toIntegerFraction(a)
    .div(requireNonzero(toIntegerFraction(b)).abs())
    .floor()
    .mul(toIntegerFraction(b).s);

function toMap(pairs: readonly (readonly Value[])[]) {
  const keys = toSet(pairs.map(([key]) => key!)).items;
  const values = keys.map((key) => toSet(pairs.filter(([k]) => areEqual(k!, key)).map(([, value]) => value!)).items);
  return values.some((list) => list.length > 1)
    ? throwUndefined()
    : new MapValue(
        keys,
        values.map(([value]) => value!),
      );
}

function restrictMap(map: Value, side: 0 | 1, members: Value, keep: boolean) {
  const items = getSetItems(members);
  return toMap(getMapEntries(map).filter((entry) => containsValue(items, entry[side]) === keep));
}

function filterByMembership(a: Value, b: Value, keep: boolean) {
  const others = getSetItems(b);
  return toSet(getSetItems(a).filter((item) => containsValue(others, item) === keep));
}

const isCharacter = (v: Value): v is string => typeof v === 'string' && v.length <= 2;
const getCodePoint = (v: Value) => (isCharacter(v) ? v.codePointAt(0)! : throwUndefined());
const getText = (v: Value) => String.fromCodePoint(...getSeqItems(v).map(getCodePoint));
const getMembers = (v: Value) => (v instanceof SetValue ? v.items : getSeqItems(v));
const convertCase = (v: Value, convert: (text: string) => string) =>
  isCharacter(v) ? convert(v) : Array.from(convert(getText(v)));

/** Sorts `items`, which must all be numbers, all characters or all strings. */
function sortOrdered(items: readonly Value[]) {
  items.forEach(isCharacter(items[0]!) ? getCodePoint : Array.isArray(items[0]) ? getText : toFraction);
  return items.toSorted(compareValues);
}

const BUILTINS: Record<Builtin, (...args: Value[]) => Value> = {
  sum: (c) => getMembers(c).reduce((a, b) => BUILTINS['+'](a, b), 0),
  min: (c) => requireDefined(sortOrdered(getMembers(c)).at(0)),
  max: (c) => requireDefined(sortOrdered(getMembers(c)).at(-1)),
  reverse: (q) => getSeqItems(q).toReversed(),
  count: (q, v) => getSeqItems(q).filter((item) => areEqual(item, v)).length,
  sorted: (q) => areEqual(q, sortOrdered(getSeqItems(q))),
  permutation: (a, b) =>
    [...getSeqItems(a), ...getSeqItems(b)].every((v) => BUILTINS.count(a, v) === BUILTINS.count(b, v)),
  ord: getCodePoint,
  chr: (n) => (typeof n === 'number' && n >= 0 && n <= 0x10ffff ? String.fromCodePoint(n) : throwUndefined()),
  lower: (v) => convertCase(v, (text) => text.toLowerCase()),
  upper: (v) => convertCase(v, (text) => text.toUpperCase()),
  matches: (text, pattern) => new RegExp(`^(?:${getText(pattern)})$`, 'u').test(getText(text)),
  textOrder: (a, b) => Buffer.compare(Buffer.from(getText(a)), Buffer.from(getText(b))),
  charRange: (a, b) => createRange(getCodePoint(a), getCodePoint(b)).map((n) => BUILTINS.chr(n)),
  '=': areEqual,
  '<>': (a, b) => !areEqual(a, b),
  '<': (a, b) => toFraction(a).lt(toFraction(b)),
  '<=': (a, b) => toFraction(a).lte(toFraction(b)),
  '>': (a, b) => toFraction(a).gt(toFraction(b)),
  '>=': (a, b) => toFraction(a).gte(toFraction(b)),
  '+': (a, b) => fromFraction(toFraction(a).add(toFraction(b))),
  '-': (a, b) => fromFraction(toFraction(a).sub(toFraction(b))),
  '*': (a, b) => fromFraction(toFraction(a).mul(toFraction(b))),
  '/': (a, b) => fromFraction(toFraction(a).div(requireNonzero(toFraction(b)))),
  '**': (a, b) =>
    fromFraction(
      createRange(1, b).reduce<Fraction>((product) => product.mul(toFraction(a)), toFraction(a).mul(0).add(1)),
    ),
  negate: (a) => fromFraction(toFraction(a).neg()),
  div: (a, b) => fromFraction(divideEuclidean(a, b)),
  mod: (a, b) => fromFraction(toIntegerFraction(a).sub(divideEuclidean(a, b).mul(toIntegerFraction(b)))),
  quot: (a, b) =>
    fromFraction(
      toIntegerFraction(a)
        .div(requireNonzero(toIntegerFraction(b)))
        .abs()
        .floor()
        .mul(toIntegerFraction(a).s * toIntegerFraction(b).s),
    ),
  abs: (a) => fromFraction(toFraction(a).abs()),
  floor: (a) => fromFraction(toFraction(a).floor()),
  inset: (a, s) => containsValue(getSetItems(s), a),
  card: (s) => getSetItems(s).length,
  get: (s) => getElement(getSetItems(s), 1),
  union: (a, b) => toSet([...getSetItems(a), ...getSetItems(b)]),
  inter: (a, b) => filterByMembership(a, b, true),
  diff: (a, b) => filterByMembership(a, b, false),
  subset: (a, b) => filterByMembership(a, b, false).items.length === 0,
  psubset: (a, b) => filterByMembership(a, b, false).items.length === 0 && !areEqual(a, b),
  dunion: (s) => toSet(getSetItems(s).flatMap(getSetItems)),
  dinter: (s) => getSetItems(s).reduce((a, b) => filterByMembership(a, b, true), getElement(getSetItems(s), 1)),
  power: (s) =>
    toSet(
      getSetItems(s)
        .reduce<Value[][]>((all, item) => [...all, ...all.map((subset) => [...subset, item])], [[]])
        .map(toSet),
    ),
  len: (q) => getSeqItems(q).length,
  index: (q, i) => getElement(getSeqItems(q), i),
  slice: (q, i, j) => getSeqItems(q) && createRange(i, j).map((index) => getElement(getSeqItems(q), index)),
  hd: (q) => getElement(getSeqItems(q), 1),
  tl: (q) => (getSeqItems(q).length > 0 ? getSeqItems(q).slice(1) : throwUndefined()),
  elems: (q) => toSet(getSeqItems(q)),
  inds: (q) => toSet(createRange(1, getSeqItems(q).length)),
  conc: (a, b) => [...getSeqItems(a), ...getSeqItems(b)],
  dconc: (q) => getSeqItems(q).flatMap(getSeqItems),
  lookup: (m, k) => requireDefined(getMapEntries(m).find(([key]) => areEqual(key, k))?.[1]),
  dom: (m) => toSet(getMapEntries(m).map(([key]) => key)),
  rng: (m) => toSet(getMapEntries(m).map(([, value]) => value)),
  domrt: (s, m) => restrictMap(m, 0, s, true),
  domrb: (s, m) => restrictMap(m, 0, s, false),
  rngrt: (m, s) => restrictMap(m, 1, s, true),
  rngrb: (m, s) => restrictMap(m, 1, s, false),
  override: (a, b) => toMap([...getMapEntries(restrictMap(a, 0, BUILTINS.dom(b), false)), ...getMapEntries(b)]),
  comp: (a, b) =>
    toMap(
      getMapEntries(restrictMap(a, 1, BUILTINS.dom(b), true)).map(([key, value]) => [key, BUILTINS.lookup(b, value)]),
    ),
  inverse: (m) => toMap(getMapEntries(m).map(([key, value]) => [value, key])),
  set: (...items) => toSet(items),
  seq: (...items) => items,
  map: (...keysAndValues) => toMap(keysAndValues.flatMap((key, i) => (i % 2 ? [] : [[key, keysAndValues[i + 1]!]]))),
  setRange: (a, b) => toSet(createRange(a, b)),
  seqRange: createRange,
  undefined: throwUndefined,
};

const toTruthValue = (value: Result) => (typeof value === 'boolean' ? value : undefined);
const negateTruthValue = (value: Result) => (typeof value === 'boolean' ? !value : undefined);
const evaluateDisjunction = (values: Result[]) =>
  values.includes(true) || (values.every((value) => value === false) ? false : undefined);
const evaluateConjunction = (values: Result[]) => negateTruthValue(evaluateDisjunction(values.map(negateTruthValue)));

export class ReferenceEvaluator {
  /**
   * `universe` returns a finite substitute for an infinite type. `choose` returns the index of the option that a `get`
   * or a choosing `let` selects.
   */
  constructor(
    private readonly universe: (type: Type) => readonly Value[] = () => [],
    private readonly choose: (options: number) => number = () => 0,
  ) {}

  evaluateTerm(term: Term, env: Env): Result {
    return catchUndefined(() => this.evaluateOrThrow(term, env));
  }

  isOfType(value: Value, type: Type): boolean {
    const areAllOfType = (items: readonly Value[], of: Type) => items.every((item) => this.isOfType(item, of));
    const hasStructure = () => {
      if (type.kind === 'int') return isNum(value) && typeof value !== 'object' && value >= (type.min ?? value);
      if (type.kind === 'real') return isNum(value);
      if (type.kind === 'seq') return Array.isArray(value) && areAllOfType(value, type.of);
      if (type.kind === 'set') return value instanceof SetValue && areAllOfType(value.items, type.of);
      if (type.kind === 'map')
        return (
          value instanceof MapValue && areAllOfType(value.keys, type.key) && areAllOfType(value.values, type.value)
        );
      if (type.kind === 'record')
        return value instanceof RecordValue && type.fields.every((f, i) => this.isOfType(value.fields[i]!, f.type));
      if (type.kind === 'union') return type.members.some((member) => this.isOfType(value, member));
      return type.kind === 'char' ? typeof value === 'string' : containsValue(this.getTypeValues(type), value);
    };
    return (
      hasStructure() && (type.invariants ?? []).every((invariant) => this.applyFunction(invariant, [value]) === true)
    );
  }

  private getTypeValues(type: Type): readonly Value[] {
    if (type.kind === 'bool') return [false, true];
    if (type.kind === 'nil') return [null];
    return type.kind === 'enum'
      ? type.literals.toSorted()
      : this.universe(type).filter((value) => this.isOfType(value, type));
  }

  private requireType(value: Value, type: Type) {
    return this.isOfType(value, type) ? value : throwUndefined();
  }

  private applyFunction({ parameters, body }: Func, args: Value[]) {
    return this.evaluateTerm(body, new Map(parameters.map((parameter, i) => [parameter, args[i]])));
  }

  private evaluateUpdate(term: Term, env: Env): Value {
    if (term.kind !== 'modify') return this.evaluateOrThrow(term, env);
    const record = this.evaluateUpdate(term.of, env) as RecordValue;
    return new RecordValue(
      record.names,
      record.fields.with(record.names.indexOf(term.name), this.evaluateOrThrow(term.to, env)),
    );
  }

  private evaluateOrThrow(term: Term, env: Env): Value {
    const evaluateSubterm = (subterm: Term) => this.evaluateOrThrow(subterm, env);
    switch (term.kind) {
      case 'constant':
        return term.value;
      case 'variable':
        return requireDefined(env.get(term.variable));
      case 'let':
        return this.evaluateOrThrow(term.body, new Map([...env, [term.variable, this.evaluateTerm(term.value, env)]]));
      case 'call': {
        const args = term.args.map((arg, i) => this.requireType(evaluateSubterm(arg), term.func.parameters[i]!.type));
        return this.requireType(requireDefined(this.applyFunction(term.func, args)), term.func.result);
      }
      case 'record':
        return this.requireType(
          new RecordValue(internFieldNames((term.type as RecordType).fields), term.args.map(evaluateSubterm)),
          term.type,
        );
      case 'field': {
        const record = evaluateSubterm(term.of);
        return record instanceof RecordValue
          ? requireDefined(record.fields[record.names.indexOf(term.name)])
          : throwUndefined();
      }
      case 'modify':
        return this.requireType(this.evaluateUpdate(term, env), term.type);
      case 'is':
        return this.isOfType(evaluateSubterm(term.of), term.tested);
      case 'hook':
        return requireDefined(term.run(...term.args.map(evaluateSubterm)));
      case 'bound':
        return this.evaluateBinder(term, env);
      case 'operation':
        break;
    }
    const evaluateOperands = () => term.args.map((arg) => toTruthValue(this.evaluateTerm(arg, env)));
    switch (term.op) {
      case 'and':
        return requireDefined(evaluateConjunction(evaluateOperands()));
      case 'or':
        return requireDefined(evaluateDisjunction(evaluateOperands()));
      case 'not':
        return requireDefined(negateTruthValue(evaluateOperands()[0]));
      case '=>':
        return requireDefined(
          evaluateDisjunction(evaluateOperands().map((value, i) => (i === 0 ? negateTruthValue(value) : value))),
        );
      case '<=>':
        return evaluateOperands()
          .map(requireDefined)
          .reduce((a, b) => a === b);
      case 'if':
        return evaluateSubterm(term.args[requireDefined(toTruthValue(evaluateSubterm(term.args[0]!))) ? 1 : 2]!);
      case 'get': {
        const items = getSetItems(evaluateSubterm(term.args[0]!));
        return items.length === 0 ? throwUndefined() : items[this.choose(items.length)]!;
      }
      default:
        return BUILTINS[term.op](...term.args.map(evaluateSubterm));
    }
  }

  /** Returns an environment for each instance of the bindings. An undefined domain yields one `undefined` instance. */
  private enumerateInstances([binding, ...rest]: readonly Binding[], env: Env): (Env | undefined)[] {
    if (!binding) return [env];
    const { variable, domain } = binding;
    const members = domain
      ? catchUndefined(() => getSetItems(this.evaluateOrThrow(domain, env)))
      : this.getTypeValues(variable.type);
    return members
      ? getSeqItems(members).flatMap((member) => this.enumerateInstances(rest, new Map([...env, [variable, member]])))
      : [undefined];
  }

  private evaluateBinder({ binder, bindings, condition, yields }: Bound, env: Env): Value {
    const instances = this.enumerateInstances(bindings, env);
    const truths = instances.map((inner) => inner && toTruthValue(this.evaluateTerm(condition, inner)));
    if (binder === 'forall') return requireDefined(evaluateConjunction(truths));
    if (binder === 'exists') return requireDefined(evaluateDisjunction(truths));
    const chosen = instances.filter((_, i) => truths[i]) as Env[];
    if (binder === 'choose')
      return chosen.length === 0
        ? throwUndefined()
        : this.evaluateOrThrow(yields[0]!, chosen[this.choose(chosen.length)]!);
    if (binder === 'unique' && chosen.length > 1) return false;
    truths.forEach(requireDefined);
    if (binder === 'unique') return chosen.length === 1;
    const rows = chosen.map((inner) => yields.map((subterm) => this.evaluateOrThrow(subterm, inner)));
    const items = rows.map(([item]) => item!);
    if (binder === 'map') return toMap(rows);
    return binder === 'set' ? toSet(items) : items.every(isNum) ? items.sort(compareValues) : items;
  }
}

export function bindVariables(variables: readonly Variable[], values: readonly Value[]): Env {
  return new Map(variables.map((variable, i) => [variable, values[i]]));
}

/** The term's value by brute force, with the canonical choices. */
export function evaluateReference(term: Term, variables: readonly Variable[], values: readonly Value[]): Result {
  return new ReferenceEvaluator().evaluateTerm(term, bindVariables(variables, values));
}
