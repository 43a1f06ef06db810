import type { Failure, ProcessResult, TestResult } from '../conformance/result.js';
import type { CompilerResult } from '../compiler-testing/result.js';
import type { Scoreboard } from '../compiler-testing/scoreboard/build-scoreboard.js';
import type { ProcessCheck } from '../analysis/result.js';
import { isError, type Diagnostic } from '../source/diagnostic.js';
import {
  describeCheckOutcome,
  summarizeCheckRun,
  FINDING_LABELS,
  formatProcessStatus,
  type CheckReport,
} from './view-model/check.js';
import {
  summarizeCompilerRun,
  formatFeatureNote,
  getCompilerFindingRows,
  type CompilerReportContext,
} from './view-model/compiler.js';
import {
  getCoverageRows,
  getFailureRows,
  formatFailureTitle,
  getNoteRows,
  describeCoverageShortfall,
  getSpcRow,
  summarizeTestRun,
  type TestReportContext,
} from './view-model/test.js';
import { formatRows, type RunSummary } from './view-model/format.js';
import { getIncompleteRows } from './view-model/incomplete.js';
import { summarizeScoreboard } from './view-model/scoreboard.js';
import { createElement, type Attributes, type Markup } from './markup.js';

interface JunitFailure {
  readonly type: string;
  readonly message: string;
  readonly text: string;
}

interface JunitCase {
  readonly name: string;
  readonly failures?: readonly JunitFailure[];
  /** The reason why the case has no verdict. Ignored if `failures` is not empty. */
  readonly skipped?: string | false;
  readonly output?: string;
}

interface JunitSuite {
  readonly name: string;
  readonly cases: readonly JunitCase[];
}

function hasFailed({ failures = [] }: JunitCase): boolean {
  return failures.length > 0;
}

function getCountAttributes(cases: readonly JunitCase[]): Record<string, number> {
  return { tests: cases.length, failures: cases.filter(hasFailed).length, errors: 0, time: 0 };
}

/** Renders an element at nesting level `depth`, with each of `children` on an indented line. */
function renderContainer(tag: string, attributes: Attributes, children: readonly Markup[], depth: number): Markup {
  const lineBreak = `\n${'  '.repeat(depth)}`;
  const lines = children.map((child) => [`${lineBreak}  `, child]);
  return createElement(tag, attributes, lines, lines.length > 0 && lineBreak);
}

function renderCase({ name, failures = [], skipped, output }: JunitCase, suiteName: string): Markup {
  const children: Markup[] = [];
  if (failures[0]) {
    // Many CI servers display only one `failure` element per case, so all failures are joined into one.
    const failureText = failures.map(({ message, text }) => `${message}\n${text}`).join('\n\n');
    children.push(createElement('failure', { type: failures[0].type, message: failures[0].message }, failureText));
  } else if (skipped) children.push(createElement('skipped', { message: skipped }));
  if (output) children.push(createElement('system-out', output));
  return renderContainer('testcase', { classname: suiteName, name, time: 0 }, children, 2);
}

function renderSuite({ name, cases }: JunitSuite): Markup {
  const skipped = cases.filter((testCase) => testCase.skipped && !hasFailed(testCase)).length;
  const children = cases.map((testCase) => renderCase(testCase, name));
  return renderContainer('testsuite', { name, ...getCountAttributes(cases), skipped }, children, 1);
}

