import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { generateSamples } from '../../src/generation/samples.js';
import { printValue } from '../../src/logic/terms/print.js';
import { conformsToType } from '../../src/logic/values/type-membership.js';
import { evaluateReference } from '../support/reference-evaluator.js';
import { createRunParameters } from '../support/runs.js';
import { VARIABLES, createEnvironmentArbitrary, createPredicateArbitrary } from '../support/terms.js';
import { countDistinct, generateValidCases } from './support.js';

test('every sample is well typed, satisfies its condition and is distinct', async () => {
  const sampleCount = 15;
  const parameters = createRunParameters(25);
  let satisfiableCount = 0;
  await fc.assert(
    fc.property(
      createPredicateArbitrary({ choice: false }),
      fc.array(createEnvironmentArbitrary(), { minLength: 10, maxLength: 10 }),
      (condition, environments) => {
        const samples = generateSamples(VARIABLES, condition, { seed: 1 }).take(sampleCount).toArray();
        for (const values of samples) {
          expect(values.every((value, i) => conformsToType(value, VARIABLES[i].type))).toBe(true);
          expect(evaluateReference(condition, VARIABLES, values)).toBe(true);
        }
        expect(new Set(samples.map((values) => printValue(values))).size).toBe(samples.length);
        // One solution implies many, because the condition constrains only some of the variables.
        if (!environments.some((values) => evaluateReference(condition, VARIABLES, values) === true)) return;
        satisfiableCount++;
        expect(samples).toHaveLength(sampleCount);
      },
    ),
    parameters,
  );
  expect(satisfiableCount).toBeGreaterThan(parameters.numRuns / 3);
});

describe('tightly constrained preconditions', () => {
  test('a sorted sequence of twenty distinct numbers with a given sum', () => {
    const cases = generateValidCases(
      `process P(q: seq of int) y: int
       pre len(q) = 20 and (forall[i: {2, ..., len(q)}] | q(i - 1) < q(i)) and Sum(q) = 1000 post y = 0 end_process;
       function Sum(q: seq of int): int == if q = [] then 0 else hd(q) + Sum(tl(q)) end_function;`,
      2001,
    );
    expect(countDistinct(cases)).toBe(2000);
    expect(
      cases.every(
        ({ q }) => q.length === 20 && q.reduce((a, b) => a + b) === 1000 && q.every((n, i) => i === 0 || q[i - 1] < n),
      ),
    ).toBe(true);
  });

  test('right triangles with sides up to 1,000', () => {
    const cases = generateValidCases(
      'process P(a, b, c: nat) y: int pre a <= 1000 and b <= 1000 and c <= 1000 and a * a + b * b = c * c post y = 0 end_process;',
      501,
    );
    expect(countDistinct(cases)).toBe(500);
    expect(cases.every(({ a, b, c }) => a * a + b * b === c * c && c <= 1000)).toBe(true);
  });

  test('a small number of sparse solutions', () => {
    const cases = generateValidCases(
      'process P(x: nat) y: int pre x <= 400000 and x mod 317 = 5 and x mod 331 = 9 post y = 0 end_process;',
      10,
    );
    const expected = Array.from({ length: 400_000 }, (_, i) => i + 1).filter((x) => x % 317 === 5 && x % 331 === 9);
    expect(cases.map(({ x }) => x).sort((a, b) => a - b)).toEqual(expected);
  });

  test('a linear equation', () => {
    const cases = generateValidCases(
      'process P(x, y: int) z: int pre 3 * x + 5 * y = 10007 post z = 0 end_process;',
      3001,
    );
    expect(countDistinct(cases)).toBe(3000);
    expect(cases.every(({ x, y }) => 3 * x + 5 * y === 10007)).toBe(true);
  });

  test('mutually inverse maps', () => {
    const cases = generateValidCases(
      `var owner: map nat to nat; pet: map nat to nat;
       inv forall[p: dom(owner)] | owner(p) inset dom(pet) and pet(owner(p)) = p;
           forall[o: dom(pet)] | pet(o) inset dom(owner) and owner(pet(o)) = o;
       process P(p: nat) o: nat ext rd owner rd pet pre card(dom(owner)) >= 3 and p inset dom(owner) post o = owner(p) end_process;`,
      501,
    );
    expect(countDistinct(cases)).toBe(500);
    expect(
      cases.every(
        ({ owner, pet }) => owner.length === pet.length && owner.every(([p, o]) => new Map(pet).get(o) === p),
      ),
    ).toBe(true);
    expect(new Set(cases.map(({ owner }) => owner.length)).size).toBeGreaterThan(1);
  });
});
