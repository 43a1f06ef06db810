import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { JobOptions } from '../../concurrency/job-options.js';
import { printTerm } from '../../logic/terms/print.js';
import type { Variable } from '../../logic/terms/term.js';
import { createSubtermTest } from '../../logic/terms/traverse.js';
import { getNestedTypes, type Type } from '../../logic/terms/type.js';
import { fromNative, toNative } from '../../logic/values/native.js';
import { areValuesEqual, type Value } from '../../logic/values/value.js';
import { createUniquenessCheck } from '../../oracle/expected-results.js';
import { mayHaveSeveralReadings } from '../../oracle/union-readings.js';
import { createIncompleteReason } from '../../scenarios/incomplete.js';
import type { ScenarioForm } from '../../scenarios/scenario.js';
import { selectSingleProcess } from '../../scenarios/select-processes.js';
import type { Process, Specification } from '../../sofl/specification.js';
import { readSource } from '../../source/read-source.js';
import { VibratoError } from '../../source/vibrato-error.js';
import {
  DEFAULT_CASES,
  type GenerateOptions,
  type SuiteListeners,
  type ToleranceOption,
} from '../../suites/options.js';
import { planSuite, type PlannedProcess } from '../../suites/suite-plan.js';
import { isModulePath } from '../../targets/module/extensions.js';
import { openTarget } from '../../targets/open-target.js';
import { findJavaScriptRepresentationError } from '../../targets/representability.js';
import type { Target } from '../../targets/target.js';
import { formatCount, formatNumber, truncateText } from '../view-model/format.js';
import { renderFileUrl, renderImports } from './imports.js';
import { toLiteral, toStringLiteral, toTemplateLiteral } from './literal.js';

/** Maximum number of cases per process. Vitest keeps every test in memory, and the suite should remain readable. */
const MAX_CASES = 100_000;
const MAX_TITLE_CHARACTERS = 160;
const MAX_ROW_CHARACTERS = 110;
const CASES_PER_EVENT_LOOP_TURN = 1000;

export interface VitestOptions extends GenerateOptions, JobOptions, SuiteListeners, ToleranceOption {
  readonly impl: string;
  /** The absolute output path of the suite. Import specifiers are relative to it. */
  readonly path: string;
  /** The command line that generates the suite again. */
  readonly command?: string;
}

interface CaseRow {
  readonly scenario: string;
  readonly text: string;
  readonly hasExpected: boolean;
}

function containsReal(type: Type): boolean {
  return [type, ...getNestedTypes(type)].some(({ kind }) => kind === 'real');
}

/**
 * Returns true if the results or the postcondition involve reals. Floating-point rounding then permits results other
 * than the exact one.
 */
function involvesReals({ results, process }: ScenarioForm): boolean {
  return (
    results.some(({ type }) => containsReal(type)) || createSubtermTest(({ type }) => containsReal(type))(process.post)
  );
}

function toBindingsLiteral(variables: readonly Variable[], values: readonly Value[]): string {
  return toLiteral(Object.fromEntries(variables.map(({ name, type }, i) => [name, toNative(values[i]!, type)])));
}

/**
 * Returns true if `values` survive conversion to JavaScript and back. In a union they may not: a character is decoded
 * as a string.
 */
function canRoundTrip(variables: readonly Variable[], values: readonly Value[]): boolean {
  return variables.every(({ type }, i) => areValuesEqual(values[i]!, fromNative(toNative(values[i]!, type), type)));
}

function formatRow(fields: readonly string[]): string {
  const line = `{ ${fields.join(', ')} }`;
  return line.length <= MAX_ROW_CHARACTERS
    ? line
    : `{\n${fields.map((field) => `        ${field},\n`).join('')}      }`;
}

async function generateRows(
  plan: PlannedProcess,
  findRepresentationError: Target['findRepresentationError'],
  options: VitestOptions,
): Promise<CaseRow[]> {
  const { form } = plan;
  const { cases = DEFAULT_CASES.generate, onNote, onProgress, signal } = options;
  const hasUniqueResult =
    involvesReals(form) || mayHaveSeveralReadings(form.results) ? undefined : createUniquenessCheck(form);
  const rows: CaseRow[] = [];
  const skipReasons: string[] = [];
  const lastSkipReasons = new Map<string, string>();
  let done = 0;
  for (const { scenario, inputValues, expected, hasNoResult } of plan.generateCases(onNote)) {
    if (done++ % CASES_PER_EVENT_LOOP_TURN === 0) await nextTurn();
    signal?.throwIfAborted();
    onProgress?.(done, cases, form.process.name);
    // A case outside every scenario has no assertion.
    if (!scenario) continue;
    const representationError = canRoundTrip(form.inputVariables, inputValues)
      ? findRepresentationError(inputValues, expected)
      : 'a value is ambiguous in its JavaScript form';
    if (hasNoResult || representationError) {
      skipReasons.push(representationError ?? 'the specification allows no result');
      lastSkipReasons.set(scenario.id, skipReasons.at(-1)!);
      continue;
    }
    const hasExpected = expected !== undefined && (hasUniqueResult?.(inputValues) ?? false);
    const fields = [`given: ${toBindingsLiteral(form.inputVariables, inputValues)}`];
    if (hasExpected) fields.push(`expected: ${toBindingsLiteral(form.results, expected)}`);
    rows.push({ scenario: scenario.id, hasExpected, text: formatRow(fields) });
  }
  if (skipReasons.length > 0)
    onNote(
      `${form.process.name}: omitted ${formatCount(skipReasons.length, 'case')}, the first because ${skipReasons[0]}`,
    );
  for (const { scenario } of rows) lastSkipReasons.delete(scenario);
  const omittedReasons = [...lastSkipReasons].map(([id, reason]) =>
    createIncompleteReason(
      'untested-scenario',
      form.process,
      `every case of ${id} of ${form.process.name} is omitted (${reason})`,
      "run 'vibrato check', and bound the inputs to values that the implementation can represent",
    ),
  );
  for (const reason of [...plan.getIncompleteReasons(), ...omittedReasons]) options.onIncomplete?.(reason);
  return rows;
}

