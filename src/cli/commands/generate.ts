import { isatty } from 'node:tty';
import { generateJsonSuite } from '../../api/generate-json-suite.js';
import { loadSpecification } from '../../api/load-specification.js';
import type { JobOptions } from '../../concurrency/job-options.js';
import { renderDiagnostics } from '../../reports/terminal/diagnostic.js';
import { renderIncompleteReasons } from '../../reports/terminal/incomplete.js';
import { applyStyle } from '../../reports/terminal/text.js';
import { summarizeIncompleteReasons } from '../../reports/view-model/incomplete.js';
import { getInformalReasons, getRunStatus, type IncompleteReason } from '../../scenarios/incomplete.js';
import { getRequestedProcesses, hasSelectedError } from '../../scenarios/select-processes.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { formatSuite } from '../../suites/format-suite.js';
import type { GenerateOptions, ToleranceOption } from '../../suites/options.js';
import { formatCommandLine } from '../command-line.js';
import { readExistingSuite } from '../existing-suite.js';
import { getExitCode } from '../exit-code.js';
import type { AllowIncompleteFlag, JsonFlag } from '../flags.js';
import { writeNote, runJob } from '../job.js';
import { writeOutput } from '../output-file.js';
import { JSON_SUITE, VITEST_SUITE } from '../output-kinds.js';
import { validateOutputPaths, resolveOutputPath } from '../output-path.js';
import { writeStdout, printResult, writeStderr } from '../streams.js';

interface GenerateFlags extends GenerateOptions, JobOptions, JsonFlag, AllowIncompleteFlag, ToleranceOption {
  readonly out?: string;
  readonly format: 'json' | 'vitest';
  readonly impl?: string;
  readonly update?: boolean;
  readonly binding?: string;
}

function validateFlags({ format, binding, impl = binding, json, out, tolerance, update }: GenerateFlags): void {
  const throwUsageError = (message: string): never => {
    throw new VibratoError('usage', message);
  };
  if (update && (out === undefined || format !== 'json'))
    throwUsageError('--update needs --out FILE with a JSON suite');
  if (format === 'json' && impl !== undefined)
    throwUsageError(
      `--${binding ? 'binding' : 'impl'} requires --format vitest; a JSON suite is independent of the implementation`,
    );
  if (format === 'json' && tolerance !== undefined)
    throwUsageError('--tolerance requires --format vitest; pass it to `test --suite` for a JSON suite');
  if (format === 'vitest' && impl === undefined)
    throwUsageError('--format vitest needs --impl FILE, the implementation to test');
  if (format === 'vitest' && json && out === undefined) throwUsageError('--format vitest with --json needs --out FILE');
}

/** Returns the command line for a suite to quote. Its launcher is fixed, so that the suite is the same on every machine. */
function formatRegenerateCommand(files: string[], flags: GenerateFlags): string {
  const { format, impl, out, cases, seed, strategy, extremes, tolerance, process } = flags;
  const { binding, sequences, steps } = flags;
  const shard = flags.shard && `${flags.shard.index}/${flags.shard.count}`;
  const suiteFlags = {
    format,
    impl,
    binding,
    out,
    sequences,
    steps,
    cases,
    seed,
    strategy,
    extremes,
    tolerance,
    process,
    shard,
  };
  return formatCommandLine(['generate', ...files], suiteFlags, [], ['npx', 'vibrato']);
}

export async function runCommand(files: string[], flags: GenerateFlags): Promise<number> {
  const { binding, impl = binding, json } = flags;
  const out = flags.out === '-' ? undefined : flags.out;
  validateFlags({ ...flags, out });
  validateOutputPaths([[out, flags.format === 'json' ? JSON_SUITE : VITEST_SUITE]], [...files, impl]);
  const specification = loadSpecification(files);
  const onNote = (message: string): void => writeNote([{ prefix: applyStyle('dim', 'note: '), body: message }]);
  const incomplete = getInformalReasons(getRequestedProcesses(specification, flags));
  const onIncomplete = (reason: IncompleteReason): void => void incomplete.push(reason);
  const writeSuite = async (job: JobOptions): Promise<void> => {
    const options = { ...flags, ...job, onNote, onIncomplete };
    const existing = flags.update ? await readExistingSuite(out!) : undefined;
    if (existing) {
      const { updateSuite } = await import('../../api/update-suite.js');
      return writeOutput(out!, formatSuite(updateSuite(specification, existing, options)));
    }
    const vitestOptions =
      impl === undefined
        ? undefined
        : {
            ...options,
            impl,
            command: formatRegenerateCommand(files, flags),
            path: resolveOutputPath(out ?? 'suite.test.js'),
          };
    let chunks: AsyncIterable<string>;
    if ((binding ?? flags.sequences ?? flags.steps) !== undefined) {
      const { generateSavedSequences, generateSequenceSuite } = await import('../../api/generate-sequence-suite.js');
      const { generateVitestSequenceSuite } = await import('../../reports/vitest/sequence-suite.js');
      chunks = vitestOptions
        ? generateVitestSequenceSuite(specification, generateSavedSequences(specification, options), vitestOptions)
        : generateSequenceSuite(specification, options);
    } else {
      chunks = vitestOptions
        ? (await import('../../reports/vitest/suite.js')).generateVitestSuite(specification, vitestOptions)
        : generateJsonSuite(specification, options);
    }
    if (out !== undefined) await writeOutput(out, chunks);
    else for await (const chunk of chunks) await writeStdout(chunk);
  };
  // No progress bar is shown if the suite is printed to a terminal, because the two would interleave.
  await runJob(writeSuite, out !== undefined || !isatty(1));
  writeStderr(renderDiagnostics(specification.diagnostics));
  const result = { ...getRunStatus(hasSelectedError(specification, flags), incomplete), incomplete, out };
  if (out !== undefined) await printResult(json, result, () => [`Wrote ${out}`]);
  if (incomplete.length > 0)
    writeStderr([...renderIncompleteReasons(incomplete), `Incomplete: ${summarizeIncompleteReasons(incomplete)}`]);
  return getExitCode(result, flags.allowIncomplete);
}
