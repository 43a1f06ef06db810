import { isInteger, isNum, parseDecimal, toDouble } from '../logic/values/number.js';
import { printType } from '../logic/terms/print.js';
import type { Variable } from '../logic/terms/term.js';
import type { Type } from '../logic/terms/type.js';
import {
  internFieldNames,
  isSeq,
  createMapValue,
  MapValue,
  RecordValue,
  createSetValue,
  SetValue,
  type Value,
} from '../logic/values/value.js';
import type { IoToken } from '../snl/check/semantics.js';
import { getResultVariables, type Signature } from '../sofl/specification.js';
import type { Outcome } from './target.js';

/** Maximum nesting depth of a decoded value. Only a recursive type can reach it. */
const MAX_NESTING_DEPTH = 500;

/**
 * Returns the variables that a program reads, in order: the inputs, then the pre-state of each store. They are a prefix
 * of the signature's input variables.
 */
export function getTextInputVariables({ inputs, stores }: Signature): Variable[] {
  return [...inputs, ...stores.map(({ before }) => before)];
}

/** Returns the field types of a record, the key and value types of a map, or the element type of another collection. */
export function getComponentTypes(type: Type): readonly Type[] {
  if (type.kind === 'map') return [type.key, type.value];
  if (type.kind === 'record') return type.fields.map((field) => field.type);
  return 'of' in type ? [type.of] : [];
}

/**
 * Returns an error message if a type in `signature` has no text encoding, otherwise `undefined`. SNL uses the text
 * binding with `reals: false`.
 */
export function findUnsupportedTextType(
  signature: Signature,
  { reals }: { readonly reals: boolean },
): string | undefined {
  const supportedKinds = [
    'int',
    'given',
    'bool',
    'char',
    'enum',
    'seq',
    'set',
    'map',
    'record',
    ...(reals ? ['real'] : []),
  ];
  for (const variable of [...getTextInputVariables(signature), ...getResultVariables(signature)]) {
    const types = new Set([variable.type]);
    for (const type of types) {
      if (!supportedKinds.includes(type.kind)) {
        const reason = type.kind === 'real' ? 'SNL has no real numbers' : 'values of that type have no text form';
        return `'${variable.name}' of ${signature.name} involves the type ${printType(type)}, and ${reason}`;
      }
      for (const part of getComponentTypes(type)) types.add(part);
    }
  }
  return undefined;
}

function encodeValue(value: Value, type: Type, tokens: IoToken[]): void {
  if (type.kind === 'enum') tokens.push(type.literals.indexOf(value as string));
  else if (typeof value === 'string' || typeof value === 'number') tokens.push(value);
  else if (typeof value === 'boolean') tokens.push(Number(value));
  else if (typeof value === 'bigint') tokens.push(String(value));
  else if (isNum(value))
    tokens.push(toDouble(value).toLocaleString('en', { useGrouping: false, maximumSignificantDigits: 21 }));
  else if (value instanceof RecordValue)
    getComponentTypes(type).forEach((part, i) => encodeValue(value.fields[i]!, part, tokens));
  else {
    const columns = value instanceof MapValue ? [value.keys, value.values] : [isSeq(value) ? value : value!.items];
    const componentTypes = getComponentTypes(type);
    tokens.push(columns[0]!.length);
    for (const i of columns[0]!.keys())
      componentTypes.forEach((part, column) => encodeValue(columns[column]![i]!, part, tokens));
  }
}

/**
 * Encodes `values` as tokens. A number token is a safe integer; a string token is one character or any other number in
 * decimal notation.
 */
export function encodeValues(variables: readonly Variable[], values: readonly Value[]): IoToken[] {
  const tokens: IoToken[] = [];
  variables.forEach(({ type }, i) => encodeValue(values[i]!, type, tokens));
  return tokens;
}

/** Encodes `inputValues` as the tokens that the program reads, one per line. */
export function encodeInputs(signature: Signature, inputValues: readonly Value[]): IoToken[] {
  return encodeValues(getTextInputVariables(signature), inputValues);
}

/** Encodes `inputValues`, followed by `results` if they are defined. */
export function encodeCase(signature: Signature, inputValues: readonly Value[], results?: readonly Value[]): IoToken[] {
  return encodeInputs(signature, inputValues).concat(
    results ? encodeValues(getResultVariables(signature), results) : [],
  );
}

/** Returns an error message if a token contains whitespace or a control character, otherwise `undefined`. */
export function findTextRepresentationError(tokens: readonly IoToken[]): string | undefined {
  const hasWhitespace = tokens.some((token) => typeof token === 'string' && /[\s\p{Cc}\p{Cs}]/u.test(token));
  return hasWhitespace ? 'text cannot carry whitespace or control characters' : undefined;
}

export function formatValueCount(count: number): string {
  return `${count} value${count === 1 ? '' : 's'}`;
}

/** Lists the names of `variables` for an error message, with the encoding of each that takes several tokens. */
export function describeLayout(variables: readonly Variable[], hasRestOutput: boolean = false): string {
  const descriptions = variables.map(({ name, type }, i) => {
    if (type.kind === 'record') return `${name} (field by field)`;
    if (getComponentTypes(type).length === 0) return name;
    return `${name} (${hasRestOutput && i === variables.length - 1 ? 'all remaining values' : 'its size, then its elements'})`;
  });
  return descriptions.join(', ') || 'nothing';
}

