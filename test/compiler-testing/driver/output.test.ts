import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  SENTINEL_VALUES,
  SENTINEL_VARIABLE,
  detectOutputFormat,
} from '../../../src/compiler-testing/driver/detect-output-format.js';
import { parseRunOutput } from '../../../src/compiler-testing/driver/output.js';
import { compareWithReference } from '../../../src/compiler-testing/differential-oracle.js';
import { createRunParameters } from '../../support/runs.js';

const createRun = (stdout, overrides = {}) => ({
  code: 0,
  signal: null,
  exceededLimit: undefined,
  stdout,
  stderr: '',
  ...overrides,
});

describe('a format detected from the calibration program parses any other output', () => {
  const styles = {
    plain: { formatValue: (value) => `${value}\n` },
    'CRLF and colours': { formatValue: (value) => `\x1b[32m${value}\x1b[0m\r\n` },
    spaces: { formatValue: (value) => `${value} ` },
    'no separator': { formatValue: String },
    'banner and footer': {
      banner: (n) => `SNL 1.2\n${n} 4021\ncompiled ${n} lines\n`,
      formatValue: (value) => `${value}\n`,
      footer: (n) => `${n} steps\n${n}\n`,
    },
    'no separator, with a banner and a footer': {
      banner: () => 'Loaded: x\n',
      formatValue: String,
      footer: (n) => `Halted after ${n}`,
    },
    labels: { banner: () => 'ready\n', formatValue: (value, i) => `out[${i}] = ${value}\n` },
    commas: { formatValue: (value) => `${value}, ` },
    prompts: { formatValue: (value) => `${value}\n`, prompt: (name) => `Enter ${name}: ` },
  };

  test.each(Object.entries(styles))(
    '%s',
    async (_, { banner = () => '', footer = () => '', prompt = () => '', formatValue }) => {
      const formatOutput = (values, name) =>
        banner(values.length) +
        values.map((value, i) => (i === 2 ? prompt(name) : '') + formatValue(value, i)).join('') +
        footer(values.length * 9);
      const { format } = detectOutputFormat(formatOutput(SENTINEL_VALUES, SENTINEL_VARIABLE), {});
      await fc.assert(
        fc.property(fc.array(fc.integer(), { maxLength: 12 }), (values) => {
          expect(parseRunOutput(createRun(formatOutput(values, 'total')), format, values, new Set()).values).toEqual(
            values,
          );
          const wrong = [...values, 5];
          expect(parseRunOutput(createRun(formatOutput(wrong, 'total')), format, values, new Set()).values).not.toEqual(
            values,
          );
        }),
        createRunParameters(40),
      );
    },
  );
});

describe('differential oracle', () => {
  const getFailureKind = (run, expected, stopsAt?, format = {}) =>
    compareWithReference(undefined, { input: [], expected, stopsAt }, parseRunOutput(run, format, expected, new Set()))
      ?.kind;
  const check = { message: 'index 4 is outside the bounds' };

  test('unspecified output formatting is not a wrong output', () => {
    for (const text of ['a\n7\nb\n', '97\n7\n98\n', 'a7\nb'])
      expect(getFailureKind(createRun(text), ['a', 7, 'b'])).toBeUndefined();
    expect(getFailureKind(createRun('warning: unused variable x1\n3.0\n'), [3])).toBeUndefined();
    expect(getFailureKind(createRun('3\n', { code: 12 }), [3])).toBeUndefined();
  });

  test('each failure mode maps to its finding kind', () => {
    expect(getFailureKind(createRun('12\n'), [1, 2])).toBe('wrong-output');
    expect(getFailureKind(createRun('1\n'), [1, 2])).toBe('wrong-output');
    expect(getFailureKind(createRun('1\nStack error\n'), [1, 2])).toBe('crash');
    expect(getFailureKind(createRun('1\n2\n', { code: null, signal: 'SIGSEGV' }), [1, 2])).toBe('crash');
    expect(getFailureKind(createRun('1\n1\n', { exceededLimit: 'output' }), [1])).toBe('timeout');
    expect(
      getFailureKind(createRun('Location too large'), [1], undefined, { tooLarge: /too large/gm }),
    ).toBeUndefined();
  });

  test('a check is missing only if the run continues without an error', () => {
    expect(getFailureKind(createRun('1\n0\n'), [1], check)).toBe('missing-check');
    for (const run of [
      createRun('1\n'),
      createRun('', { code: 134 }),
      createRun('1\nindex 4 is out of range\n'),
      createRun('1\n-1\n', { code: 1 }),
    ]) {
      expect(getFailureKind(run, [1], check)).toBeUndefined();
    }
  });
});
