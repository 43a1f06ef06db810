import { add, createRatio, floor, multiply, type Num } from '../../logic/values/number.js';

/** Generated reals are usually multiples of 1 / `REAL_SCALE`. */
export const REAL_SCALE = 100;
/** Six decimals, which JSON and a double preserve. */
const DEFAULT_SCALE = 1e6;
const HALF = createRatio(1, 2);

/** Rounds a rational `value` to the nearest multiple of 1 / `scale`. */
export function roundToScale(value: Num, scale: number = DEFAULT_SCALE): Num {
  return typeof value === 'object' ? createRatio(floor(add(multiply(value, scale), HALF)), scale) : value;
}
