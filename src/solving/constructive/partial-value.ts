// Values that contain logic variables (holes), as in narrowing.
import { chargeSteps } from '../../logic/limits.js';
import { getItems } from '../../logic/values/items.js';
import { fromDouble, isNum, toDouble } from '../../logic/values/number.js';
import {
  MapValue,
  RecordValue,
  SetValue,
  createMapValue,
  createSetValue,
  isSeq,
  type Value,
} from '../../logic/values/value.js';
import type { InputNode } from '../input-model/input-node.js';

/** A part of an input whose value is not chosen yet. A numeric hole is a multiple of `unit` in [`low`, `high`]. */
export class Hole {
  value: PartialValue | undefined = undefined;
  low: number = -Infinity;
  high: number = Infinity;
  unit: number = 1;
  /** The element count of a collection hole. */
  size: Hole | undefined = undefined;
  /** The suspended goals that resume when the hole is bound. */
  readonly watchers: (() => boolean)[] = [];
  readonly inequalities: Inequality[] = [];

  constructor(readonly node: InputNode) {}
}

/** The sum of `constant` and each hole times its coefficient. */
export class LinearSum {
  constructor(
    readonly holes: readonly Hole[],
    readonly coefficients: readonly number[],
    readonly constant: number,
  ) {}
}

/** The constraint `sum <= 0`. */
export interface Inequality {
  readonly id: number;
  readonly sum: LinearSum;
  isQueued: boolean;
}

export class PartialRecord {
  /** The input set that has this record as a member or key. Its other members differ from this one. */
  owner: object | undefined = undefined;

  constructor(
    readonly names: readonly string[],
    readonly fields: readonly PartialValue[],
  ) {}
}

export class PartialCollection {
  /** `items` are the keys of a map. The items of a set may be equal unless `isDistinct` is true. */
  constructor(
    readonly kind: 'seq' | 'set' | 'map',
    readonly items: readonly PartialValue[],
    readonly isDistinct: boolean = false,
    readonly values: readonly PartialValue[] = [],
  ) {}
}

export type PartialValue = Value | Hole | LinearSum | PartialRecord | PartialCollection;

/** The result of an evaluation that needs the value of `hole`. */
export class Blocked {
  constructor(readonly hole: Hole) {}
}

/** `undefined` is SOFL's undefined value. */
export type Outcome<T = PartialValue> = T | Blocked | undefined;

export function isStuck(outcome: unknown): outcome is Blocked | undefined {
  return outcome === undefined || outcome instanceof Blocked;
}

export function isGround(value: PartialValue): value is Value {
  return (
    typeof value !== 'object' ||
    !(
      value instanceof Hole ||
      value instanceof PartialRecord ||
      value instanceof PartialCollection ||
      value instanceof LinearSum
    )
  );
}

/** Follows bound holes, and evaluates a sum whose holes are all bound. */
export function resolveValue(value: PartialValue): PartialValue {
  while (value instanceof Hole && value.value !== undefined) value = value.value;
  if (value instanceof LinearSum && value.holes.every((hole) => hole.value !== undefined))
    return fromDouble(getLowerBound(value, 1));
  return value;
}

/** Applies `transform` to each of `items`, and stops at the first result that is undefined or blocked. */
export function mapOutcomes<T, R>(items: readonly T[], transform: (item: T) => Outcome<R>): Outcome<R[]> {
  const results: R[] = [];
  for (const item of items) {
    const result = transform(item);
    if (isStuck(result)) return result;
    results.push(result);
  }
  return results;
}

/** Converts `partial` to a value, or reports its first unbound hole. */
export function toGroundValue(partial: PartialValue): Outcome<Value> {
  const value = resolveValue(partial);
  if (isGround(value)) return value;
  if (value instanceof Hole) return new Blocked(value);
  if (value instanceof LinearSum) return new Blocked(value.holes.find((hole) => hole.value === undefined)!);
  const parts = mapOutcomes(value instanceof PartialRecord ? value.fields : value.items, toGroundValue);
  if (isStuck(parts)) return parts;
  chargeSteps(parts.length);
  if (value instanceof PartialRecord) return new RecordValue(value.names, parts);
  if (value.kind !== 'map') return value.kind === 'seq' ? parts : createSetValue(parts);
  const values = mapOutcomes(value.values, toGroundValue);
  return isStuck(values) ? values : createMapValue(parts.map((key, i) => [key, values[i]!]));
}

/** Returns `partial` as a collection, or `undefined` if it is something else. */
export function toCollection(partial: Outcome): Outcome<PartialCollection> {
  if (isStuck(partial)) return partial;
  const value = resolveValue(partial);
  if (value instanceof PartialCollection) return value;
  if (value instanceof Hole) return new Blocked(value);
  if (value instanceof MapValue) return new PartialCollection('map', value.keys, true, value.values);
  if (value instanceof SetValue) return new PartialCollection('set', getItems(value), true);
  return isGround(value) && isSeq(value) ? new PartialCollection('seq', value) : undefined;
}

export function isRecord(value: Outcome): value is PartialRecord | RecordValue {
  return value instanceof PartialRecord || value instanceof RecordValue;
}

export function isNumericValue(value: PartialValue): boolean {
  return value instanceof Hole ? value.node.isNumeric : value instanceof LinearSum || isNum(value);
}

/** Returns the sum of each of the numeric `values` times its factor. Bound holes become part of the constant. */
export function combineLinearly(values: readonly PartialValue[], factors: readonly number[]): LinearSum {
  const holes: Hole[] = [];
  const coefficients: number[] = [];
  let constant = 0;
  const addTerm = (value: PartialValue, factor: number): void => {
    if (value instanceof LinearSum) {
      chargeSteps(value.holes.length);
      constant += factor * value.constant;
      value.holes.forEach((hole, i) => addTerm(hole, factor * value.coefficients[i]!));
    } else if (!(value instanceof Hole)) {
      constant += factor * (isNum(value) ? toDouble(value) : NaN);
    } else if (value.value !== undefined) {
      constant += factor * value.low;
    } else {
      const index = holes.indexOf(value);
      if (index >= 0) coefficients[index]! += factor;
      else coefficients[holes.push(value) - 1] = factor;
    }
  };
  values.forEach((value, i) => addTerm(value, factors[i]!));
  return coefficients.includes(0)
    ? new LinearSum(
        holes.filter((_, i) => coefficients[i] !== 0),
        coefficients.filter(Boolean),
        constant,
      )
    : new LinearSum(holes, coefficients, constant);
}

/** Returns the minimum of `sign` times `sum` within the bounds of its holes. */
export function getLowerBound({ holes, coefficients, constant }: LinearSum, sign: number): number {
  let bound = sign * constant;
  for (let i = 0; i < holes.length; i++) {
    const coefficient = sign * coefficients[i]!;
    bound += coefficient * (coefficient > 0 ? holes[i]!.low : holes[i]!.high);
  }
  return bound + 0;
}
