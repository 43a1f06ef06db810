import { isDeepStrictEqual } from 'node:util';
import { describeSystemError } from '../../source/read-source.js';
import { VibratoError } from '../../source/vibrato-error.js';
import type { CompilerOptions } from '../options.js';
import type { CompileJob, CompileJobResult, CompilerProfile, JobExecution } from './compile-job.js';
import { createCommandSetup, readCompilerSetup, type CompilerSetup } from './config.js';
import { detectOutputFormat, SENTINEL_VALUES, SENTINEL_VARIABLE } from './detect-output-format.js';
import { findDiagnosticLines, splitNonEmptyLines } from './diagnostics.js';
import { createDirectorySnapshot } from './directory-snapshot.js';
import { CompilerDriver } from './driver.js';
import { ExecutionParser } from './execution-parser.js';

/** Default timeout for the calibration program, and the minimum default timeout for all other programs. */
const CALIBRATION_TIMEOUT_MS = 20_000;
const MIN_TIMEOUT_MS = 2_000;
/** The default timeout, as a multiple of the calibration program's elapsed time. */
const TIMEOUT_FACTOR = 20;
/** Minimum and factor for the short timeout, used for reduction candidates, many of which do not terminate. */
const MIN_SHORT_TIMEOUT_MS = 400;
const SHORT_TIMEOUT_FACTOR = 12;
const MAX_INTERFERENCE_JOBS = 16;
const MAX_REPORTED_LINES = 8;

function createSmokeJob(variable: string, [first, second, third]: readonly [number, number, number]): CompileJob {
  const body = [`write(${first})`, `write(${second})`, `read(${variable})`, `write(${variable})`].join(';\n  ');
  const text = `program demo\nvar integer ${variable};\nbegin\n  ${body}\nend.\n`;
  return { text, runs: [{ input: [third], expected: [first, second, third] }] };
}

function hasPassed({ runs }: CompileJob, { compileFailure, observations }: CompileJobResult): boolean {
  const isCorrect = ({ termination, values }: CompileJobResult['observations'][number], i: number): boolean =>
    termination === 'normal' && isDeepStrictEqual(values, runs[i]!.expected);
  return !compileFailure && observations.every(isCorrect);
}

function createSmokeTestError(
  job: CompileJob,
  { compilation, runs: [run] }: JobExecution,
  jobResult: CompileJobResult,
): VibratoError {
  const { input, expected } = job.runs[0]!;
  const [observation] = jobResult.observations;
  const outputLines = splitNonEmptyLines(`${(run ?? compilation)?.stdout}\n${(run ?? compilation)?.stderr}`);
  const problem = jobResult.compileFailure
    ? `it failed: ${jobResult.compileFailure.message}`
    : observation?.termination === 'normal'
      ? `on the input ${input.join(' ')} it must write ${expected.join(' ')}, which was not found in its output`
      : `its run failed: ${observation?.message}`;
  const lines = [
    `compiler smoke test failed. Given a trivial program, ${problem}`,
    ...(outputLines.length > 0
      ? ['Output:', ...outputLines.slice(0, MAX_REPORTED_LINES).map((line) => `  ${line.slice(0, 200)}`)]
      : []),
    `Program: ${job.text.replace(/\s+/g, ' ').trim()}`,
    'It ran in an empty temporary directory. A file for --config can name fixed paths, files to copy in and patterns for the',
    'output (see docs/compilers.md).',
  ];
  return new VibratoError('compiler-not-driven', lines.join('\n'));
}

interface Calibration {
  readonly setup: CompilerSetup;
  readonly profile: CompilerProfile;
  readonly notes: string[];
}

