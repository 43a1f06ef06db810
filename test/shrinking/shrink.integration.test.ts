import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { generateSamples } from '../../src/generation/samples.js';
import { Shrinker } from '../../src/shrinking/shrink.js';
import { evaluateReference } from '../support/reference-evaluator.js';
import { createRunParameters } from '../support/runs.js';
import { VARIABLES, createPredicateArbitrary } from '../support/terms.js';

test('every shrink candidate satisfies the condition', async () => {
  await fc.assert(
    fc.property(createPredicateArbitrary({ choice: false }), (condition) => {
      const [start] = generateSamples(VARIABLES, condition, { seed: 1, strategy: 'input' });
      fc.pre(start !== undefined);
      const candidates = [...new Shrinker(VARIABLES, condition).getShrinkCandidates(start)].filter(Boolean);
      // The condition constrains only some of the variables, so the others can be shrunk.
      expect(candidates.length).toBeGreaterThan(0);
      for (const candidate of candidates) expect(evaluateReference(condition, VARIABLES, candidate)).toBe(true);
    }),
    createRunParameters(30),
  );
});