class EndOfTokensError extends Error {}
class InvalidTokenError extends Error {}

class TokenDecoder {
  position = 0;

  constructor(private readonly tokens: readonly IoToken[]) {}

  private readScalar<T>(expected: string, convertToken: (token: IoToken) => T | undefined): T {
    const token = this.tokens[this.position++];
    if (token === undefined) throw new EndOfTokensError();
    const value = convertToken(token);
    if (value !== undefined) return value;
    throw new InvalidTokenError(`value ${this.position} should be ${expected}, but is '${String(token).slice(0, 40)}'`);
  }

  private readInteger<T>(expected: string, convertToken: (value: number | bigint) => T | undefined): T {
    return this.readScalar(expected, (token) => {
      const value = typeof token === 'number' ? token : parseDecimal(token);
      return isInteger(value) ? convertToken(value) : undefined;
    });
  }

  /** Reads values of `elementType` until only `reservedCount` tokens remain for the stores. */
  readRest(elementType: Type, reservedCount: number): Value {
    const items: Value[] = [];
    while (this.position < this.tokens.length - reservedCount) items.push(this.readValue(elementType, 1));
    return items;
  }

  readValue(type: Type, depth: number = 0): Value {
    if (depth > MAX_NESTING_DEPTH) throw new InvalidTokenError(`it is nested more than ${MAX_NESTING_DEPTH} deep`);
    const readComponents = (): Value[] => getComponentTypes(type).map((part) => this.readValue(part, depth + 1));
    switch (type.kind) {
      case 'real':
        return this.readScalar('a number', (token) => (typeof token === 'number' ? token : parseDecimal(token)));
      case 'bool':
        return this.readInteger('0 or 1', (value) => [false, true][Number(value)]);
      case 'char':
        return this.readScalar('one character', (token) => /^.$/su.exec(String(token))?.[0]);
      case 'enum':
        return this.readInteger(
          `a position from 0 to ${type.literals.length - 1}`,
          (index) => type.literals[Number(index)],
        );
      case 'record':
        return new RecordValue(internFieldNames(type.fields), readComponents());
      case 'seq':
      case 'set':
      case 'map': {
        const size = this.readInteger('a size', (value) => (value >= 0 ? Number(value) : undefined));
        if (size > this.tokens.length) throw new EndOfTokensError();
        const rows = Array.from({ length: size }, readComponents);
        const items = rows.map(([first]) => first!);
        if (type.kind === 'seq') return items;
        const collection = type.kind === 'set' ? createSetValue(items) : createMapValue(rows as [Value, Value][]);
        if ((collection instanceof SetValue ? collection.items : collection.keys).length === size) return collection;
        throw new InvalidTokenError(type.kind === 'set' ? 'a set repeats a member' : 'a map repeats a key');
      }
      default:
        return this.readInteger('an integer', (value) => value);
    }
  }
}

/** Returns the total token count of one value of each of `types`, or `undefined` if it depends on the values. */
export function getFixedTokenCount(types: readonly Type[]): number | undefined {
  let tokenCount = 0;
  for (const type of types) {
    const typeTokenCount =
      type.kind === 'record'
        ? getFixedTokenCount(getComponentTypes(type))
        : getComponentTypes(type).length === 0
          ? 1
          : undefined;
    if (typeTokenCount === undefined) return undefined;
    tokenCount += typeTokenCount;
  }
  return tokenCount;
}

/** Decodes `tokens`, the whitespace-separated output of a program, into the results of `signature`. */
export function decodeResults(signature: Signature, tokens: readonly IoToken[]): Outcome {
  const variables = getResultVariables(signature);
  const types = variables.map(({ type }) => type);
  const decoder = new TokenDecoder(tokens);
  const results: Value[] = [];
  const createMismatch = (expected: string): Outcome => ({
    kind: 'mismatch',
    message: `the program wrote ${formatValueCount(tokens.length)}, but ${expected}: ${describeLayout(variables, signature.rest)}`,
  });
  const tokenCount = getFixedTokenCount(types);
  if (tokenCount !== undefined && tokenCount !== tokens.length)
    return createMismatch(`${signature.name} expects ${tokenCount}`);
  try {
    types.forEach((type, i) => {
      const isRestOutput = signature.rest && i === signature.outputs.length - 1;
      results.push(
        isRestOutput
          ? decoder.readRest(getComponentTypes(type)[0]!, getFixedTokenCount(types.slice(i + 1)) ?? 0)
          : decoder.readValue(type),
      );
    });
  } catch (error) {
    const { name } = variables[results.length]!;
    if (error instanceof EndOfTokensError) return createMismatch(`'${name}' needs more. ${signature.name} expects`);
    if (error instanceof InvalidTokenError)
      return { kind: 'malformed', message: `in '${name}', ${error.message}`, actual: tokens };
    throw error;
  }
  const { position } = decoder;
  return position < tokens.length
    ? createMismatch(`${signature.name} expects ${position}`)
    : { kind: 'returned', results };
}
