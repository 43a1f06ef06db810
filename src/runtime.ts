// The entry point `vibrato/runtime`, which exported Vitest suites import. It loads the solver only to
// attribute a failure.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { printValue } from './logic/terms/print.js';
import type { Variable } from './logic/terms/term.js';
import { fromNative, toNative } from './logic/values/native.js';
import type { Value } from './logic/values/value.js';
import { judgeCall, type CallVerdict, type CompletedCall } from './oracle/judge-call.js';
import { escapeControlCharacters } from './reports/escape-control-characters.js';
import { createRows, formatRows, formatTermValues, type ReportRow } from './reports/view-model/format.js';
import { deriveScenarios } from './scenarios/derive.js';
import type { ScenarioForm } from './scenarios/scenario.js';
import { selectSingleProcess } from './scenarios/select-processes.js';
import { getInputVariables, getResultVariables, type Process, type Specification } from './sofl/specification.js';
import { readSource } from './source/read-source.js';
import type { ToleranceOption } from './suites/options.js';
import { createCallAdapter, findExport, type CallAdapter } from './targets/function/call-adapter.js';
import { isStackOverflow } from './targets/limit-usage.js';

export { loadSpecification } from './api/load-specification.js';

/** Native JavaScript values, keyed by their variable names in the specification. */
export type Values = Readonly<Record<string, unknown>>;

export interface Judged {
  /** `pass` if the results satisfy the defining condition. */
  readonly verdict: string;
  /** The inputs, the results and the violation, as a prefix for the message of a failed assertion. */
  readonly details: string;
  readonly results?: Values;
}

/** The environment variable that is to an exported suite what `--allow-incomplete` is to `test`. */
const ALLOW_INCOMPLETE_VARIABLE = 'VIBRATO_ALLOW_INCOMPLETE';
const ALLOW_INCOMPLETE_HINT = `set ${ALLOW_INCOMPLETE_VARIABLE}=1 to skip what cannot be tested`;

function isIncompleteAllowed(): boolean {
  return process.env[ALLOW_INCOMPLETE_VARIABLE] === '1';
}

/** Calls the implementation and judges its results. Calls `skip` if the verdict is `inconclusive` and that is allowed. */
export type Run = (inputValues: Values, skip: (reason: string) => void) => Promise<Judged>;

async function createCall(implementation: object, process: Process): Promise<CallAdapter> {
  if (!(implementation instanceof URL))
    return createCallAdapter(findExport(implementation, process.name, 'the module'), process);
  const { createSnlTarget } = await import('./targets/snl/snl-target.js');
  const target = createSnlTarget(readSource(fileURLToPath(implementation)), process);
  return async (inputValues) => (await target.runCases([inputValues]))[0]!.outcome;
}

function formatBindings(variables: readonly Variable[], values: readonly Value[]): string {
  return variables.map(({ name }, i) => `${name} = ${printValue(values[i]!)}`).join(', ');
}

function getVerdictRows(verdict: CallVerdict): ReportRow[] {
  if (verdict.kind === 'fail') {
    const { violated, values, message } = verdict.fault;
    if (violated === null) return createRows('cause', message);
    return [...createRows('violated', violated), ...createRows('where', formatTermValues(values))];
  }
  if (verdict.kind === 'unspecified')
    return createRows('cause', 'this case meets no test condition; generate the suite again');
  return verdict.kind === 'pass'
    ? []
    : [
        ...createRows('cause', verdict.reason),
        ...createRows('remedy', `bound the inputs in the precondition, or ${ALLOW_INCOMPLETE_HINT}`),
      ];
}

/** Judges `call` as `test` does. The solver decides whether a failure with no known allowed result is a `spec-fault`. */
async function judgeOutcome(
  form: ScenarioForm,
  call: CompletedCall,
  tolerance: number | undefined,
): Promise<CallVerdict> {
  const verdict = judgeCall(form, call, undefined, tolerance);
  if (verdict.kind !== 'fail' || verdict.expectedResults) return verdict;
  const { ExpectedResultFinder } = await import('./oracle/expected-result-finder.js');
  return judgeCall(form, call, new ExpectedResultFinder(form), tolerance);
}

/**
 * Throws if one of `fileUrls` differs from the file of `specification` with the same index. The message has `command`,
 * which generates the suite again. A missing file also throws, or calls `skip` if that is allowed.
 */
export function assertUpToDate(
  { files }: Specification,
  fileUrls: readonly URL[],
  command: string,
  skip: (reason: string) => void,
): void {
  const paths = fileUrls.map((url) => fileURLToPath(url));
  const changedPath = paths.find((path, i) => existsSync(path) && readSource(path).text !== files[i]!.text);
  if (changedPath) throw new Error(`${changedPath} has changed since this suite was generated. Run: ${command}`);
  const missingPath = paths.find((path) => !existsSync(path));
  if (!missingPath) return;
  const reason = `${missingPath} does not exist, so it was not compared with the suite's copy`;
  if (!isIncompleteAllowed())
    throw new Error(`${reason}. Restore it, generate the suite again, or ${ALLOW_INCOMPLETE_HINT}`);
  skip(reason);
}

/** Binds the process `name` to `implementation`: the exports of a module, or the file URL of an SNL program. */
export function bind(
  specification: Specification,
  name: string,
  implementation: object,
  { tolerance }: ToleranceOption = {},
): Run {
  const process = selectSingleProcess(specification, name);
  const form = deriveScenarios(process);
  const [inputs, outputs] = [getInputVariables(process), getResultVariables(process)];
  let call: Promise<CallAdapter> | undefined;

  return async (values, skip) => {
    const inputValues = inputs.map(({ name, type }) => fromNative(values[name], type));
    const outcome = await (await (call ??= createCall(implementation, process)))(inputValues);
    const formatDetails = (rows: ReportRow[]): string =>
      escapeControlCharacters(
        `${formatRows([...rows, ...createRows('input', formatBindings(inputs, inputValues))])}\nverdict`,
      );
    if (outcome.kind === 'skipped')
      return { verdict: outcome.kind, details: formatDetails(createRows('cause', outcome.message)) };
    let verdict = await judgeOutcome(form, { inputValues, outcome }, tolerance);
    if (verdict.kind === 'fail' && isStackOverflow(outcome) && !(implementation instanceof URL)) {
      const { judgeStackOverflow } = await import('./conformance/judge-stack-overflow.js');
      const failingCase = { values: inputValues, executions: [{ outcome }], fault: verdict.fault };
      verdict = await judgeStackOverflow(form, findExport(implementation, process.name, 'the module'), failingCase);
    }
    if (verdict.kind === 'inconclusive' && isIncompleteAllowed()) skip(verdict.reason);
    const kind = verdict.kind === 'fail' ? verdict.fault.kind : verdict.kind;
    if (outcome.kind !== 'returned') return { verdict: kind, details: formatDetails(getVerdictRows(verdict)) };
    return {
      verdict: kind,
      details: formatDetails([
        ...getVerdictRows(verdict),
        ...createRows('returned', formatBindings(outputs, outcome.results)),
      ]),
      results: Object.fromEntries(outputs.map(({ name, type }, i) => [name, toNative(outcome.results[i]!, type)])),
    };
  };
}

export { replaySequence } from './api/replay-sequence.js';

/** Returns the binding that a module exports by default, or else its class `className` or its default class. */
export function findSystem(moduleExports: object, className: string): Function {
  const defaultExport = Reflect.get(moduleExports, 'default');
  return defaultExport?.create ? defaultExport : (Reflect.get(moduleExports, className) ?? defaultExport);
}
