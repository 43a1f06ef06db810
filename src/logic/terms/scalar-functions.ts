// The library functions that are defined by other operators. A call prints by name, and every stage can inline it.
import { compare, operation, reference } from './build.js';
import type { Func, Term, Variable } from './term.js';
import { INT, REAL, type Type } from './type.js';

const extremumFunctions = { min: new WeakMap<Type, Func>(), max: new WeakMap<Type, Func>() };

function createCall(func: Func, ...args: Term[]): Term {
  return { kind: 'call', func, args, type: func.result };
}

const CEILING_OPERAND: Variable = { name: 'x', type: REAL };
const CEILING: Func = {
  name: 'ceil',
  parameters: [CEILING_OPERAND],
  result: INT,
  body: operation('negate', INT, operation('floor', INT, operation('negate', REAL, reference(CEILING_OPERAND)))),
};

export function createCeiling(operand: Term): Term {
  return createCall(CEILING, operand);
}

/** Returns `min(a, b)` or `max(a, b)` for two numbers of the basic `type`. */
export function createNumberExtremum(name: 'min' | 'max', type: Type, a: Term, b: Term): Term {
  const func = extremumFunctions[name].getOrInsertComputed(type, () => {
    const parameters = ['a', 'b'].map((parameter) => ({ name: parameter, type }));
    const [first, second] = parameters.map(reference) as [Term, Term];
    const body = operation('if', type, compare(name === 'min' ? '<=' : '>=', first, second), first, second);
    return { name, parameters, result: type, body };
  });
  return createCall(func, a, b);
}
