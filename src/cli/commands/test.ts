import { loadSpecification } from '../../api/load-specification.js';
import type { TestSubject } from '../../api/select-live-implementation.js';
import { test } from '../../api/test.js';
import { buildFailureSuite } from '../../conformance/failure-suite.js';
import type { TestOptions } from '../../conformance/options.js';
import { formatJson } from '../../reports/escape-control-characters.js';
import type { TestReportContext } from '../../reports/view-model/test.js';
import { mergeSuites } from '../../suites/merge-suites.js';
import { VibratoError } from '../../source/vibrato-error.js';
import type { Protocol } from '../../targets/command/command-target.js';
import { formatCommandLine } from '../command-line.js';
import { readExistingSuite } from '../existing-suite.js';
import { runJob } from '../job.js';
import { JSON_SUITE } from '../output-kinds.js';
import { validateOutputPaths } from '../output-path.js';
import { writeStderr } from '../streams.js';
import { getTestReportOutputs, writeTestReports, type TestReportFlags } from '../test-reports.js';

interface TestFlags extends TestOptions, TestReportFlags {
  readonly impl?: string;
  readonly binding?: string;
  readonly protocol?: Protocol;
  readonly save?: string;
}

function getImplementation({ impl, binding, protocol }: TestFlags, command: string[]): TestSubject {
  if (binding !== undefined && (command.length > 0 || protocol))
    throw new VibratoError(
      'usage',
      'conflicting implementations: specify either --binding FILE, or a command after --',
    );
  if (binding !== undefined) return { binding };
  if ((impl === undefined) === command.length > 0) return impl === undefined ? { command, protocol } : { file: impl };
  const advice = impl === undefined ? 'missing implementation: specify' : 'conflicting implementations: specify';
  throw new VibratoError('usage', `${advice} either --impl FILE, or a command after --`);
}

export async function runCommand(files: string[], flags: TestFlags, command: string[]): Promise<number> {
  const { impl, protocol, suite, cases, strategy, extremes, timeout, tolerance, minCoverage, html, save } = flags;
  const { binding, sequences, steps } = flags;
  const implementation = getImplementation(flags, command);
  validateOutputPaths(
    [...getTestReportOutputs(flags), [save, JSON_SUITE]],
    [...files, impl, binding, suite, ...command],
  );
  // Read before the run too, so that a malformed suite is reported before any work is done.
  if (save !== undefined) await readExistingSuite(save);
  const specification = loadSpecification(files);
  const detail = html !== undefined;
  const result = await runJob((job) => test(specification, implementation, { ...flags, ...job, detail }));
  const repeatFlags = {
    impl,
    binding,
    protocol,
    suite,
    sequences,
    steps,
    cases,
    strategy,
    extremes,
    timeout,
    tolerance,
    seed: result.seed,
  };
  const context: TestReportContext = {
    minCoverage,
    allowIncomplete: flags.allowIncomplete,
    replayArguments: [files, implementation],
    getRepeatCommand: ({ name, module }) => {
      if (result.sequences)
        return formatCommandLine(
          ['test', ...files, ...[flags.process ?? []].flat().flatMap((each) => ['--process', each])],
          repeatFlags,
          command,
        );
      const { processes } = specification;
      const isAmbiguous = processes.filter((other) => other.name === name).length > 1;
      const process = isAmbiguous ? `${module}.${name}` : processes.length > 1 ? name : undefined;
      return formatCommandLine(['test', ...files], { ...repeatFlags, process }, command);
    },
  };
  const hasFailures = result.processes.some(({ failures }) => failures.length > 0);
  if (save !== undefined && !hasFailures) writeStderr([`No case failed, so ${save} was not written.`]);
  return writeTestReports(flags, result, context, [
    hasFailures ? save : undefined,
    async () => formatJson(mergeSuites(await readExistingSuite(save!), buildFailureSuite(result))),
  ]);
}
