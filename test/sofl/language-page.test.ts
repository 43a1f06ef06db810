import { expect, test } from 'vitest';
import { loadSpecificationText } from '../support/sofl.js';
import { readCodeBlocks } from './examples.js';
import { evaluateExpression } from './support.js';

test.each(readCodeBlocks('sofl'))('a module in docs/language.md has no diagnostics (%#)', (text) => {
  const { diagnostics, processes, relations } = loadSpecificationText(text);
  expect(diagnostics).toEqual([]);
  expect(processes.filter(({ status }) => status === 'testable').length + relations.length).toBeGreaterThan(0);
});

const equations = readCodeBlocks('text').flatMap((block) =>
  block
    .trim()
    .split('\n')
    .map((line) => line.split(/ {2,}evaluates to /)),
);

test.each(equations)('%s evaluates to %s', (expression, value) => expect(evaluateExpression(expression)).toBe(value));
