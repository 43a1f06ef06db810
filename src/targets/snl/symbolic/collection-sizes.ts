import { isSeq, MapValue, RecordValue, SetValue, type Value } from '../../../logic/values/value.js';

/** The sizes of a case's collections, in the order in which the program reads them. */
export type CollectionSizes = readonly number[];

export function getCollectionSizes(values: readonly Value[]): number[] {
  return values.flatMap((value) => {
    if (value instanceof RecordValue) return getCollectionSizes(value.fields);
    if (value instanceof MapValue)
      return [value.keys.length, ...value.keys.flatMap((key, i) => getCollectionSizes([key, value.values[i]!]))];
    const items = value instanceof SetValue ? value.items : isSeq(value) ? value : undefined;
    return items ? [items.length, ...getCollectionSizes(items)] : [];
  });
}
