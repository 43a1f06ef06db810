import { loadSpecification } from '../../api/load-specification.js';
import { mutate } from '../../api/mutate.js';
import type { MutateOptions } from '../../mutation/result.js';
import { formatJson } from '../../reports/escape-control-characters.js';
import { toMutationTestingReport } from '../../reports/mutation-testing-report.js';
import { renderMutationText } from '../../reports/terminal/mutation.js';
import type { TestReportContext } from '../../reports/view-model/test.js';
import { formatCommandLine } from '../command-line.js';
import type { ReportFlags } from '../flags.js';
import { runJob } from '../job.js';
import { createOutputKind, HTML_REPORT, JUNIT_REPORT } from '../output-kinds.js';
import { validateOutputPaths } from '../output-path.js';
import { writeReports } from '../write-reports.js';

interface MutateFlags extends MutateOptions, ReportFlags {
  readonly impl: string;
  readonly report?: string;
}

const MUTATION_REPORT = createOutputKind('a mutation testing report', /"schemaVersion"\s*:/);

export async function runCommand(files: string[], flags: MutateFlags): Promise<number> {
  const { impl, suite, cases, strategy, extremes, timeout, tolerance, seed, html, junit, report } = flags;
  validateOutputPaths(
    [
      [html, HTML_REPORT],
      [junit, JUNIT_REPORT],
      [report, MUTATION_REPORT],
    ],
    [...files, impl, suite],
  );
  const specification = loadSpecification(files);
  const result = await runJob((job) => mutate(specification, { file: impl }, { ...flags, ...job }));
  const context: TestReportContext = {
    getRepeatCommand: ({ name }) =>
      formatCommandLine(
        ['test', ...files],
        { impl, suite, cases, strategy, extremes, timeout, tolerance, seed, process: name },
        [],
      ),
  };
  return writeReports(flags, {
    result,
    text: () => renderMutationText(result, context),
    files: [
      [report, async () => formatJson(toMutationTestingReport(result))],
      [html, async () => (await import('../../reports/html/mutation.js')).renderMutationHtml(result, context)],
      [junit, async () => (await import('../../reports/mutation-junit.js')).renderMutationJunit(result)],
    ],
  });
}
