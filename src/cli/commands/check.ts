import { check } from '../../api/check.js';
import { loadSpecification } from '../../api/load-specification.js';
import type { CheckOptions } from '../../conformance/options.js';
import { renderCheckText } from '../../reports/terminal/check.js';
import type { ReportFlags } from '../flags.js';
import { runJob } from '../job.js';
import { HTML_REPORT, JUNIT_REPORT } from '../output-kinds.js';
import { validateOutputPaths } from '../output-path.js';
import { writeReports } from '../write-reports.js';

export async function runCommand(files: string[], flags: CheckOptions & ReportFlags): Promise<number> {
  validateOutputPaths(
    [
      [flags.html, HTML_REPORT],
      [flags.junit, JUNIT_REPORT],
    ],
    files,
  );
  const specification = loadSpecification(files);
  const result = await runJob(async (job) => ({
    ...(await check(specification, { ...flags, ...job })),
    interrupted: job.signal.aborted,
  }));
  return writeReports(flags, {
    result,
    text: () => renderCheckText(result),
    files: [
      [flags.html, async () => (await import('../../reports/html/check.js')).renderCheckHtml(result, files)],
      [flags.junit, async () => (await import('../../reports/junit.js')).renderCheckJunit(result)],
    ],
  });
}
