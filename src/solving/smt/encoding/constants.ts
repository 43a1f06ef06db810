// Encodes concrete values as symbolic values.
import { isNum } from '../../../logic/values/number.js';
import { isEnumLiteral, isSeq, MapValue, SetValue, type Value } from '../../../logic/values/value.js';
import { addConstant, createLiteral } from '../formulas/arithmetic.js';
import { SMT_FALSE, SMT_TRUE } from '../formulas/formula.js';
import { createSingleton } from './guarded-list.js';
import { createMapFromEntries, createSeqFromItems } from './merge.js';
import {
  createBooleanValue,
  createNumberValue,
  createSeqVariant,
  createSetVariant,
  createValue,
  type SeqVariant,
  type SymbolicEntry,
  type SymbolicValue,
} from './symbolic-value.js';

/**
 * If `items` are consecutive characters, encodes the element as `position + offset` instead of an if-then-else chain.
 */
function encodeCharacterRun(items: readonly Value[]): SeqVariant | undefined {
  const codes = items.map((item) => (typeof item === 'string' && !isEnumLiteral(item) ? item.codePointAt(0)! : NaN));
  if (codes.length < 2 || !codes.every((code, i) => code === codes[0]! + i)) return undefined;
  return createSeqVariant(createLiteral(codes.length), (position) =>
    createValue({ kind: 'char', value: addConstant(position, codes[0]! - 1) }),
  );
}

export function encodeConstant(value: Value, getEnumCode: (literal: string) => number): SymbolicValue {
  const encodePart = (part: Value): SymbolicValue => encodeConstant(part, getEnumCode);
  if (value === null) return createValue({ kind: 'nil' });
  if (typeof value === 'boolean') return createBooleanValue(value ? SMT_TRUE : SMT_FALSE);
  if (isNum(value)) return createNumberValue(createLiteral(value));
  if (typeof value === 'string') {
    const isEnum = isEnumLiteral(value);
    return createValue({
      kind: isEnum ? 'enum' : 'char',
      value: createLiteral(isEnum ? getEnumCode(value) : value.codePointAt(0)!),
    });
  }
  if (isSeq(value)) return createValue(encodeCharacterRun(value) ?? createSeqFromItems(value.map(encodePart)));
  if (value instanceof SetValue) {
    return createValue(
      createSetVariant(
        () => value.items.flatMap((item) => createSingleton(encodePart(item))),
        undefined,
        createLiteral(value.items.length),
      ),
    );
  }
  if (value instanceof MapValue) {
    const entries = value.keys.flatMap((key, i) =>
      createSingleton<SymbolicEntry>([encodePart(key), encodePart(value.values[i]!)]),
    );
    return createValue(createMapFromEntries(entries, createLiteral(entries.length)));
  }
  return createValue({ kind: 'record', names: value.names, fields: value.fields.map(encodePart) });
}
