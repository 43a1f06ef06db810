import { loadSpecification } from '../../api/load-specification.js';
import { measureCoverage, type CoverageOptions } from '../../api/measure-coverage.js';
import type { TestReportContext } from '../../reports/view-model/test.js';
import { formatSuite } from '../../suites/format-suite.js';
import { formatCommandLine } from '../command-line.js';
import { runJob } from '../job.js';
import { JSON_SUITE } from '../output-kinds.js';
import { validateOutputPaths } from '../output-path.js';
import { getTestReportOutputs, writeTestReports, type TestReportFlags } from '../test-reports.js';

interface CoverageFlags extends CoverageOptions, TestReportFlags {
  readonly calls: readonly string[];
  readonly out?: string;
}

export async function runCommand(files: string[], flags: CoverageFlags): Promise<number> {
  const { calls, impl, out, timeout, tolerance, minCoverage, allowIncomplete } = flags;
  validateOutputPaths([...getTestReportOutputs(flags), [out, JSON_SUITE]], [...files, ...calls, impl]);
  const specification = loadSpecification(files);
  const options = { ...flags, closeGaps: out !== undefined, detail: flags.html !== undefined };
  const { missingCases, ...result } = await runJob((job) =>
    measureCoverage(specification, calls, { ...options, ...job }),
  );
  const args = ['coverage', ...files, ...calls.flatMap((path) => ['--calls', path])];
  const context: TestReportContext = {
    minCoverage,
    allowIncomplete,
    getRepeatCommand: () => formatCommandLine(args, { impl, timeout, tolerance }),
  };
  return writeTestReports(flags, result, context, [out, async () => formatSuite(missingCases!)]);
}
