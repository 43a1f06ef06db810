import { serializeValue } from './codec.js';
import type { Type } from '../terms/type.js';
import type { Value } from './value.js';

export function toJson(value: Value, type: Type): unknown {
  return serializeValue(value, type, 'json');
}
