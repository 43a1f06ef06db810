import { FALSE } from '../../logic/terms/build.js';
import type { ScalarLayout } from '../check/type-layout.js';
import {
  createConstantInteger,
  type ExpressionBuilder,
  SYMBOLIC_FALSE,
  type SymbolicBoolean,
  type SymbolicInteger,
} from './expression-builder.js';

/** An input or output value, which exists on the runs where `present` holds. `position` is 0-based. */
export interface StreamItem {
  readonly present: SymbolicBoolean;
  readonly position: SymbolicInteger;
  readonly value: SymbolicInteger;
  readonly type: ScalarLayout['kind'];
}

/** Returns the item of `type` at `position`. `value` is meaningful only if `found` holds. */
export function readStreamItem(
  builder: ExpressionBuilder,
  items: readonly StreamItem[],
  position: SymbolicInteger,
  type: ScalarLayout['kind'],
): { readonly found: SymbolicBoolean; readonly value: SymbolicInteger } {
  let found = SYMBOLIC_FALSE;
  let value: SymbolicInteger | undefined;
  builder.chargeSteps(items.length >> 4);
  for (const item of items) {
    const isMatch =
      item.type === type
        ? builder.and(builder.compareIntegers('=', position, item.position), item.present)
        : SYMBOLIC_FALSE;
    if (isMatch.term === FALSE) continue;
    found = builder.or(found, isMatch);
    value = value ? builder.ite(isMatch, item.value, value) : item.value;
  }
  return { found, value: value ?? createConstantInteger(0) };
}
