import { intersectIntervals, type Interval, UNBOUNDED_INTERVAL } from '../../../logic/analysis/interval.js';
import {
  BOOL,
  CHAR,
  getNestedTypes,
  getUnionMembers,
  INT,
  NIL,
  REAL,
  STRING,
  type Type,
} from '../../../logic/terms/type.js';
import type { Num } from '../../../logic/values/number.js';
import {
  createMapValue,
  createSetValue,
  internFieldNames,
  RecordValue,
  type Value,
} from '../../../logic/values/value.js';
import {
  createLiteral,
  encodeIntervalConstraint,
  floor,
  isBetween,
  isEqualTo,
  isIntegral,
  isLessOrEqual,
  isLessThan,
  markDistinct,
  toReal,
} from '../formulas/arithmetic.js';
import {
  addAxiom,
  and,
  chargeEncodingSteps,
  createNode,
  EncodingError,
  type Expr,
  implies,
  not,
  SMT_FALSE,
  SMT_TRUE,
  type Sort,
} from '../formulas/formula.js';
import { encodeConstant } from './constants.js';
import {
  createSingleton,
  filterList,
  type Guarded,
  type GuardedList,
  isTrueForAll,
  listIntegersBetween,
  mapList,
  quantifyNumbers,
} from './guarded-list.js';
import { createMapFromEntries, selectAtPosition } from './merge.js';
import {
  createBooleanValue,
  createMapVariant,
  createNumberValue,
  createSeqVariant,
  createSetVariant,
  createValue,
  encodeEquality,
  findCase,
  getFingerprint,
  type MapVariant,
  memoizeThunk,
  type SymbolicEntry,
  type SymbolicValue,
  UNDEFINED,
} from './symbolic-value.js';
import { CODE_POINTS, getTypeInterval } from './type-domains.js';

const UNIVERSAL_SAMPLE_TYPES = [INT, BOOL, CHAR, STRING, REAL, NIL];
/** Maximum depth to which a recursive type is nested in itself. */
const MAX_NESTING = 3;
const NESTED_CAPACITY = 2;

/** What an unknown represents. Model minimization selects its soft constraints by role. */
export type UnknownRole = 'number' | 'char' | 'size' | 'choice';

/** Returns the value of `unknown` in a model. */
export type ModelReader = (unknown: Expr, role: UnknownRole) => Num | boolean;

export interface FreshValue {
  readonly value: SymbolicValue;
  /** Decodes the concrete value from a model. Throws for a collection of unbounded size. */
  readonly decodeValue: (reader: ModelReader) => Value;
}

/** Identifies an unknown: its SMT `name`, the `args` of which it is a function, and the types that contain it. */
interface UnknownPath {
  readonly name: string;
  readonly args: readonly Expr[];
  readonly enclosingTypes: readonly Type[];
}

function extendPath(path: UnknownPath, suffix: string | number, ...args: Expr[]): UnknownPath {
  return { ...path, name: `${path.name}_${suffix}`, args: [...path.args, ...args] };
}

function throwUndecodable(): never {
  throw new EncodingError('a collection of unbounded size cannot be decoded');
}

/**
 * Creates symbolic values of any type from fresh unknowns. A collection has up to `size` elements, or is encoded with
 * uninterpreted functions if `size` is Infinity.
 */
export class FreshValueFactory {
  /** True if the encoding omits some value of a type. */
  isTruncated = false;
  /**
   * The largest size up to which no value is omitted for a reason other than the size bound, or -1 if there is no such
   * size.
   */
  coveredSize = Infinity;
  private readonly literals: string[] = [];
  private readonly tags = new Map<object, string>();
  private readonly codes = new Map<string, number>();

  constructor(
    /** Inferred intervals of unknowns, by name. An unknown has the same name at every size bound. */
    private readonly intervals: ReadonlyMap<string, Interval>,
  ) {}

  readonly getEnumCode = (name: string): number =>
    this.codes.getOrInsertComputed(name, () => this.literals.push(name) - 1);

  encodeConstant(value: Value): SymbolicValue {
    return encodeConstant(value, this.getEnumCode);
  }

  /** Returns the codes of the enumeration literals registered so far, sorted by literal name. */
  getSortedEnumCodes(): number[] {
    return this.literals.toSorted().map(this.getEnumCode);
  }

  declareValue(name: string, type: Type, size: number): FreshValue {
    return this.createFreshValue(type, { name, args: [], enclosingTypes: [] }, size);
  }