/** Detects the output format and timeouts from one trivial program, then validates them on a second. */
async function calibrateCompiler(initialSetup: CompilerSetup, signal: AbortSignal | undefined): Promise<Calibration> {
  const controlJob = createSmokeJob(SENTINEL_VARIABLE, SENTINEL_VALUES);
  const calibrationTimeoutMs = Math.max(initialSetup.timeout ?? CALIBRATION_TIMEOUT_MS, MIN_TIMEOUT_MS);
  const initialProfile: CompilerProfile = {
    baselineDiagnostics: new Set(),
    rejectsByDiagnosticOnly: false,
    hasArbitraryExitCode: false,
    timeoutMs: calibrationTimeoutMs,
    shortTimeoutMs: calibrationTimeoutMs,
    controlJob,
  };
  const start = performance.now();
  const first = await new CompilerDriver(initialSetup, initialProfile, signal).executeJob(
    controlJob,
    calibrationTimeoutMs,
  );
  const elapsedMs = performance.now() - start;
  const timeoutMs = initialSetup.timeout ?? Math.max(MIN_TIMEOUT_MS, TIMEOUT_FACTOR * elapsedMs);
  const shortTimeoutMs = Math.min(timeoutMs, Math.max(MIN_SHORT_TIMEOUT_MS, SHORT_TIMEOUT_FACTOR * elapsedMs));

  const [run] = first.runs;
  const { format, descriptions: formatDescriptions } = detectOutputFormat(run?.stdout ?? '', initialSetup.format);
  const outputs = [first.compilation, run].flatMap((item) => (item ? [item.stdout, item.stderr] : []));
  const hasArbitraryExitCode =
    !!run?.code && SENTINEL_VALUES.every((sentinel) => run.stdout.includes(String(sentinel)));
  const profile = {
    ...initialProfile,
    baselineDiagnostics: new Set(outputs.flatMap(findDiagnosticLines)),
    hasArbitraryExitCode,
    timeoutMs,
    shortTimeoutMs,
  };
  const setup = { ...initialSetup, format };

  const parser = new ExecutionParser(setup, profile);
  if (run?.exceededLimit || first.compilation?.exceededLimit)
    throw createSmokeTestError(controlJob, first, parser.parseExecution(controlJob, first));
  const validationJob = createSmokeJob('x', [5, 260, 31]);
  const second = await new CompilerDriver(setup, profile, signal).executeJob(validationJob, calibrationTimeoutMs);
  const jobResult = parser.parseExecution(validationJob, second);
  if (!hasPassed(validationJob, jobResult)) throw createSmokeTestError(validationJob, second, jobResult);
  return {
    setup,
    profile,
    notes: formatDescriptions.length > 0 ? [`The compiled program ${formatDescriptions.join(', and ')}.`] : [],
  };
}

/**
 * Calibrates a command. On failure, retries with a snapshot of the current directory in the working directory, for
 * scripts that use relative paths. The command may overwrite any file, so it never gets the originals.
 */
async function calibrateCommand(setup: CompilerSetup, signal: AbortSignal | undefined): Promise<Calibration> {
  try {
    return await calibrateCompiler(setup, signal);
  } catch (error) {
    if (!(error instanceof VibratoError)) throw error;
    let files: CompilerSetup['files'];
    try {
      files = [...createDirectorySnapshot('.', setup.files), ...setup.files];
    } catch (copyError) {
      error.message += `\nIf the command uses relative paths, make them absolute: the current directory cannot be copied (${describeSystemError(copyError)}).`;
      throw error;
    }
    const linked = await calibrateCompiler({ ...setup, files, jobs: 1 }, signal).catch(() => Promise.reject(error));
    linked.notes.push('The command needs files of the current directory, so programs were tested one at a time.');
    return linked;
  }
}

/** Returns true if concurrent jobs interfere, as they do when a compiler writes to a fixed absolute path. */
async function detectInterference(driver: CompilerDriver): Promise<boolean> {
  const jobs = Array.from({ length: Math.min(2 * driver.setup.jobs, MAX_INTERFERENCE_JOBS) }, (_, i) =>
    createSmokeJob('y', [i, 100 + i, 200 + i]),
  );
  const results = await Promise.all(jobs.map(async (job) => hasPassed(job, await driver.runJob(job))));
  return results.includes(false);
}

/**
 * Returns a calibrated driver that has passed a smoke test, so that a misconfiguration is reported as one error and not
 * as findings.
 */
export async function openDriver(options: CompilerOptions, notes: string[]): Promise<CompilerDriver> {
  const { compiler, signal } = options;
  const initialSetup = 'config' in compiler ? readCompilerSetup(compiler.config) : createCommandSetup(compiler.command);
  const setupWithTimeout = { ...initialSetup, timeout: options.timeout ?? initialSetup.timeout };
  const calibration = await ('config' in compiler ? calibrateCompiler : calibrateCommand)(setupWithTimeout, signal);
  let { setup, profile } = calibration;
  notes.push(...calibration.notes);

  if (setup.jobs > 1 && setup.run && (await detectInterference(new CompilerDriver(setup, profile, signal)))) {
    setup = { ...setup, jobs: 1 };
    notes.push('Concurrent compilations interfere, so programs were tested one at a time.');
  }
  if (setup.compile) {
    const invalidJob = { text: 'program demo\nbegin\n  write(1 + ; then\nend.\n', runs: [] };
    const { compileFailure, diagnosticLine } = await new CompilerDriver(setup, profile, signal).runJob(invalidJob);
    if (!compileFailure && diagnosticLine === undefined && !setup.run) {
      const message =
        "the compiler did not report a program with syntax errors as rejected; configure how it reports errors under 'rejected'";
      throw new VibratoError('rejection-not-seen', message);
    }
    profile = { ...profile, rejectsByDiagnosticOnly: !compileFailure && diagnosticLine !== undefined };
  }
  return new CompilerDriver(setup, profile, signal);
}
