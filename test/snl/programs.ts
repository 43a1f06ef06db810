import * as fc from 'fast-check';
import { Random } from '../../src/solving/random.js';
import { requireProgram } from '../../src/snl/load.js';
import { createSourceFile } from '../../src/source/source-file.js';

export const createSnlFile = (text: string) => createSourceFile('test.snl', text);
export const loadSnlProgram = (text: string) => requireProgram(createSnlFile(text));

/** Returns the source of a program with the statements `body` and the integer globals `a` to `e`. */
export const wrapInProgram = (body: string, declarations = '') =>
  `program p var integer a, b, c, d, e; ${declarations} begin ${body} end.`;

interface GeneratorScope {
  scalars: string[];
  arrays: string[];
  /** Loop counters that no other statement assigns, so that every run terminates. */
  counters: string[];
  calls: (() => string)[];
}

/**
 * Generates a program that reads `x` and `y` and writes one final value, plus intermediate values if
 * `hasIntermediateWrites`. It has input-dependent branches and loops, arrays, a record, aliased parameters, nested
 * procedures, recursion, `return`, and sometimes faults.
 */
function generateProgram(random: Random, hasIntermediateWrites: boolean) {
  const generateIndex = (scope: GeneratorScope): string =>
    random.nextBoolean(0.5) ? `${random.nextInt(0, 3)}` : random.pickElement(scope.scalars);
  const generateVariable = (scope: GeneratorScope): string =>
    random.nextBoolean(0.2)
      ? `${random.pickElement(scope.arrays)}[${generateIndex(scope)}]`
      : random.pickElement(scope.scalars);
  const generateExpression = (scope: GeneratorScope, depth: number): string => {
    if (depth === 0 || random.nextBoolean(0.35))
      return random.nextBoolean(0.35) ? `${random.nextInt(0, 4)}` : generateVariable(scope);
    const op = random.pickElement(['+', '+', '+', '-', '-', '-', '*', '/']);
    const right =
      '*/'.includes(op) && random.nextBoolean(0.8) ? `${random.nextInt(1, 3)}` : generateExpression(scope, depth - 1);
    return `(${generateExpression(scope, depth - 1)} ${op} ${right})`;
  };
  const generateStatements = (scope: GeneratorScope, depth: number): string =>
    Array.from({ length: random.nextInt(1, depth === 0 ? 2 : 3) }, () => generateStatement(scope, depth)).join(';\n');
  const generateStatement = (scope: GeneratorScope, depth: number): string => {
    const kind = random.nextInt(depth === 0 ? 5 : 0, 12);
    const [counter, ...counters] = scope.counters;
    if (kind < 3) {
      const condition = `${generateVariable(scope)} ${random.pickElement(['<', '<', '='])} ${generateExpression(scope, 1)}`;
      const end = random.nextBoolean(0.15) ? '; return' : '';
      return `if ${condition} then ${generateStatements(scope, depth - 1)}${end} else ${generateStatements(scope, depth - 1)} fi`;
    }
    if (kind < 5 && counter) {
      const limit = random.pickElement(['x', 'y', 'x - y', '2']);
      const body = generateStatements({ ...scope, counters }, depth - 1);
      const counterBranch = random.nextBoolean(0.5)
        ? `if ${counter} = ${random.nextInt(0, 4)} then a := a + 1 else b := ${counter} fi;`
        : '';
      return `${counter} := 0; while ${counter} < ${limit} do ${counterBranch} ${body}; ${counter} := ${counter} + 1 endwh`;
    }
    if (kind < 7 && scope.calls.length > 0) return random.pickElement(scope.calls)();
    if (kind === 7 && random.nextBoolean(0.4))
      return `${random.pickElement(scope.arrays)} := ${random.pickElement(scope.arrays)}`;
    if (kind === 8 && hasIntermediateWrites) return `write(${generateExpression(scope, 1)})`;
    return `${generateVariable(scope)} := ${generateExpression(scope, 2)}`;
  };

  const globals = ['a', 'b', 'r.u'];
  const inner: GeneratorScope = { scalars: [...globals, 's', 't', 'l'], arrays: ['v', 'own'], counters: [], calls: [] };
  const outer: GeneratorScope = { ...inner, counters: ['k'], calls: [() => 'q()'] };
  const main: GeneratorScope = { scalars: [...globals, 'a'], arrays: ['v', 'r.w'], counters: ['i', 'j'], calls: [] };
  const generateCall = (scope: GeneratorScope, depth: string) =>
    `p(${generateVariable(scope)}, ${generateVariable(scope)}, ${random.pickElement(scope.arrays)}, ${depth})`;
  main.calls.push(() => generateCall(main, random.pickElement(['0', '1', 'y'])));
  const recursion = random.nextBoolean(0.4)
    ? `; if 0 < n then ${generateCall(inner, 'n - 1')}; t := t + l else l := 0 fi`
    : '';
  return `program random
    type row = array [0..3] of integer; unused = char;
    var integer x, y, a, b, i, j; row v; record integer u; array [0..3] of integer w; end r;
    procedure p(var integer s, t; row own; integer n);
      var integer l, k;
      procedure q(); begin ${generateStatements(inner, random.nextInt(0, 1))} end
      begin ${random.nextBoolean(0.9) ? 'l := n;' : ''} ${generateStatements(outer, 1)} ${recursion} end
    procedure work(); begin ${generateStatements(main, 2)}; ${generateStatements(main, 1)} end
    begin read(x); read(y); a := x; b := y; work(); write(a + b + r.u + v[1]) end.`;
}

export const createProgramArbitrary = (hasIntermediateWrites = true) =>
  fc.noShrink(fc.noBias(fc.nat())).map((seed) => generateProgram(new Random(seed), hasIntermediateWrites));

/** Returns every pair of integers in `xLow..xHigh` and `yLow..yHigh`. */
export function enumeratePairs(xLow: number, xHigh: number, yLow = xLow, yHigh = xHigh) {
  const enumerateRange = (low: number, high: number) => Array.from({ length: high - low + 1 }, (_, i) => low + i);
  return enumerateRange(xLow, xHigh).flatMap((x) => enumerateRange(yLow, yHigh).map((y) => [x, y]));
}
