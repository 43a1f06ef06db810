import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/check.js';
import { test as runTest } from '../../src/api/test.js';
import { generateSuiteText, writeTemporaryFile } from '../conformance/support.js';
import { parseValidSpecification } from '../support/sofl.js';

describe('many processes', () => {
  const names = Array.from({ length: 24 }, (_, i) => `P${i}`);
  const spec = parseValidSpecification(
    names
      .map((name, i) => `process ${name}(x: int) y: int post x > ${i} and y = 1 or x < ${i} and y = 2 end_process;`)
      .join('\n'),
  );

  test('yield identical output on one thread and on several', async () => {
    expect(await generateSuiteText(spec, { cases: 10, jobs: 2 })).toBe(
      await generateSuiteText(spec, { cases: 10, jobs: 1 }),
    );
    expect(await check(spec, { jobs: 2 })).toEqual(await check(spec, { jobs: 1 }));
    const file = writeTemporaryFile(
      'all.mjs',
      names.map((name, i) => `export const ${name} = (x) => (x > ${i + (i % 2)} ? 1 : 2);`).join('\n'),
    );
    const options = { cases: 10, process: names.slice(0, 6) };
    expect(await runTest(spec, { file }, { ...options, jobs: 2 })).toEqual(
      await runTest(spec, { file }, { ...options, jobs: 1 }),
    );
  });

  test('are partitioned into shards', async () => {
    const shards = await Promise.all(
      [1, 2, 3].map((index) => generateSuiteText(spec, { cases: 2, jobs: 1, shard: { index, count: 3 } })),
    );
    expect(shards.flatMap((text): string[] => JSON.parse(text).processes.map(({ name }) => name)).sort()).toEqual(
      names.toSorted(),
    );
  });
});
