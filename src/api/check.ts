import { buildCheckResult, checkProcess } from '../analysis/check-process.js';
import type { CheckResult, ProcessCheck } from '../analysis/result.js';
import { runTaskPerProcess, type ProcessTask } from '../concurrency/worker-pool.js';
import type { CheckOptions } from '../conformance/options.js';
import { selectProcesses } from '../scenarios/select-processes.js';
import { sortDiagnostics } from '../sofl/diagnostic-collector.js';
import type { Specification } from '../sofl/specification.js';
import { getLineNumber } from '../source/source-file.js';
import { createDiagnostic } from '../source/diagnostic.js';
import { validateSpecificationAndOptions } from './validate-options.js';

export const CHECK_TASK: ProcessTask<Pick<CheckOptions, 'strict' | 'history'>, ProcessCheck> = {
  name: 'check',
  minProcessesPerThread: 12,
  async run(specification, process, { strict, history }) {
    const runCheck = (): ProcessCheck => checkProcess(process, { strict });
    if (!history) return runCheck();
    const result = await history.reuseOrRun(specification, process, ({ findings }) => findings.length > 0, runCheck);
    return { ...result, file: process.span.file.name, line: getLineNumber(process.span) };
  },
};

/** Derives the scenarios of each selected process, and analyzes the specification itself for faults. */
export async function check(specification: Specification, options: CheckOptions = {}): Promise<CheckResult> {
  validateSpecificationAndOptions(specification, options);
  const selected = selectProcesses(specification, options);
  const settings = { strict: options.strict ?? false, history: options.history };
  const processes = await Array.fromAsync(runTaskPerProcess(CHECK_TASK, specification, selected, settings, options));
  const informalErrors = selected
    .filter(({ status }) => settings.strict && status === 'informal')
    .map(({ name, reason, span }) =>
      createDiagnostic(
        'error',
        'informal-process',
        `process ${name} cannot be tested: ${reason}`,
        span,
        'replace the prose with a formula',
      ),
    );
  const diagnostics = sortDiagnostics([...specification.diagnostics, ...informalErrors], specification.files);
  const result = buildCheckResult({ ...specification, diagnostics }, processes);
  return options.signal?.aborted ? { ...result, ok: false } : result;
}
