import { inspect, types } from 'node:util';
import { createTypeCheckFactory } from '../compiler/type-checks.js';
import { fromBigInt, fromDouble, isInteger, toDouble, type Num } from './number.js';
import { printType, printValue } from '../terms/print.js';
import {
  isString,
  getUnionMembers,
  createSetType,
  STRING,
  UNIVERSAL,
  type RecordType,
  type Type,
} from '../terms/type.js';
import {
  areValuesEqual,
  internFieldNames,
  isEnumLiteral,
  isSeq,
  createMapValue,
  MapValue,
  RecordValue,
  createSetValue,
  SetValue,
  type Value,
} from './value.js';

/** Maximum nesting depth of external data. It also terminates the traversal of a cyclic object. */
const MAX_NESTING = 500;

/** Thrown when external data does not have the structure of its declared type. */
export class ShapeError extends Error {
  override readonly name = 'ShapeError';

  constructor(
    readonly reason: string,
    /** The access path of the invalid component, such as `.items[2]`; empty for the root value. */
    readonly path = '',
  ) {
    super(path === '' ? reason : `at ${path.replace(/^\./, '')}: ${reason}`);
  }

  /** Returns a copy of this error with `pathSegment` prepended to `path`. */
  prependPath(pathSegment: string): ShapeError {
    return new ShapeError(this.reason, pathSegment + this.path);
  }
}

/** Thrown beyond `MAX_NESTING`. It has no access path, and it ends the search for a matching union member. */
class NestingError extends ShapeError {}

/** The external representations of values. They differ in sets, maps and integers beyond 2^53. */
export type Notation = 'json' | 'native';

const getStructuralCheck = createTypeCheckFactory(() => true);

export function serializeValue(value: Value, declaredType: Type, notation: Notation): unknown {
  if (typeof value === 'number' || typeof value === 'boolean' || value === null) return value;
  if (typeof value === 'string') return isEnumLiteral(value) ? value.slice(1, -1) : value;
  if (typeof value === 'bigint') {
    return declaredType.kind === 'real' ? Number(value) : notation === 'json' ? String(value) : value;
  }
  const type =
    declaredType.kind === 'union'
      ? (getUnionMembers(declaredType).find((member) => getStructuralCheck(member)(value)) ?? UNIVERSAL)
      : declaredType;
  if (value instanceof RecordValue) {
    const getFieldType = (i: number): Type => (type.kind === 'record' && type.fields[i]?.type) || UNIVERSAL;
    const fields = value.fields.map((field, i) => serializeValue(field, getFieldType(i), notation));
    return value.names[0] === '1' ? fields : createObject(value.names, fields);
  }
  if (value instanceof MapValue) {
    const [key, item] = type.kind === 'map' ? [type.key, type.value] : [UNIVERSAL, UNIVERSAL];
    const entries = value.keys.map(
      (k, i) => [serializeValue(k, key, notation), serializeValue(value.values[i]!, item, notation)] as const,
    );
    return notation === 'json' ? entries : new Map(entries);
  }
  const of = 'of' in type ? type.of : UNIVERSAL;
  if (value instanceof SetValue) {
    const items = value.items.map((item) => serializeValue(item, of, notation));
    return notation === 'json' ? items : new Set(items);
  }
  if (!isSeq(value)) return toDouble(value);
  const isText = isString(type) || (type.kind === 'universal' && value.length > 0 && getStructuralCheck(STRING)(value));
  return isText ? (value as string[]).join('') : value.map((item) => serializeValue(item, of, notation));
}

/**
 * Creates an object from `names` and `values`. It is several times faster than `Object.fromEntries`, and equally safe
 * for a field named `__proto__`.
 */
export function createObject(names: readonly string[], values: readonly unknown[]): Record<string, unknown> {
  if (names.includes('__proto__')) return Object.fromEntries(names.map((name, i) => [name, values[i]]));
  const object: Record<string, unknown> = {};
  for (let i = 0; i < names.length; i++) object[names[i]!] = values[i];
  return object;
}

export function isObject(data: unknown): data is Record<string, unknown> {
  return typeof data === 'object' && data !== null && !(Symbol.iterator in data);
}

