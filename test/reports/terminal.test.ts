import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { formatJson } from '../../src/reports/escape-control-characters.js';
import { renderDiagnostic } from '../../src/reports/terminal/diagnostic.js';
import { renderTestText } from '../../src/reports/terminal/test.js';
import { renderRows, renderBlocks } from '../../src/reports/terminal/text.js';
import { createDiagnostic } from '../../src/source/diagnostic.js';
import { createRunParameters } from '../support/runs.js';
import { CONTROL_CHARACTER } from './injection.js';
import { REPORT_CONTEXT, createFailure, createProcessResult, createTestResult } from './results.js';

const PIPE_OPTIONS = { colour: false, columns: Infinity };

function renderSampleDiagnostic(before: string, after: string, hint?: string) {
  const span = {
    file: { name: 'a.sofl', text: `\n${before}HERE${after}` },
    start: before.length + 1,
    end: before.length + 5,
  };
  return renderBlocks(
    renderDiagnostic(createDiagnostic('error', 'unknown-name', 'no such name', span, hint)),
    PIPE_OPTIONS,
  );
}

describe('a diagnostic', () => {
  test('includes its code, location, source line and hint', () => {
    expect(renderSampleDiagnostic('post ', ' = 1', "did you mean 'THERE'?").split('\n')).toEqual([
      'error[unknown-name]: no such name',
      ' --> a.sofl:2:6',
      '2 | post HERE = 1',
      "  |      ^^^^ did you mean 'THERE'?",
      '',
    ]);
  });

  test('aligns its carets after tabs and wide characters, and truncates a long line', async () => {
    const text = fc.string({
      unit: fc.constantFrom('a', ' ', '\t', '中', 'e\u0301', '😀', '\u001b'),
      maxLength: 400,
      size: 'max',
    });
    await fc.assert(
      fc.property(text, text, (before, after) => {
        const [, , line, carets] = renderSampleDiagnostic(before, after).split('\n') as [
          string,
          string,
          string,
          string,
        ];
        expect(carets).toMatch(/^ +\| +\^{4}$/);
        expect(carets.indexOf('^')).toBe(stringWidth(line.slice(0, line.indexOf('HERE'))));
        expect(line.replace(/\\u001b| +/g, ' ').length).toBeLessThan(120);
        expect(line).not.toMatch(/\\ud[89a-f]/);
      }),
      createRunParameters(200),
    );
  });
});

test('long rows wrap with a hanging indent, and a verbatim row does not wrap', () => {
  const text = 'one two three four five six seven eight nine ten';
  const lines = renderRows([
    { label: 'note', text },
    { label: 'repeat', text, verbatim: true },
  ]);
  expect(renderBlocks(lines, { colour: false, columns: 44 })).toBe(
    `  note    one two three four five six seven\n          eight nine ten\n  repeat  ${text}\n`,
  );
});

test('control characters are escaped in terminal output and round-trip in JSON', async () => {
  await fc.assert(
    fc.property(
      fc.string({ unit: fc.integer({ min: 0, max: 0xa0 }).map((code) => String.fromCharCode(code)) }),
      (text) => {
        const failures = [createFailure({ message: text, violated: text, file: text, inputs: { x: text } })];
        const result = createTestResult([createProcessResult({ name: text, failures, notes: [text] })]);
        expect(renderBlocks(renderTestText(result, REPORT_CONTEXT), PIPE_OPTIONS)).not.toMatch(CONTROL_CHARACTER);
        expect(formatJson(result)).not.toMatch(CONTROL_CHARACTER);
        expect(JSON.parse(formatJson(result))).toEqual(result);
      },
    ),
    createRunParameters(100),
  );
});

test('the summary of 100 processes has at most 24 lines and lists the failing process first', () => {
  const processes = Array.from({ length: 100 }, (_, i) =>
    createProcessResult({ name: `P${i}`, failures: i === 99 ? [createFailure()] : [] }),
  );
  const text = renderBlocks(renderTestText(createTestResult(processes), REPORT_CONTEXT), PIPE_OPTIONS);
  const summary = text.slice(text.indexOf('process ')).split('\n');
  expect(summary.length).toBeLessThanOrEqual(24);
  expect(summary[1]).toMatch(/^P99 +10 +1 /);
  expect(summary.at(-2)).toBe('Failed: 1 of 1,000 cases failed, for 1 cause (seed 1)');
});

test('the criteria are not reported as met for a black box, and unjudged cases are listed', () => {
  const stale = {
    kind: 'stale',
    reason: 'it violates pre',
    count: 1,
    examples: [{ number: 7, inputs: {}, state: {} }],
  } as const;
  const text = renderBlocks(
    renderTestText(createTestResult([createProcessResult({ unjudged: [stale] })]), REPORT_CONTEXT),
    PIPE_OPTIONS,
  );
  expect(text).toMatch(/SPC +not shown for a black box/);
  expect(text).toMatch(/stale +1 case: it violates pre \(case 7\)/);
});

test('the criteria are reported as not applicable to a process with only relations', () => {
  const { coverage } = createProcessResult();
  const scenarios = { covered: 0, infeasible: 0, unknown: 0, total: 0 };
  const relationOnly = createProcessResult({ name: 'Related', scenarios: [], coverage: { ...coverage, scenarios } });
  const text = renderBlocks(renderTestText(createTestResult([relationOnly]), REPORT_CONTEXT), PIPE_OPTIONS);
  expect(text).toMatch(/SPC +does not apply without a postcondition\n +Criterion 2 +does not apply/);
  expect(
    renderBlocks(renderTestText(createTestResult([relationOnly, createProcessResult()]), REPORT_CONTEXT), PIPE_OPTIONS),
  ).toMatch(/^Related .* - +-$/m);
});
