import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EvaluationLimitError, tryWithinStepLimit } from '../../src/logic/limits.js';
import { compileBacktrackingMatcher } from '../../src/logic/patterns/backtracking.js';
import { findPatternError, getPattern } from '../../src/logic/patterns/pattern.js';
import { drawPatternText } from '../../src/solving/input-model/pattern-sampler.js';
import { Random } from '../../src/solving/random.js';
import { createRunParameters } from '../support/runs.js';

const createRegExp = (source) => new RegExp(`^(?:${source})$`, 'u');

const { sequence: patternArbitrary } = fc.letrec<Record<string, string>>((tie) => ({
  sequence: fc.array(tie('element'), { maxLength: 3 }).map((elements) => elements.join('')),
  atom: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom('a', 'b', '.', '[ab]', '[^a]', '\\w', '\\1', '😀'),
    fc
      .tuple(fc.constantFrom('', '?:', '?i:'), tie('sequence'), tie('sequence'))
      .map(([kind, a, b]) => `(${kind}${a}|${b})`),
  ),
  element: fc.oneof(
    { maxDepth: 2 },
    {
      weight: 5,
      arbitrary: fc.tuple(fc.constantFrom('a', '[ab]'), fc.constantFrom('', '*', '+?')).map((parts) => parts.join('')),
    },
    {
      weight: 5,
      arbitrary: fc.tuple(tie('atom'), fc.constantFrom('', '', '*', '?', '{1,2}')).map((parts) => parts.join('')),
    },
    fc.constantFrom('^', '$', '\\b'),
    fc.tuple(fc.constantFrom('=', '!', '<=', '<!'), tie('sequence')).map(([kind, body]) => `(?${kind}${body})`),
  ),
}));

test('the automaton and the backtracking matcher agree with RegExp', async () => {
  const textArbitrary = fc.array(fc.constantFrom('a', 'a', 'b', 'A', ' ', '\n', '😀'), { maxLength: 4 });
  const property = fc.property(
    patternArbitrary,
    fc.array(textArbitrary, { minLength: 20, maxLength: 20 }),
    (source, texts) => {
      fc.pre(!findPatternError(source));
      const isBacktrackingMatch = compileBacktrackingMatcher(source);
      for (const text of texts) {
        const expected = createRegExp(source).test(text.join(''));
        expect([getPattern(Array.from(source)).isMatch(text), isBacktrackingMatch(text.join(''))]).toEqual([
          expected,
          expected,
        ]);
      }
    },
  );
  await fc.assert(property, createRunParameters(300));
});

test('an exponential pattern is decided by its automaton, or ends at the step limit', () => {
  const text = Array.from('a'.repeat(60));
  expect(tryWithinStepLimit(getPattern(Array.from('(a+)+b')).isMatch, text)).toBe(false);
  expect(tryWithinStepLimit(getPattern(Array.from('(a+)+\\1b')).isMatch, text)).toBeInstanceOf(EvaluationLimitError);
});

test.each([
  '^\\d{4}-\\d\\d$',
  '(?=.*\\d)(?=.*[A-Z])(?!.* ).{8,64}',
  '\\p{Script=Greek}+',
  '(\\w+)=\\1',
  '\\bab+\\b',
  '(?i:[a-f]{3})',
])('matches and near misses of %s are generated', (source) => {
  const random = new Random(1);
  for (const shouldMatch of [true, false]) {
    const texts = Array.from({ length: 30 }, () =>
      drawPatternText(getPattern(Array.from(source)), shouldMatch, random).join(''),
    );
    expect(texts.filter((text) => createRegExp(source).test(text) !== shouldMatch)).toEqual([]);
    expect(new Set(texts).size).toBeGreaterThan(4);
  }
});
