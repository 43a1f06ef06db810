import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { loadSpecification } from '../../src/api/load-specification.js';
import { test as runTest } from '../../src/api/test.js';
import { createElement } from '../../src/reports/markup.js';
import { renderTestHtml } from '../../src/reports/html/test.js';
import { getExamplePath, createTestDirectory } from '../cli/support.js';
import { REPORT_CONTEXT } from './results.js';

const MAX_PAGE_BYTES = 5_000_000;

test('text and attribute values are escaped, and markup is not', () => {
  expect(
    createElement('p.a.b', { title: '"><i>', hidden: true, id: undefined }, '<b>&', [createElement('input'), false])
      .text,
  ).toBe('<p class="a b" title="&#34;&#62;&#60;i&#62;" hidden>&#60;b&#62;&#38;<input></p>');
});

test('a report stays below MAX_PAGE_BYTES for 100,000 cases and for 300 processes', async () => {
  const specification = loadSpecification(getExamplePath('vibration/vibration.sofl'));
  const result = await runTest(
    specification,
    { file: getExamplePath('vibration/vibration.snl') },
    { cases: 100_000, detail: true },
  );
  expect(result.processes[0]!.cases).toBe(100_000);
  expect(Buffer.byteLength(renderTestHtml(result, REPORT_CONTEXT))).toBeLessThan(MAX_PAGE_BYTES);
  const manyProcesses = { ...result, processes: Array.from({ length: 300 }, () => result.processes[0]!) };
  expect(Buffer.byteLength(renderTestHtml(manyProcesses, REPORT_CONTEXT))).toBeLessThan(MAX_PAGE_BYTES);
});

test('the source listing highlights branch statuses, and an oversized flow graph is replaced by a message', async () => {
  const tests = Array.from({ length: 150 }, (_, i) => `if x = ${i} then y := x else y := x fi;`).join('\n');
  const directory = createTestDirectory({
    'same.snl': `program main var integer x, y;
procedure large(); begin ${tests} y := x end
begin read(x); if x < 0 then write(0) else large(); write(y) fi end.`,
  });
  const text = 'module M; process Same(x: nat0) y: int post y = x end_process; end_module;';
  const result = await runTest(
    loadSpecification({ name: 'same.sofl', text }),
    { file: `${directory}/same.snl` },
    { cases: 50, detail: true },
  );
  const { document } = parseHTML(renderTestHtml(result, REPORT_CONTEXT));
  const last = [...document.querySelectorAll('.line')].at(-1)!;
  expect([...last.querySelectorAll('.badge')].map(({ className }) => className)).toEqual([
    'badge infeasible',
    'badge covered',
  ]);
  expect(document.querySelectorAll('.drawing')).toHaveLength(1);
  expect(document.querySelector('main')!.textContent).toContain('too large for this page');
});
