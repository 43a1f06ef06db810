import { ValueReader } from '../../src/logic/values/codec.js';
import type { Type } from '../../src/logic/terms/type.js';

export function fromJson(json: unknown, type: Type) {
  return new ValueReader('json').readValue(json, type);
}
