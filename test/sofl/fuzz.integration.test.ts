import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getFreeVariables } from '../../src/logic/terms/traverse.js';
import { parseSpecification } from '../../src/sofl/load.js';
import { getInputVariables, getResultVariables } from '../../src/sofl/specification.js';
import { FIXED_TOKEN_TYPES } from '../../src/sofl/syntax/tokens.js';
import { isError } from '../../src/source/diagnostic.js';
import { createSourceFile } from '../../src/source/source-file.js';
import { createRunParameters } from '../support/runs.js';
import { readCodeBlocks } from './examples.js';

const examples = readCodeBlocks('sofl').map((text) => text.match(/\s*(\w+|<\w+>|[<>=&|-]+|\S)/g));
const words = [
  ...FIXED_TOKEN_TYPES.keys(),
  'comment',
  '"',
  "'",
  '/*',
  '//',
  '<A>',
  '1',
  '0.5',
  'x',
  '字',
  '\ufffd',
  '\0',
  '\ud800',
  '\n',
  'End',
  'mk_',
  'is_',
];

const edit = fc.record({
  kind: fc.constantFrom('drop', 'insert', 'replace', 'copy', 'swap', 'rename', 'rename', 'cut'),
  at: fc.noBias(fc.nat()),
  from: fc.noBias(fc.nat()),
  length: fc.integer({ min: 1, max: 6 }),
  word: fc.noBias(fc.constantFrom(...words)),
});

function mutateTokens(tokens, { kind, at, from, length, word }) {
  const [i, j] = [at % tokens.length, from % tokens.length];
  if (kind === 'rename') {
    const isName = (token) => /^\s*\w/.test(token) && !FIXED_TOKEN_TYPES.has(token.trim());
    const names = tokens.flatMap((token, k) => (isName(token) ? [k] : []));
    return names.length === 0
      ? tokens
      : tokens.with(names[at % names.length], ` ${tokens[names[from % names.length]]}`);
  }
  if (kind === 'swap') return tokens.with(i, tokens[j]).with(j, tokens[i]);
  if (kind === 'cut') return tokens.slice(0, i + 1);
  if (kind === 'copy') return tokens.toSpliced(i, 0, ...tokens.slice(j, j + length));
  return kind === 'drop'
    ? tokens.toSpliced(i, length, ' ')
    : tokens.toSpliced(i, kind === 'replace' ? 1 : 0, ` ${word} `);
}

test('any text produces diagnostics with valid locations, and well-formed processes', async () => {
  const mutant = fc
    .tuple(fc.noBias(fc.constantFrom(...examples)), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([tokens, edits]) => edits.reduce(mutateTokens, tokens).join(''));
  await fc.assert(
    fc.property(mutant, (text) => {
      const { diagnostics, processes } = parseSpecification([createSourceFile('mutant.sofl', text)]);
      for (const { line, column, excerpt, code, message } of diagnostics) {
        expect(text.split('\n')[line - 1]).toBe(excerpt);
        expect(column).toBeLessThanOrEqual(excerpt.length + 1);
        expect(`${code} ${message.replace(/'[^']*'/g, '')}`).not.toMatch(
          /-undefined|expected undefined|NaN|\[object|-->/,
        );
        expect(message).not.toMatch(/expected +but/);
        expect(code).toMatch(/^[a-z]+(-[a-z]+)*$/);
      }
      for (const process of processes) {
        expect(process.reason === undefined).toBe(process.status === 'testable');
        if (process.status === 'invalid') expect(diagnostics.some(isError)).toBe(true);
        if (process.status !== 'testable') continue;
        const isClosedOver = (variables) => (term) =>
          [...getFreeVariables(term)].every((free) => variables.includes(free));
        const inputVariables = getInputVariables(process);
        const guards = process.declaredScenarios?.map(({ guard }) => guard) ?? [];
        expect([process.pre, ...process.assumptions, ...guards].every(isClosedOver(inputVariables))).toBe(true);
        expect(
          [process.post, ...process.obligations].every(
            isClosedOver([...inputVariables, ...getResultVariables(process)]),
          ),
        ).toBe(true);
      }
    }),
    createRunParameters(2000),
  );
});
