import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatCommandLine } from '../../src/cli/command-line.js';
import { escapeControlCharacters } from '../../src/reports/escape-control-characters.js';
import { createRunParameters } from '../support/runs.js';

const unit = fc.constantFrom(...Array.from('a1 \'"`$\\(){}*~#!;=\n\t\u0001\u001b\u0085\u202eé中'));

test('a shell parses a formatted command line into the original arguments', async () => {
  await fc.assert(
    fc.property(fc.array(fc.string({ unit }), { minLength: 1 }), (args) => {
      const line = formatCommandLine(['test'], { minCoverage: 90, extremes: true, suite: undefined }, args);
      expect(escapeControlCharacters(line)).toBe(line);
      const parsed = execFileSync('bash', ['-c', `printf '%s\\0' ${line}`], { encoding: 'utf8' }).split('\0');
      expect(parsed.slice(2, -1)).toEqual(['test', '--min-coverage', '90', '--extremes', '--', ...args]);
    }),
    createRunParameters(30),
  );
});
