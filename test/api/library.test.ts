import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import * as vibrato from '../../src/index.js';

const text = `module Tags;
var held: set of nat;
inv card(held) <= 5;
process Hold(tag: nat) fresh: bool
ext wr held
pre card(held) < 5
post tag inset ~held and fresh = false and held = ~held or tag notin ~held and fresh = true and held = union(~held, {tag})
end_process;
end_module;`;
const spec = vibrato.loadSpecification({ name: 'tags.sofl', text });

function hold(tag, { held }) {
  return !held.has(tag) && !!held.add(tag);
}

test('generate is lazy, and yields native values that judge accepts', () => {
  let count = 0;
  for (const testCase of vibrato.generate(spec, { cases: Infinity })) {
    expect(testCase.state.held).toBeInstanceOf(Set);
    if (testCase.expected)
      expect(vibrato.judge(spec, testCase, testCase.expected)).toMatchObject({ ok: true, scenario: testCase.scenario });
    if (++count === 50) break;
  }
  expect(count).toBe(50);
});

test('judge reports the violated conjunct, a result of the wrong type, and a call outside the precondition', () => {
  const call = { inputs: { tag: 3 }, state: { held: new Set([1]) } };
  const judgeHold = (outputs, held, judgedCall = call) => vibrato.judge(spec, judgedCall, { outputs, state: { held } });
  expect(judgeHold({ fresh: true }, new Set([3]))).toMatchObject({
    ok: false,
    scenario: 'S2',
    violated: 'held = union(~held, {tag})',
  });
  expect(judgeHold({ fresh: 1 }, new Set([1, 3]))).toMatchObject({
    ok: false,
    message: expect.stringContaining('expected bool'),
  });
  expect(judgeHold({ fresh: true }, new Set(), { ...call, inputs: { tag: 0 } })).toMatchObject({
    ok: true,
    kind: 'unspecified',
  });
  expect(() => judgeHold({}, new Set(), { ...call, inputs: { tag: 'x' } })).toThrow(vibrato.VibratoError);
});

test('an arbitrary generates valid cases of its scenario, and shrinks within it', async () => {
  const validity = [];
  const property = fc.property(vibrato.arbitrary(spec, { scenario: 'S1' }), ({ inputs, state }) => {
    validity.push(state.held.has(inputs.tag) && state.held.size < 5);
    return state.held.size < 2;
  });
  await expect(fc.assert(property, { seed: 1 })).rejects.toThrow('"inputs":{"tag":1},"state":{"held":new Set([1,2])}');
  expect(new Set(validity)).toEqual(new Set([true]));
});

test('concurrent calls return the same results as sequential calls', async () => {
  const jobs = [
    () => vibrato.test(spec, { function: hold }, { cases: 200 }),
    () => vibrato.check(spec),
    () => vibrato.test(spec, { function: async () => true }, { cases: 200, seed: 2 }),
  ];
  const concurrentResults = await Promise.all(jobs.map((job) => job()));
  for (const [i, job] of jobs.entries()) expect(await job()).toEqual(concurrentResults[i]);
  expect(concurrentResults.map(({ ok }) => ok)).toEqual([true, true, false]);
});

test.each([
  [() => vibrato.generate(spec, { cases: -1 }), /'cases' must be an integer from 1 .* but is -1$/],
  [() => vibrato.generate(spec, { strategy: 'random' }), /'strategy' must be 'all' or .* but is 'random'$/],
  [() => vibrato.generate(spec, { seed: 0.5 }), /'seed' must be/],
  [() => vibrato.generate(spec, { shard: { index: 3, count: 2 } }), /'shard' must be/],
  [() => vibrato.test(spec, { function: hold }, { cases: NaN }), /'cases' must be .* but is NaN$/],
  [() => vibrato.test(spec, { function: hold }, { cases: Infinity }), /'cases' must be/],
  [() => vibrato.test(spec, { function: hold }, { minCoverage: '90' }), /'minCoverage' must be/],
  [() => vibrato.test(spec, { function: undefined }), /implementation must be .* but is { function: undefined }$/],
  [() => vibrato.test(spec, hold), /implementation must be/],
  [() => vibrato.test(spec, { command: [] }), /implementation must be/],
  [() => vibrato.test(spec, { command: ['cat'], protocol: 'xml' }), /'protocol' must be 'json' or 'text'/],
  [() => vibrato.check('tags.sofl'), /specification must be a Specification from loadSpecification/],
  [() => vibrato.arbitrary(spec, null), /options must be an object/],
  [() => vibrato.judge(spec, { inputs: { tag: 1 } }), /result must be an object/],
  [() => vibrato.loadSpecification({ text }), /source must be a path, or { name, text }/],
  [() => vibrato.testCompiler({}), /'compiler' must be/],
  [() => vibrato.testCompiler({ compiler: { command: ['cat'] }, ignore: ['all'] }), /'ignore' must be/],
])('an invalid argument is rejected: %#', async (call, message) => {
  await expect(async () => call()).rejects.toMatchObject({ code: 'usage', message: expect.stringMatching(message) });
});

test('a guard and its negation have no gap, even if the solver cannot encode them', async () => {
  const getGapStatus = async (post: string) => {
    const source = `module M; process Ends(s, t: string) b: bool post ${post} end_process; end_module;`;
    const ends = vibrato.loadSpecification({ name: 'ends.sofl', text: source });
    const { processes } = await vibrato.test(ends, { function: (s, t) => s.endsWith(t) }, { cases: 2 });
    return processes[0]!.coverage.conditions.gap;
  };
  const suffix = '(exists[u: string] | s = conc(u, t))';
  expect(await getGapStatus(`b <=> ${suffix}`)).toBe('infeasible');
  expect(await getGapStatus(`${suffix} and b or not (exists[u: string] | s = conc(t, u)) and not b`)).not.toBe(
    'infeasible',
  );
});
