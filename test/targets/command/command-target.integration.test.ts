import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createRatio } from '../../../src/logic/values/number.js';
import { BOOL, INT, NIL, REAL, createSetType, STRING } from '../../../src/logic/terms/type.js';
import { createSetValue } from '../../../src/logic/values/value.js';
import { parseReply, readJsonReply } from '../../../src/targets/command/json-protocol.js';
import { decodeResults } from '../../../src/targets/text-binding.js';
import { createRunParameters } from '../../support/runs.js';
import { runInputs, openTestTarget, writeProject, createSignature } from '../support.js';

/** Returns a JSON-protocol command that executes `code` if x = 3, and otherwise returns 2x. */
function createDoublingCommand(code) {
  const script = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { x } = JSON.parse(line).inputs;
    if (x === 3) { ${code} } else console.log(JSON.stringify({ outputs: { y: 2 * x } }));
  });`;
  return { command: [process.execPath, writeProject({ 'a.cjs': script })] };
}

const createShellCommand = (script, protocol?) => ({ command: ['sh', '-c', script], protocol });
const matchMessage = (pattern) => ({ message: expect.stringMatching(pattern) });

describe('the JSON protocol', () => {
  it('sends the process name, inputs and all stores, and reads the writable stores', async () => {
    const signature = createSignature({
      outputs: { request: STRING },
      rd: { on: BOOL },
      wr: { seen: createSetType(INT) },
    });
    const script = `process.stdin.on('data', (line) => console.log(JSON.stringify({ outputs: { request: String(line) }, state: { seen: [2, 1] } })))`;
    const target = await openTestTarget({ command: [process.execPath, '-e', script] }, signature);
    const [{ outcome }] = await target.runCases([[5, true, createSetValue([1])]]);
    expect(outcome.results[0].join('')).toBe('{"process":"Twice","inputs":{"x":5},"state":{"on":true,"seen":[1]}}\n');
    expect(outcome.results[1]).toEqual(createSetValue([1, 2]));
  });

  it.each([
    [
      `console.error('boom'); process.exit(4)`,
      { kind: 'error', ...matchMessage(/exited with code 4 before it answered\n.*\nboom$/) },
    ],
    [`console.log('{"error": "no"}')`, { kind: 'error', message: 'answered with an error: no' }],
    [
      `console.log('debug'); setTimeout(() => console.log('{"outputs": {"y": 6}}'), 5)`,
      matchMessage(/not a JSON object on one line: debug/),
    ],
    [`console.log('{"outputs": {"y": 6}}\\nbye')`, matchMessage(/followed by another line: bye/)],
    [
      `console.error('why'); console.log('{"outputs": {"y": 1.5}}')`,
      matchMessage(/output 'y': expected int, found 1.5\n.*\nwhy$/),
    ],
    [`console.log('{"outputs": {}}')`, matchMessage(/output 'y' is missing/)],
    [`console.log('{"y": 6}')`, matchMessage(/no "outputs" object/)],
    [`process.stdout.write('x'.repeat(2 ** 25))`, matchMessage(/more than the limit/)],
    [
      `process.stdout.write('\\ufeff{"outputs": {"y": 9007199254740993}, "error": null}\\r\\n\\r\\n')`,
      9007199254740993n,
    ],
  ])('fails only the case that executes %s', async (code, outcome) => {
    expect(await runInputs(await openTestTarget(createDoublingCommand(code)), [1, 3, 4, 3, 5])).toMatchObject([
      2,
      outcome,
      8,
      outcome,
      10,
    ]);
  });

  it('restarts the program after a timeout', async () => {
    const target = await openTestTarget(createDoublingCommand('for (;;);'), undefined, 500);
    expect(await runInputs(target, [1, 3, 4])).toMatchObject([2, { kind: 'timeout' }, 8]);
  });

  it('supports a program that exits after one reply', async () => {
    expect(
      await runInputs(await openTestTarget(createShellCommand(`read line; printf '{"outputs": {"y": 0}}'`)), [1, 2, 3]),
    ).toEqual([0, 0, 0]);
  });

  it('skips the rest of a batch if the program never replies', async () => {
    const outcomes = await runInputs(await openTestTarget(createShellCommand('exit 2')), Array(100).fill(1));
    expect(outcomes.map(({ kind }) => kind)).toEqual([...Array(8).fill('error'), ...Array(92).fill('skipped')]);
  });

  it('rejects a command that cannot be started', async () => {
    await expect(openTestTarget({ command: ['no-such-program-here'] })).rejects.toMatchObject({
      code: 'command-not-started',
    });
  });
});

describe('the text protocol', () => {
  it.each([
    ['echo oops >&2; exit 1', { kind: 'error', ...matchMessage(/exited with code 1\n.*\noops$/) }],
    ['kill -SEGV $$', { kind: 'error', message: 'was killed by SIGSEGV' }],
    ['echo six', { kind: 'malformed', actual: 'six\n' }],
    ['echo 6 7', { kind: 'mismatch' }],
    ['sleep 60', { kind: 'timeout' }],
    [`printf '6\\r\\n\\r\\n'`, 6],
  ])('gives each case an independent outcome: %s', async (code, outcome) => {
    const target = await openTestTarget(
      createShellCommand(`read x; if [ $x = 3 ]; then ${code}; else echo $((2 * x)); fi`, 'text'),
      undefined,
      1000,
    );
    expect(await runInputs(target, [1, 3, 4])).toMatchObject([2, outcome, 8]);
  });

  it('skips the rest of a batch after 2 timeouts', async () => {
    const outcomes = await runInputs(
      await openTestTarget(createShellCommand('sleep 60', 'text'), undefined, 20),
      Array(100).fill(1),
    );
    expect(outcomes.map(({ kind }) => kind)).toEqual([...Array(2).fill('timeout'), ...Array(98).fill('skipped')]);
  });

  it('reports values and types that have no text encoding', async () => {
    const target = await openTestTarget(
      createShellCommand('true', 'text'),
      createSignature({ inputs: { s: STRING, r: REAL } }),
    );
    expect(target.findRepresentationError([['a'], createRatio(1, 10)])).toBeUndefined();
    expect(target.findRepresentationError([[' '], 1])).toMatch(/whitespace/);
    expect(target.findRepresentationError([['a'], createRatio(1, 3)])).toMatch(/no exact form/);
    await expect(
      openTestTarget(createShellCommand('true', 'text'), createSignature({ inputs: { n: NIL } })),
    ).rejects.toMatchObject({
      code: 'no-text-form',
    });
  });
});

describe('mutated replies', () => {
  const entry = {
    kind: 'record',
    tuple: false,
    fields: [
      { name: 'constructor', type: REAL },
      { name: 'tags', type: createSetType(STRING) },
    ],
  };
  const signature = createSignature({
    outputs: { y: INT, e: { kind: 'enum', literals: ['<A>', '<B>'] } },
    wr: { m: { kind: 'map', key: INT, value: entry } },
  });
  const fragments = fc.constantFrom(
    '',
    ' ',
    '"',
    '[',
    ']',
    '{',
    '}',
    ',',
    '-',
    '\\',
    '1',
    '1e999',
    '9'.repeat(30),
    'null',
    '"error":0,',
    '"__proto__":1,',
    '\0',
    '😀',
  );
  const createMutations = (text) =>
    fc
      .array(fc.tuple(fc.nat(text.length), fc.nat(4), fragments), { maxLength: 3 })
      .map((edits) =>
        edits.reduce(
          (mutated, [index, deleteCount, fragment]) =>
            mutated.slice(0, index) + fragment + mutated.slice(index + deleteCount),
          text,
        ),
      );
  const assertValidOutcome = (outcome) => {
    if (outcome.kind === 'returned') expect(outcome.results).toHaveLength(3);
    else expect(outcome.message).toMatch(/\w/);
  };

  it('in JSON decode to results or to a failure with a message', async () => {
    const valid = '{"outputs":{"y":12,"e":"B"},"state":{"m":[[1,{"constructor":0.5,"tags":["ab"]}]]}}';
    expect(readJsonReply(signature, [1, null], valid, parseReply(valid)).kind).toBe('returned');
    const property = fc.property(createMutations(valid), (line) => {
      const reply = parseReply(line);
      if (reply) assertValidOutcome(readJsonReply(signature, [1, null], line, reply));
    });
    await fc.assert(property, createRunParameters(3000));
  });

  it('in text decode to results or to a failure with a message', async () => {
    const valid = '12 1 1 1 0.5 1 2 a b';
    expect(decodeResults(signature, valid.split(' ')).kind).toBe('returned');
    await fc.assert(
      fc.property(createMutations(valid), (text) =>
        assertValidOutcome(decodeResults(signature, text.match(/\S+/g) ?? [])),
      ),
      createRunParameters(3000),
    );
  });

  it('from a running program do not affect the next case', async () => {
    const lines = (await fc.sample(createMutations('{"outputs":{"y":12}}'), createRunParameters(20))).filter(
      (line) => line.trim() !== '',
    );
    const script = `while read -r request; do x=\${request#*'"x":'}; sed -n "\${x%%\\}*}p" "$0"; done`;
    const target = await openTestTarget({
      command: ['sh', '-c', script, writeProject({ replies: ['{"outputs":{"y":7}}', ...lines, ''].join('\n') })],
    });
    const outcomes = await runInputs(
      target,
      lines.flatMap((_, i) => [1, i + 2]),
    );
    expect(outcomes.filter((_, i) => i % 2 === 0)).toEqual(lines.map(() => 7));
  });
});
