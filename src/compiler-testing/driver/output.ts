import { isDeepStrictEqual, stripVTControlCharacters } from 'node:util';
import { describeExit, type ProgramResult } from '../../targets/supervision/subprocess.js';
import type { IoValue } from '../result.js';
import { findDiagnosticLines, summarizeErrors } from './diagnostics.js';

/** Patterns that locate the written values in a run's standard output. Every pattern has the flags `gm`. */
export interface OutputFormat {
  /** `after` matches the end of a banner, and `before` the start of a footer. */
  readonly after?: RegExp;
  readonly before?: RegExp;
  /** Printed at each `read`. */
  readonly prompt?: RegExp;
  readonly value?: RegExp;
  readonly separated?: boolean;
  readonly error?: RegExp;
  readonly tooLarge?: RegExp;
}

export interface Observation {
  readonly values: readonly IoValue[];
  readonly termination: 'normal' | 'error' | 'limit-exceeded' | 'too-large';
  /** An error-like output line, which may be present even if the run terminated normally. */
  readonly diagnosticLine: string | undefined;
  readonly message: string;
}

const WORD = /\p{L}{2}|\uFFFD/u;
const NUMERAL = /^[+-]?\d+(\.0*)?$/;

export function findFirstMatch(pattern: RegExp | undefined, text: string): RegExpExecArray | undefined {
  return pattern && text.matchAll(pattern).next().value;
}

/** Returns the program's own output in `stdout` up to its first run-time error, without banner, footer and prompts. */
export function extractProgramOutput(stdout: string, { after, before, prompt, value, error }: OutputFormat): string {
  const findLastMatch = (pattern: RegExp | undefined): RegExpExecArray | undefined =>
    pattern && [...text.matchAll(pattern)].at(-1);
  let text = stripVTControlCharacters(stdout).replaceAll('\r\n', '\n');
  text = text.slice(0, findLastMatch(before)?.index);
  const banner = findLastMatch(after);
  if (banner) text = text.slice(banner.index + banner[0].length);
  text = text.slice(0, findFirstMatch(error, text)?.index);
  if (prompt) text = text.replace(prompt, '');
  return value ? Array.from(text.matchAll(value), (match) => match[1] ?? match[0]).join('\n') : text;
}

/**
 * Returns the accepted output forms of `ioValue`. Character output is unspecified, so the code point is accepted too.
 */
function getPrintedForms(ioValue: IoValue): string[] {
  return typeof ioValue === 'number' ? [String(ioValue)] : [ioValue, String(ioValue.codePointAt(0))];
}

function parseIoValue(token: string): IoValue {
  return NUMERAL.test(token) && Number.isSafeInteger(Number(token)) ? Number(token) + 0 : token;
}

/** Consumes the longest prefix of `expected` from `text`. Returns its length and the remaining text. */
function matchExpectedPrefix(
  text: string,
  expected: readonly IoValue[],
  separated: boolean,
): { count: number; rest: string } {
  let [count, rest] = [0, text.trimStart()];
  for (const [i, ioValue] of expected.entries()) {
    // Compilers often print a character with no separator on either side.
    const allowsNoSeparator = !separated || typeof ioValue === 'string' || typeof expected[i + 1] === 'string';
    const matchesRest = (printedForm: string): boolean =>
      rest.startsWith(printedForm) && (allowsNoSeparator || !/\S/.test(rest[printedForm.length] ?? ''));
    const printedForm = getPrintedForms(ioValue).find(matchesRest);
    if (printedForm === undefined) break;
    [count, rest] = [i + 1, rest.slice(printedForm.length).trimStart()];
  }
  return { count, rest };
}

/**
 * Splits `text` into values. Without separators, only a prefix and a suffix that match `expected` can be split
 * reliably.
 */
function splitValues(text: string, expected: readonly IoValue[], separated: boolean): IoValue[] {
  const { count, rest: unmatched } = matchExpectedPrefix(text, expected, separated);
  let rest = unmatched.trimEnd();
  let suffixStart = expected.length;
  while (!separated && suffixStart > count + 1 && rest.endsWith(String(expected[suffixStart - 1]))) {
    rest = rest.slice(0, -String(expected[--suffixStart]).length);
  }
  const middle = rest.match(separated ? /\S+/g : /-?[^\s-]+/g) ?? [];
  return [...expected.slice(0, count), ...middle.map(parseIoValue), ...expected.slice(suffixStart)];
}

/** Removes lines that contain a word: they are compiler or simulator messages, not values. */
function removeMessageLines(text: string, separated: boolean): string {
  const extractLeadingValues = (line: string): string => (separated ? '' : /^[-\d]*/.exec(line)![0]);
  return text.replace(/.+/g, (line) => (WORD.test(line) ? extractLeadingValues(line) : line));
}

/**
 * Parses `run` into values and a termination status. `expected` only guides tokenization. Lines in
 * `baselineDiagnostics` are not treated as errors.
 */
export function parseRunOutput(
  run: ProgramResult,
  format: OutputFormat,
  expected: readonly IoValue[],
  baselineDiagnostics: ReadonlySet<string>,
): Observation {
  const separated = format.separated ?? true;
  const combinedOutput = `${run.stderr}\n${run.stdout}`;
  const text = extractProgramOutput(run.stdout, format);
  const hasCharacters = expected.some((ioValue) => typeof ioValue === 'string');
  const values = splitValues(hasCharacters ? text : removeMessageLines(text, separated), expected, separated);
  const diagnosticLine = findDiagnosticLines(combinedOutput).find((line) => !baselineDiagnostics.has(line));
  const createObservation = (termination: Observation['termination'], message: string): Observation => ({
    values,
    termination,
    diagnosticLine,
    message,
  });

  if (findFirstMatch(format.tooLarge, combinedOutput)) return createObservation('too-large', '');
  const error = findFirstMatch(format.error, combinedOutput);
  if (error) return createObservation('error', summarizeErrors(error[0]));
  if (run.exceededLimit) return createObservation('limit-exceeded', 'it did not terminate');
  // Ignore the exit code if the output is complete and correct, since it may be arbitrary, as with `void main` in C.
  const isComplete =
    !run.signal && diagnosticLine === undefined && isDeepStrictEqual(values, expected) && values.length > 0;
  if (run.code !== 0 && !isComplete)
    return createObservation(
      'error',
      summarizeErrors(diagnosticLine ?? run.stderr) ||
        summarizeErrors(
          text
            .split('\n')
            .filter((line) => WORD.test(line))
            .join('\n'),
        ) ||
        `it ${describeExit(run)}`,
    );
  return createObservation('normal', summarizeErrors(diagnosticLine ?? ''));
}