function isPlainObject(data: unknown): data is Record<string, unknown> {
  return isObject(data) && Object.getPrototypeOf(Object.getPrototypeOf(data) ?? Object.prototype) === null;
}

/** Returns true if the values of `type` are strings in external data, and so can be the keys of an object. */
function hasStringForm(type: Type): boolean {
  return getUnionMembers(type).every((member) => isString(member) || member.kind === 'enum' || member.kind === 'char');
}

function formatData(data: unknown): string {
  const text = inspect(data, { depth: 1, maxArrayLength: 6, maxStringLength: 60, breakLength: Infinity });
  return text.length > 120 ? `${text.slice(0, 120)}...` : text;
}

function describeExpectedType(type: Type, notation: Notation): string {
  const name = printType(type);
  if (type.kind === 'enum') return `one of ${type.literals.map((literal) => `'${literal.slice(1, -1)}'`).join(', ')}`;
  if (type.kind === 'set') return `${name} (${notation === 'json' ? 'an array' : 'a Set'})`;
  if (type.kind === 'map') return `${name} (${notation === 'json' ? 'an array of [key, value]' : 'a Map'})`;
  return type.kind === 'record' ? `${name} (${type.tuple ? `an array of ${type.fields.length}` : 'an object'})` : name;
}

export class ValueReader {
  private depth = 0;

  /** `selectReading` chooses among the distinct readings of data in a union. The default is the most specific one. */
  constructor(
    private readonly notation: Notation,
    private readonly selectReading?: (readings: readonly Value[]) => Value,
  ) {}

  readValue(data: unknown, type: Type): Value {
    const value = this.tryReadValue(data, type);
    if (value !== undefined) return value;
    throw new ShapeError(`expected ${describeExpectedType(type, this.notation)}, found ${formatData(data)}`);
  }

  /** Reads the component of a value at `pathSegment`, which is a field name or an index. */
  readComponent(data: unknown, type: Type, pathSegment: string | number): Value {
    if (this.depth >= MAX_NESTING) throw new NestingError(`nested more than ${MAX_NESTING} deep`);
    this.depth++;
    try {
      return this.readValue(data, type);
    } catch (error) {
      if (!(error instanceof ShapeError) || error instanceof NestingError) throw error;
      throw error.prependPath(typeof pathSegment === 'number' ? `[${pathSegment}]` : `.${pathSegment}`);
    } finally {
      this.depth--;
    }
  }

  private readList(data: Iterable<unknown>, type: Type): Value[] {
    return [...data].map((item, i) => this.readComponent(item, type, i));
  }

  private readNumber(data: unknown): Num | undefined {
    if (typeof data === 'number') return Number.isFinite(data) ? fromDouble(data) : undefined;
    if (typeof data === 'bigint') return fromBigInt(data);
    if (this.notation === 'native' || typeof data !== 'string' || !/^-?\d{16,5000}$/.test(data)) return undefined;
    return fromBigInt(BigInt(data));
  }

  private tryReadValue(data: unknown, type: Type): Value | undefined {
    const isJson = this.notation === 'json';
    switch (type.kind) {
      case 'int':
      case 'given': {
        const number = this.readNumber(data);
        return isInteger(number) ? number : undefined;
      }
      case 'real':
        return this.readNumber(data);
      case 'bool':
        return typeof data === 'boolean' ? data : undefined;
      case 'sign':
        return data === true || undefined;
      case 'nil':
        return data === null || data === undefined ? null : undefined;
      case 'never':
        return undefined;
      case 'char':
        return typeof data === 'string' && data.length <= 2 && Array.from(data).length === 1 ? data : undefined;
      case 'enum':
        return typeof data === 'string' ? type.literals[type.literals.indexOf(`<${data}>`)] : undefined;
      case 'seq':
        if (isString(type)) return typeof data === 'string' ? Array.from(data) : undefined;
        return Array.isArray(data) || types.isTypedArray(data) ? this.readList(data, type.of) : undefined;
      case 'set':
        return Array.isArray(data) || data instanceof Set ? this.readSet(data, type.of) : undefined;
      case 'map':
        if (isPlainObject(data) && hasStringForm(type.key)) return this.readMap(Object.entries(data), type);
        return (isJson ? Array.isArray(data) : data instanceof Map) ? this.readMap(data as unknown[], type) : undefined;
      case 'record':
        return this.readRecord(data, type);
      case 'union':
        return this.readUnionMember(data, getUnionMembers(type));
      case 'universal':
        return this.readUniversal(data);
    }
  }