function renderTestBody(rows: readonly CaseRow[]): [parameter: string, ...lines: string[]] {
  const renderVerdictAssertion = (extraBindings: string): string[] => [
    `const { verdict, details${extraBindings} } = await run(given, skip);`,
    "expect(verdict, details).toBe('pass');",
  ];
  if (!rows.some(({ hasExpected }) => hasExpected)) return ['given', ...renderVerdictAssertion('')];
  const guard = rows.every(({ hasExpected }) => hasExpected) ? '' : 'if (expected) ';
  return ['given, expected', ...renderVerdictAssertion(', results'), `${guard}expect(results).toEqual(expected);`];
}

function renderProcessSuite(
  { process, scenarios }: ScenarioForm,
  rows: readonly CaseRow[],
  { tolerance }: ToleranceOption,
): string {
  const byScenario = Map.groupBy(rows, ({ scenario }) => scenario);
  const groups = scenarios.flatMap(({ id, guard, defining }) => {
    const scenarioRows = byScenario.get(id);
    if (!scenarioRows) return [];
    const [parameter, ...lines] = renderTestBody(scenarioRows);
    const [when, then] = [guard, defining].map((term) => truncateText(printTerm(term), MAX_TITLE_CHARACTERS));
    return `
  describe(${toStringLiteral(`${id}: when ${when} then ${then}`)}, () => {
    test.for([
${scenarioRows.map(({ text }) => `      ${text},\n`).join('')}    ])('case %# $given', async ({ ${parameter} }, { skip }) => {
${lines.map((line) => `      ${line}\n`).join('')}    });
  });
`;
  });
  return `
describe(${toStringLiteral(process.name)}, () => {
  const run = bind(specification, ${toStringLiteral(`${process.module}.${process.name}`)}, implementation${tolerance ? `, { tolerance: ${tolerance} }` : ''});
${groups.join('')}});
`;
}

/** Renders the test that `files` are unchanged. It is empty if one of them is not a regular file, such as a pipe. */
export function renderUpToDateTest(
  { files }: Specification,
  { path, command = 'vibrato generate' }: VitestOptions,
): string {
  if (!files.every(({ name }) => statSync(name, { throwIfNoEntry: false })?.isFile())) return '';
  return `
test('the suite is up to date with its specification', ({ skip }) => {
  const files = [${files.map(({ name }) => renderFileUrl(path, name)).join(', ')}];
  const command = ${toStringLiteral(command)};
  assertUpToDate(specification, files, command, skip);
});
`;
}

export function renderSpecification({ files }: Specification): string {
  const sources = files.map(
    ({ name, text }) =>
      `  {\n    name: ${toStringLiteral(basename(name))},\n    text: ${toTemplateLiteral(text)},\n  },\n`,
  );
  return `const specification = loadSpecification([\n${sources.join('')}]);\n`;
}

function renderHeader(specification: Specification, seed: number, { impl, path }: VitestOptions): string {
  return `// Written by \`vibrato generate\` with seed ${seed}. Generate it again when the specification changes.
// \`run\` calls the implementation, and its verdict is 'pass' if the result meets the defining condition.
// A case has an \`expected\` value only where the specification allows no other. \`~name\` is a store before the call.
${renderImports(path, impl, isModulePath(impl))}

${renderSpecification(specification)}`;
}

/**
 * Returns the representability check for `impl`. A module is not loaded, so its suite can be generated before its
 * functions exist.
 */
async function createRepresentationCheck(impl: string, process: Process): Promise<Target['findRepresentationError']> {
  if (isModulePath(impl)) return findJavaScriptRepresentationError;
  const target = await openTarget({ file: impl }, process);
  return (inputValues, results) => target.findRepresentationError(inputValues, results);
}

/** Yields the text of a Vitest suite for `specification`, in chunks. */
export async function* generateVitestSuite(
  specification: Specification,
  options: VitestOptions,
): AsyncGenerator<string> {
  const { impl, cases = 0, onNote } = options;
  if (cases > MAX_CASES) {
    throw new VibratoError(
      'too-many-cases',
      `a Vitest suite is limited to ${formatNumber(MAX_CASES)} cases  per process; use --format json for more`,
    );
  }
  readSource(impl);
  const { seed, skipped, processes } = planSuite(specification, options);
  if (!isModulePath(impl) && processes.length > 1) selectSingleProcess(specification, undefined);
  for (const { name, reason } of skipped) onNote(`${name} is skipped: ${reason}`);
  let pending = renderHeader(specification, seed, options) + renderUpToDateTest(specification, options);
  for (const plan of processes) {
    const rows = await generateRows(plan, await createRepresentationCheck(impl, plan.form.process), options);
    if (rows.length === 0) continue;
    yield pending + renderProcessSuite(plan.form, rows, options);
    pending = '';
  }
  if (pending) throw new VibratoError('nothing-to-test', 'no scenario has a case, so there is no suite to write');
}
