import { divide, fromBigInt, multiply, type Num, parseDecimal } from '../../../logic/values/number.js';

/** Values of unknowns, by name. An absent unknown can take any value in its interval. */
export type Model = ReadonlyMap<string, Num | boolean>;

type SExpression = string | SExpression[];

/** Parses the output of `get-value`. Irrational values are omitted, because SOFL numbers are rational. */
export function parseModel(text: string): Model {
  const stack: SExpression[][] = [[]];
  for (const [token] of text.matchAll(/[()]|[^\s()]+/g)) {
    const expression = token === ')' ? stack.pop()! : token;
    if (token === '(') stack.push([]);
    else stack.at(-1)!.push(expression);
  }
  const model = new Map<string, Num | boolean>();
  for (const [name, expression] of (stack[0]![0] ?? []) as [string, SExpression][]) {
    const value = expression === 'true' || (expression !== 'false' && parseNumeral(expression));
    if (value !== undefined) model.set(name, value);
  }
  return model;
}

function parseNumeral(expression: SExpression): Num | undefined {
  if (typeof expression === 'string') {
    if (!expression.startsWith('#')) return parseDecimal(expression);
    const width = (expression.length - 2) * (expression[1] === 'x' ? 4 : 1);
    return fromBigInt(BigInt.asIntN(width, BigInt(`0${expression.slice(1)}`)));
  }
  if (expression[0] !== '-' && expression[0] !== '/') return undefined;
  const [a, b] = expression.slice(1).map(parseNumeral) as [Num, Num];
  return expression[0] === '-' ? multiply(a, -1) : divide(a, b);
}