  /** Returns an unbounded value of `type` that is an uninterpreted function, named by `tag`, of `operands`. */
  createUninterpreted(tag: string, operands: readonly SymbolicValue[], type: Type): SymbolicValue {
    const name = `${tag}_${this.getTag(type)}`;
    return this.createFreshValue(type, this.appendOperands({ name, args: [], enclosingTypes: [] }, operands), Infinity)
      .value;
  }

  /** Returns a unique SMT-LIB identifier for `key`, which is a type, a function or a term. */
  getTag(key: object): string {
    return this.tags.getOrInsertComputed(key, () => `t${this.tags.size}`);
  }

  /**
   * Scalar `operands` become function arguments, so that equal operands give equal results. Others are identified by
   * fingerprint.
   */
  private appendOperands(path: UnknownPath, operands: readonly SymbolicValue[]): UnknownPath {
    return operands.reduce((outer, operand): UnknownPath => {
      const [first, second] = operand.cases;
      if (first?.guard === SMT_TRUE && !second && 'value' in first.item)
        return extendPath(outer, first.item.kind + first.item.value.sort, first.item.value);
      const fingerprintNode = getFingerprint(operand);
      return extendPath(outer, `p${fingerprintNode.id}`, ...fingerprintNode.freeVariables);
    }, path);
  }

  private createUnknown({ name, args }: UnknownPath, sort: Sort, interval: Interval = UNBOUNDED_INTERVAL): Expr {
    const inferred = this.intervals.get(name) ?? interval;
    return createNode('unknown', name, sort, args, intersectIntervals(interval, inferred));
  }

  private createFreshValue(type: Type, outer: UnknownPath, size: number): FreshValue {
    const nesting = outer.enclosingTypes.filter((other) => other === type).length;
    if (size === Infinity && (nesting > 0 || type.kind === 'universal'))
      throw new EncodingError('the solver cannot encode all values of a recursive or universal type');
    if (nesting > MAX_NESTING + 1) throw new EncodingError('a recursive type has no value within the nesting limit');
    const path = { ...outer, enclosingTypes: [...outer.enclosingTypes, type] };
    // Each level of a recursive type multiplies the number of unknowns, so nested levels have a smaller bound.
    const sizeBound = nesting === 0 ? size : nesting < Math.min(size, MAX_NESTING) ? NESTED_CAPACITY : 0;
    if (sizeBound < size) this.coveredSize = Math.min(this.coveredSize, NESTED_CAPACITY);
    switch (type.kind) {
      case 'int':
      case 'given':
      case 'real': {
        const value = this.createUnknown(path, type.kind === 'real' ? 'Real' : 'Int', getTypeInterval(type));
        return { value: createNumberValue(value), decodeValue: (reader) => reader(value, 'number') };
      }
      case 'bool': {
        const value = this.createUnknown(path, 'Bool');
        return { value: createBooleanValue(value), decodeValue: (reader) => reader(value, 'choice') };
      }
      case 'char': {
        const value = this.createUnknown(path, 'Int', CODE_POINTS);
        return {
          value: createValue({ kind: 'char', value }),
          decodeValue: (reader) => String.fromCodePoint(reader(value, 'char') as number),
        };
      }
      case 'nil':
      case 'sign':
        return this.createFixedValue(type.kind === 'nil' ? null : true);
      case 'never':
        return { value: UNDEFINED, decodeValue: () => null };
      case 'enum':
        return this.createEnumValue(type.literals, path);
      case 'universal':
        this.isTruncated = true;
        this.coveredSize = -1;
        return this.createUnionValue(
          UNIVERSAL_SAMPLE_TYPES.map((member, i) => this.createFreshValue(member, extendPath(path, i), sizeBound)),
          path,
        );
      case 'union': {
        const members = getUnionMembers(type).map((member, i) => ({ member, i }));
        const kept = members.filter(({ member }) => sizeBound > 0 || !path.enclosingTypes.includes(member));
        this.isTruncated ||= kept.length < members.length;
        return this.createUnionValue(
          kept.map(({ member, i }) => this.createFreshValue(member, extendPath(path, i), sizeBound)),
          path,
        );
      }
      case 'record': {
        const names = internFieldNames(type.fields);
        const fields = type.fields.map((field, i) => this.createFreshValue(field.type, extendPath(path, i), sizeBound));
        return {
          value: createValue({ kind: 'record', names, fields: fields.map(({ value }) => value) }),
          decodeValue: (reader) =>
            new RecordValue(
              names,
              fields.map(({ decodeValue }) => decodeValue(reader)),
            ),
        };
      }
      case 'seq':
        return this.createSeqValue(type.of, path, sizeBound);
      case 'set': {
        const { variant, decodeValue } = this.createMapValue(type.of, NIL, path, sizeBound);
        return {
          value: createValue(variant.keys),
          decodeValue: (reader) => createSetValue(decodeValue(reader).map(([key]) => key)),
        };
      }
      case 'map': {
        const { variant, decodeValue } = this.createMapValue(type.key, type.value, path, sizeBound);
        return { value: createValue(variant), decodeValue: (reader) => createMapValue(decodeValue(reader)) };
      }
    }
  }

