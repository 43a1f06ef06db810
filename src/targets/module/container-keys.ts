import { isMap, isModuleNamespaceObject, isProxy, isSet, isTypedArray } from 'node:util/types';

const MAX_KEY_COUNT = 32;

/**
 * Returns the first strings among the members of a `Set`, the keys of a `Map` or an object, or the elements of an array.
 * It calls no getter, proxy trap or overridden method of `container`.
 */
export function getStringKeys(container: unknown): string[] {
  if (typeof container !== 'object' || container === null) return [];
  if (isProxy(container) || isTypedArray(container) || isModuleNamespaceObject(container)) return [];
  const keys: IteratorObject<unknown> = isSet(container)
    ? Set.prototype.keys.call(container)
    : isMap(container)
      ? Map.prototype.keys.call(container)
      : Array.isArray(container)
        ? Array.prototype.keys.call(container).map((i): unknown => Object.getOwnPropertyDescriptor(container, i)?.value)
        : Object.keys(container).values();
  return keys
    .take(MAX_KEY_COUNT)
    .filter((key) => typeof key === 'string')
    .toArray();
}
