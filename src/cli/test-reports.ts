import type { TestResult } from '../conformance/result.js';
import { renderLcov } from '../reports/lcov.js';
import { renderTestText } from '../reports/terminal/test.js';
import type { TestReportContext } from '../reports/view-model/test.js';
import type { ReportFlags } from './flags.js';
import { HTML_REPORT, JUNIT_REPORT, LCOV_REPORT } from './output-kinds.js';
import type { Output } from './output-path.js';
import { writeReports, type ReportSet } from './write-reports.js';

export interface TestReportFlags extends ReportFlags {
  readonly lcov?: string;
}

export function getTestReportOutputs({ html, junit, lcov }: TestReportFlags): Output[] {
  return [
    [html, HTML_REPORT],
    [junit, JUNIT_REPORT],
    [lcov, LCOV_REPORT],
  ];
}

function omitDetail(result: TestResult): TestResult {
  return { ...result, processes: result.processes.map((process) => ({ ...process, detail: undefined })) };
}

/** Prints `result`, writes `suiteFile` and the reports that `flags` select, and returns the exit code. */
export function writeTestReports(
  flags: TestReportFlags,
  result: TestResult,
  context: TestReportContext,
  suiteFile: ReportSet['files'][number],
): Promise<number> {
  return writeReports(flags, {
    result: omitDetail(result),
    text: () => renderTestText(result, context),
    files: [
      suiteFile,
      [flags.html, async () => (await import('../reports/html/test.js')).renderTestHtml(result, context)],
      [flags.junit, async () => (await import('../reports/junit.js')).renderTestJunit(result, context)],
      [flags.lcov, async () => renderLcov(result.coverage)],
    ],
  });
}