  private createFixedValue(value: Value): FreshValue {
    return { value: this.encodeConstant(value), decodeValue: () => value };
  }

  private createEnumValue(literals: readonly string[], path: UnknownPath): FreshValue {
    const codes = literals.map(this.getEnumCode);
    if (literals.length === 1 || codes.some((code, i) => code !== codes[0]! + i))
      return this.createUnionValue(
        literals.map((name) => this.createFixedValue(name)),
        path,
      );
    // Codes differ between encodings, so the inferred intervals in `intervals` do not apply.
    const value = createNode('unknown', `${path.name}_code`, 'Int', path.args, { low: codes[0]!, high: codes.at(-1)! });
    return {
      value: createValue({ kind: 'enum', value }),
      decodeValue: (reader) => this.literals[reader(value, 'choice') as number]!,
    };
  }

  private createUnionValue(alternatives: readonly FreshValue[], path: UnknownPath): FreshValue {
    if (alternatives.length === 0) throw new EncodingError('a recursive type has no value within the nesting limit');
    if (alternatives.length === 1) return alternatives[0]!;
    const selector = this.createUnknown(extendPath(path, 'which'), 'Int', { low: 1, high: alternatives.length });
    const { cases } = selectAtPosition(selector, alternatives.length, (index) => alternatives[index]!.value);
    // Defining the second guard as the negation of the first lets `isDefined` fold to true.
    const value = { cases: cases.length === 2 ? [cases[0]!, { ...cases[1]!, guard: not(cases[0]!.guard) }] : cases };
    return {
      value,
      decodeValue: (reader) => alternatives[(reader(selector, 'choice') as number) - 1]!.decodeValue(reader),
    };
  }

  private createSizeUnknown(path: UnknownPath, element: Type, sizeBound: number): Expr {
    const name = `${path.name}_size`;
    const { low, high } = this.intervals.get(name) ?? { low: 0, high: element.kind === 'never' ? 0 : Infinity };
    // An inferred minimum size raises the capacity of this collection, but not of the collections nested in it.
    const capacity = Math.min(high, Math.max(low, sizeBound));
    this.isTruncated ||= high > capacity;
    if (sizeBound < Infinity) chargeEncodingSteps(capacity);
    return createNode('unknown', name, 'Int', path.args, { low, high: capacity });
  }

  private createSeqValue(element: Type, path: UnknownPath, sizeBound: number): FreshValue {
    const length = this.createSizeUnknown(path, element, sizeBound);
    if (sizeBound === Infinity) {
      const getElement = (position: Expr): SymbolicValue =>
        this.createFreshValue(element, extendPath(path, 'at', position), sizeBound).value;
      return { value: createValue(createSeqVariant(length, getElement)), decodeValue: throwUndecodable };
    }
    const items = Array.from({ length: length.high }, (_, i) =>
      memoizeThunk(() => this.createFreshValue(element, extendPath(path, i), sizeBound)),
    );
    return {
      value: createValue(
        createSeqVariant(length, (position) =>
          selectAtPosition(position, items.length, (index) => items[index]!().value),
        ),
      ),
      decodeValue: (reader) =>
        items.slice(0, reader(length, 'size') as number).map((item) => item().decodeValue(reader)),
    };
  }

  private createMapValue(
    key: Type,
    value: Type,
    path: UnknownPath,
    sizeBound: number,
  ): { variant: MapVariant; decodeValue: (reader: ModelReader) => [Value, Value][] } {
    const fixedKeys = key.kind === 'enum' ? key.literals : key.kind === 'bool' ? [false, true] : undefined;
    const size = fixedKeys ? undefined : this.createSizeUnknown(path, key, sizeBound);
    if (size && sizeBound === Infinity)
      return { variant: this.createUnboundedMap(key, value, path, size), decodeValue: throwUndecodable };
    const entries = Array.from({ length: size?.high ?? fixedKeys!.length }, (_, i) => ({
      guard: size ? isLessOrEqual(createLiteral(i + 1), size) : this.createUnknown(extendPath(path, `has${i}`), 'Bool'),
      key: size
        ? this.createFreshValue(key, extendPath(path, `key${i}`), sizeBound)
        : this.createFixedValue(fixedKeys![i]!),
      value: this.createFreshValue(value, extendPath(path, i), sizeBound),
    }));
    const table = entries.flatMap(({ guard, key, value }) =>
      createSingleton<SymbolicEntry>([key.value, value.value], guard),
    );
    if (size) addDistinctKeyAxioms(table, key);
    const decodeValue = (reader: ModelReader): [Value, Value][] =>
      (size
        ? entries.slice(0, reader(size, 'size') as number)
        : entries.filter(({ guard }) => reader(guard, 'choice'))
      ).map(({ key, value }) => [key.decodeValue(reader), value.decodeValue(reader)]);
    return { variant: createMapFromEntries(table, size), decodeValue };
  }

