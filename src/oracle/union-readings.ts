// External data can have several readings in a union type: "a" is a `char` and a `string`, and a JSON array is a `set`
// and a `seq`.
import type { Variable } from '../logic/terms/term.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import { getNestedTypes, getUnionMembers, type Type } from '../logic/terms/type.js';
import { ValueReader, type Notation } from '../logic/values/codec.js';
import type { Value } from '../logic/values/value.js';

/** The results of a call as the implementation returned them, in the order of the result variables. */
export interface RawResults {
  readonly notation: Notation;
  readonly data: readonly unknown[];
}

function isMultiMemberUnion(type: Type): boolean {
  return type.kind === 'union' && getUnionMembers(type).filter(({ kind }) => kind !== 'nil').length > 1;
}

export const mayHaveSeveralReadings: (variables: readonly Variable[]) => boolean = memoizeByIdentity(
  (variables: readonly Variable[]) =>
    variables.some(({ type }) => [type, ...getNestedTypes(type)].some(isMultiMemberUnion)),
);

/** Yields every reading of `data` as values of `variables`, by depth-first search over the choices of union member. */
export function* enumerateReadings({ notation, data }: RawResults, variables: readonly Variable[]): Generator<Value[]> {
  const choices: { index: number; readonly count: number }[] = [];
  do {
    let position = 0;
    const reader = new ValueReader(notation, (readings) => {
      const choice = (choices[position++] ??= { index: 0, count: readings.length });
      return readings[choice.index]!;
    });
    yield variables.map(({ type }, i) => reader.readValue(data[i], type));
    while (choices.length > 0 && ++choices.at(-1)!.index === choices.at(-1)!.count) choices.pop();
  } while (choices.length > 0);
}
