import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FAULTS } from '../../specs/compiler/faults.js';
import { generateSwarmProgram } from '../../src/compiler-testing/programs/generate-swarm-program.js';
import { createTestProgram, parseValidProgram } from '../../src/compiler-testing/programs/test-program.js';
import { REDUCTION_PASSES } from '../../src/compiler-testing/reduction/passes.js';
import { runCompilerTest } from '../../src/compiler-testing/run-compiler-test.js';
import { printProgram } from '../../src/snl/syntax/print.js';
import { Random } from '../../src/solving/random.js';
import { createRunParameters } from '../support/runs.js';
import { InProcessDriver } from './example-compiler.js';
import { isFindingOf } from './fault-titles.js';

const testFaults = (faults, options) =>
  runCompilerTest({ compiler: { command: [] }, ...options }, async () => new InProcessDriver(faults, 1));

test.each(Object.keys(FAULTS))('the probes give %s at most two findings, with true titles', async (fault) => {
  const controller = new AbortController();
  const onProgress = (_done, _total, label) => label.startsWith('classes') && controller.abort();
  const { findings } = await testFaults([fault], { signal: controller.signal, onProgress });
  expect(findings.filter((finding) => !isFindingOf(finding, fault, [fault]))).toEqual([]);
  expect([1, 2]).toContain(findings.length);
});

test.each([
  ['program p { note } begin write(1) end.', 'no-comments', /rejected: comments$/],
  ['program p procedure q(); begin write(1) end begin q(1) end.', 'uncounted-arguments', /is accepted$/],
])('the given program %s is compiled unchanged', async (text, fault, title) => {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'vibrato-'));
  writeFileSync(join(directory.path, 'given.snl'), text);
  const options = { programs: [directory.path] };
  expect((await testFaults([fault], options)).findings).toMatchObject([{ title: expect.stringMatching(title) }]);
  expect((await testFaults([], options)).status).toBe('passed');
});

test('every reduction step is finite, and its text is valid if the checker accepts it', async () => {
  const checkSteps = (program) => {
    for (const candidate of REDUCTION_PASSES.flatMap((pass) => pass(program).take(6).toArray())) {
      const text = printProgram(candidate);
      if (createTestProgram(candidate, [])) expect(printProgram(parseValidProgram(text))).toBe(text);
    }
  };
  checkSteps(parseValidProgram('program d procedure p(); procedure q(); begin p() end begin q() end begin p() end.'));
  await fc.assert(
    fc.property(fc.nat(), (seed) => checkSteps(generateSwarmProgram(new Random(seed), new Set()).checked.main.source)),
    createRunParameters(8),
  );
});