  private createUnboundedMap(key: Type, value: Type, path: UnknownPath, size: Expr): MapVariant {
    const interval = getTypeInterval(key);
    if (interval) {
      const [kind, sort] = [key.kind === 'char' ? 'char' : 'number', key.kind === 'real' ? 'Real' : 'Int'] as const;
      const toScalar = (item: SymbolicValue): Guarded<Expr> => {
        const { guard, item: match } = findCase(item, kind) ?? { guard: SMT_FALSE, item: { value: createLiteral(0) } };
        if (sort === 'Real') return { guard, item: toReal(match.value) };
        const integer = floor(match.value);
        return {
          guard: and(guard, and(isIntegral(match.value), encodeIntervalConstraint(integer, interval))),
          item: integer,
        };
      };
      const hasKey = (item: Expr): Expr =>
        and(isLessThan(createLiteral(0), size), this.createUnknown(extendPath(path, 'has', item), 'Bool'));
      const getMembers = (): GuardedList<SymbolicValue> =>
        mapList(filterList(quantifyNumbers(sort, interval), hasKey), (item) => createValue({ kind, value: item }));
      const keys = createSetVariant(getMembers, (item) => and(toScalar(item).guard, hasKey(toScalar(item).item)), size);
      const first = this.createUnknown(extendPath(path, 'first'), sort, interval);
      addAxiom(implies(isLessThan(createLiteral(0), size), hasKey(first)));
      return createMapVariant(
        keys,
        (item) => this.createFreshValue(value, extendPath(path, 'at', toScalar(item).item), Infinity).value,
      );
    }
    // Compound keys are indexed from 1 to `size`. A value that is not a key has an index outside that interval.
    const indexes = new Map<Expr, Expr>();
    const isKey = (index: Expr): Expr => isBetween(createLiteral(1), index, size);
    const getKeyAt = (index: Expr): SymbolicValue => {
      const match = this.createFreshValue(key, extendPath(path, 'key', index), Infinity).value;
      indexes.set(getFingerprint(match), index);
      return match;
    };
    const getKeyIndex = (item: SymbolicValue): Expr => {
      if (indexes.has(getFingerprint(item))) return indexes.get(getFingerprint(item))!;
      const index = this.createUnknown(this.appendOperands(extendPath(path, 'index'), [item]), 'Int');
      addAxiom(implies(isKey(index), encodeEquality(getKeyAt(index), item)));
      addAxiom(
        isTrueForAll(listIntegersBetween(createLiteral(1), size), (other) =>
          implies(encodeEquality(getKeyAt(other), item), isEqualTo(other, index)),
        ),
      );
      indexes.set(getFingerprint(item), index);
      return index;
    };
    const keys = createSetVariant(
      () => mapList(listIntegersBetween(createLiteral(1), size), getKeyAt),
      (item) => isKey(getKeyIndex(item)),
      size,
    );
    return createMapVariant(
      keys,
      (item) => this.createFreshValue(value, extendPath(path, 'at', getKeyIndex(item)), Infinity).value,
    );
  }
}

export function isSizeUnknown(name: string): boolean {
  return name.endsWith('_size');
}

export function hasCollections(type: Type): boolean {
  return [type, ...getNestedTypes(type)].some(({ kind }) => ['seq', 'set', 'map', 'universal'].includes(kind));
}

/** Numeric keys are strictly ascending, including unused entries. This breaks symmetry and lets key lookups fold. */
function addDistinctKeyAxioms(entries: readonly Guarded<SymbolicEntry>[], type: Type): void {
  const numeric = type.kind !== 'char' && getTypeInterval(type) !== undefined;
  entries.forEach(({ guard, item: [key] }, i) => {
    for (const [j, { item }] of entries.slice(0, i).entries()) {
      const [earlier] = item;
      if (!numeric) addAxiom(implies(guard, not(encodeEquality(earlier, key))));
      else {
        const [a, b] = [findCase(earlier, 'number')!.item.value, findCase(key, 'number')!.item.value];
        markDistinct(a, b);
        if (j === i - 1) addAxiom(isLessThan(a, b));
      }
    }
  });
}
