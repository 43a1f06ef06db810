import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeControlCharacters } from '../../src/reports/escape-control-characters.js';
import { renderTestJunit } from '../../src/reports/junit.js';
import { createRunParameters } from '../support/runs.js';
import { REPORT_CONTEXT, createFailure, createProcessResult, createTestResult } from './results.js';
import { parseXml } from './xml.js';

test('each scenario has a test case, and the count attributes match the cases', () => {
  const deadScenario = {
    id: 'S2',
    test: 'false',
    defines: 'y = 0',
    status: 'infeasible',
    cases: 0,
    failed: 0,
  } as const;
  const scenarios = [...createProcessResult().scenarios, deadScenario];
  const process = createProcessResult({
    scenarios,
    failures: [createFailure(), createFailure({ message: 'again' }), createFailure({ scenario: null })],
  });
  const elements = parseXml(
    renderTestJunit(createTestResult([process], { skipped: [{ name: 'Q', reason: 'informal' }] }), REPORT_CONTEXT),
  );
  const cases = elements.filter(({ name }) => name === 'testcase');
  expect(
    cases.map(({ attributes, children }) => `${attributes.classname}.${attributes.name} ${children[0]!.name}`),
  ).toEqual([
    'P.S1 failure',
    'P.S2 skipped',
    'P.outside every scenario failure',
    'P.coverage system-out',
    'Q.Q skipped',
  ]);
  expect(cases[0]!.children[0]!.text).toMatch(/threw[^]*again/);
  expect(elements[0]!.attributes).toMatchObject({ tests: '5', failures: '2' });
  expect(elements[1]!.attributes).toMatchObject({ tests: '4', failures: '2', skipped: '1' });
});

test('an interrupted run has a failed test case', () => {
  const elements = parseXml(
    renderTestJunit(createTestResult([createProcessResult()], { ok: false, interrupted: true }), REPORT_CONTEXT),
  );
  expect(elements.filter(({ name }) => name === 'failure')).toMatchObject([{ attributes: { type: 'interrupted' } }]);
});

test('any text round-trips through a strict XML parser, in attributes and in elements', async () => {
  const unit = fc.oneof(
    fc.constantFrom('&amp;', '&x;', '&#0;', ']]>', '<', '"', '\ud800', '\0', '\uffff', '\r', '\n', '\t'),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  await fc.assert(
    fc.property(fc.string({ unit }), (middle) => {
      const text = `(${middle})`;
      const process = createProcessResult({ name: text, failures: [createFailure({ message: text })] });
      const elements = parseXml(renderTestJunit(createTestResult([process]), REPORT_CONTEXT));
      expect(elements[1]!.attributes.name).toBe(escapeControlCharacters(text));
      expect(elements.find(({ name }) => name === 'failure')!.text).toContain(
        `cause: ${escapeControlCharacters(text)}\n`,
      );
    }),
    createRunParameters(100),
  );
});