  private readSet(data: Iterable<unknown>, of: Type): Value {
    const items = this.readList(data, of);
    const set = createSetValue(items);
    if (set.items.length < items.length) throw new ShapeError(`a set repeats a member: ${formatData(data)}`);
    return set;
  }

  private readMap(data: Iterable<unknown>, type: { readonly key: Type; readonly value: Type }): Value {
    const entries = [...data].map((entry, i): [Value, Value] => {
      if (Array.isArray(entry) && entry.length === 2)
        return [this.readComponent(entry[0], type.key, i), this.readComponent(entry[1], type.value, i)];
      throw new ShapeError(`expected [key, value], found ${formatData(entry)}`, `[${i}]`);
    });
    const map = createMapValue(entries);
    if (map.keys.length < entries.length) {
      throw new ShapeError(`a map repeats a key: ${printValue(entries.map(([key]) => key)).slice(0, 120)}`);
    }
    return map;
  }

  private readRecord(data: unknown, { fields, tuple }: RecordType): Value | undefined {
    if (tuple ? !Array.isArray(data) || data.length !== fields.length : !isObject(data)) return undefined;
    const values = fields.map(({ name, type }, i) =>
      tuple
        ? this.readComponent((data as unknown[])[i], type, i)
        : this.readComponent(getProperty(data as object, name), type, name),
    );
    return new RecordValue(internFieldNames(fields), values);
  }

  private readUnionMember(data: unknown, members: readonly Type[]): Value | undefined {
    // Tries the most specific member first: an object also matches a record with fewer fields, and an enumeration
    // literal or a character also matches a string. A native array is a set only if no other member matches.
    const getSpecificity = (type: Type): number => {
      if (type.kind === 'record') return type.fields.length;
      if (type.kind === 'set' && this.notation === 'native' && Array.isArray(data)) return -2;
      return type.kind === 'seq' || type.kind === 'universal' ? -1 : 0;
    };
    let failure: ShapeError | undefined;
    const readings: Value[] = [];
    for (const member of members.toSorted((a, b) => getSpecificity(b) - getSpecificity(a))) {
      try {
        const value = this.tryReadValue(data, member);
        if (value === undefined) continue;
        if (!this.selectReading) return value;
        if (!readings.some((reading) => areValuesEqual(reading, value))) readings.push(value);
      } catch (error) {
        if (!(error instanceof ShapeError) || error instanceof NestingError) throw error;
        failure ??= error;
      }
    }
    if (readings.length > 0) return this.selectReading!(readings);
    if (failure) throw failure;
    return undefined;
  }

  private readUniversal(data: unknown): Value | undefined {
    if (data === null || data === undefined || typeof data === 'boolean') return data ?? null;
    if (typeof data === 'string') return Array.from(data);
    if (Array.isArray(data)) return this.readList(data, UNIVERSAL);
    if (data instanceof Set) return this.tryReadValue(data, createSetType(UNIVERSAL));
    if (data instanceof Map) return this.readMap(data, { key: UNIVERSAL, value: UNIVERSAL });
    if (!isObject(data)) return this.readNumber(data);
    return this.readRecord(data, {
      kind: 'record',
      tuple: false,
      fields: Object.keys(data).map((name) => ({ name, type: UNIVERSAL })),
    });
  }
}

/**
 * Returns the own or inherited property `name` of `object`, ignoring those inherited from `Object.prototype`, such as
 * `constructor`.
 */
export function getProperty(object: object, name: string): unknown {
  return name in Object.prototype && !Object.hasOwn(object, name)
    ? undefined
    : (object as Record<string, unknown>)[name];
}