/** Renders `inputSuites` as JUnit XML. Every `time` attribute is 0, so that the output is deterministic. */
export function renderJunit(
  commandName: string,
  { level, outcome, text }: RunSummary,
  inputSuites: readonly JunitSuite[],
): string {
  // CI servers read only the test cases, so a run that did not pass needs at least one failed case.
  const needsVerdictCase = level !== 'success' && !inputSuites.some(({ cases }) => cases.some(hasFailed));
  const verdict: JunitCase = { name: 'verdict', failures: [{ type: outcome.toLowerCase(), message: text, text }] };
  const suites = [...inputSuites, { name: commandName, cases: needsVerdictCase ? [verdict] : [] }].filter(
    ({ cases }) => cases.length > 0,
  );
  const attributes = { name: `vibrato ${commandName}`, ...getCountAttributes(suites.flatMap(({ cases }) => cases)) };
  const root = renderContainer('testsuites', attributes, suites.map(renderSuite), 0);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root.text}\n`;
}

function toJunitFailure({
  code,
  message,
  file,
  line,
  column,
  excerpt,
  example,
}: Diagnostic & { example?: string }): JunitFailure {
  const text = [`${file}:${line}:${column}`, excerpt.slice(0, 500), ...(example ? [`for ${example}`] : [])].join('\n');
  return { type: code, message, text };
}

function createProcessSuite(process: ProcessResult, context: TestReportContext): JunitSuite {
  const { name, scenarios, relations, failures, coverage } = process;
  const selectFailures = (predicate: (failure: Failure) => boolean): JunitFailure[] =>
    failures.filter(predicate).map((failure) => ({
      type: failure.kind,
      message: formatFailureTitle(process, failure),
      text: formatRows(getFailureRows(process, failure, context)),
    }));
  const getScenarioFailures = (id: string, failedCount: number): JunitFailure[] => {
    const ownFailures = selectFailures(({ scenario, relation }) => scenario === id && !relation);
    const message = `${failedCount} of the cases of ${id} failed, with a cause that another test case reports`;
    return ownFailures.length > 0 || failedCount === 0 || failures.length === 0
      ? ownFailures
      : [{ type: 'same-cause', message, text: message }];
  };
  const unassignedFailures = selectFailures(({ scenario, relation }) => !scenario && !relation);
  const coverageText = formatRows([...getCoverageRows(coverage), getSpcRow(coverage), ...getNoteRows(process)]);
  const shortfall = describeCoverageShortfall(process, context);
  const cases: JunitCase[] = [
    ...scenarios.map(({ id, test, defines, status, cases, failed }) => ({
      name: id,
      failures: getScenarioFailures(id, failed),
      skipped: cases === 0 && (status === 'infeasible' ? 'no input satisfies its test condition' : 'no case was found'),
      output: `when ${test}\nthen ${defines}\ncases: ${cases}`,
    })),
    ...relations.map(({ name, cases }) => ({
      name: `relation ${name}`,
      failures: selectFailures(({ relation }) => relation === name),
      skipped: cases === 0 && 'no case was found',
    })),
    ...(unassignedFailures.length > 0 ? [{ name: 'outside every scenario', failures: unassignedFailures }] : []),
    {
      name: 'coverage',
      failures: shortfall ? [{ type: 'coverage', message: shortfall, text: coverageText }] : [],
      output: coverageText,
    },
  ];
  return { name, cases };
}

export function renderTestJunit(result: TestResult, context: TestReportContext): string {
  const summary = summarizeTestRun(result, context);
  const isAllowed = context.allowIncomplete && result.status === 'incomplete' && !result.interrupted;
  return renderJunit('test', isAllowed ? { ...summary, level: 'success' } : summary, [
    ...result.processes.map((process) => createProcessSuite(process, context)),
    ...result.skipped.map(({ name, reason }) => ({ name, cases: [{ name, skipped: reason }] })),
    {
      name: 'not tested',
      cases: result.incomplete.map((reason) => ({
        name: reason.message,
        skipped: reason.remedy,
        output: formatRows(getIncompleteRows(reason)),
      })),
    },
  ]);
}

function createCheckSuite(process: ProcessCheck): JunitSuite {
  const { name, status, checks, findings } = process;
  if (status !== 'testable') return { name, cases: [{ name, skipped: formatProcessStatus(process) }] };
  const cases = checks.map((check): JunitCase => {
    const matchingFindings = findings.filter(({ kind }) => kind === check.kind);
    const { text } = describeCheckOutcome(check);
    return {
      name: `no ${FINDING_LABELS[check.kind]}`,
      failures: matchingFindings.filter(isError).map(toJunitFailure),
      skipped: check.verdict === 'unknown' && text,
      output: [text, ...matchingFindings.map(({ severity, message }) => `${severity}: ${message}`)].join('\n'),
    };
  });
  return { name, cases };
}

export function renderCheckJunit(result: CheckReport): string {
  const staticCheckCase = {
    name: 'syntax and types',
    failures: result.diagnostics.filter(isError).map(toJunitFailure),
  };
  return renderJunit('check', summarizeCheckRun(result), [
    { name: 'specification', cases: [staticCheckCase] },
    ...result.processes.map(createCheckSuite),
  ]);
}

export function renderCompilerJunit(result: CompilerResult, context: CompilerReportContext): string {
  const failures = result.findings.map((finding) => ({
    type: finding.kind,
    message: finding.title,
    text: `${finding.program}\n${formatRows(getCompilerFindingRows(finding, context))}`,
  }));
  const assignedIndices = new Set([...result.features, ...result.ecpmr].flatMap(({ findings }) => findings));
  const features = result.features.map((row) => ({
    name: `${row.group}: ${row.name}`,
    failures: row.status === 'blocked' ? [] : row.findings.map((index) => failures[index]!),
    skipped: (row.status === 'blocked' || row.status === 'untested') && row.status,
    output: formatFeatureNote(row),
  }));
  const programs = result.ecpmr.map(({ name, findings }) => ({
    name,
    failures: findings.map((index) => failures[index]!),
  }));
  const unassignedCases = failures.flatMap((failure, index) =>
    assignedIndices.has(index) ? [] : [{ name: failure.message, failures: [failure] }],
  );
  return renderJunit('compiler', summarizeCompilerRun(result), [
    { name: 'features', cases: features },
    { name: 'programs', cases: programs },
    { name: 'other findings', cases: unassignedCases },
  ]);
}

/** Renders one test case for each compiler. */
export function renderScoreboardJunit(scoreboard: Scoreboard): string {
  const cases = scoreboard.compilers.map(({ name, result, error }) => ({
    name,
    failures: error
      ? [{ type: error.code, message: error.message, text: '' }]
      : result?.findings.map(({ kind, title, program }) => ({ type: kind, message: title, text: program })),
    skipped: result?.incomplete[0]?.reason,
  }));
  return renderJunit('compiler', summarizeScoreboard(scoreboard), [{ name: 'compilers', cases }]);
}
