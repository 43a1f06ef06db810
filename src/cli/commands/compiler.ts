import { setFlagsFromString } from 'node:v8';
import { loadSpecification } from '../../api/load-specification.js';
import { testCompiler } from '../../api/test-compiler.js';
import { testCompilers } from '../../api/test-compilers.js';
import { findProgramFiles } from '../../compiler-testing/ecpmr/collect-programs.js';
import type { CompilerOptions } from '../../compiler-testing/options.js';
import type { CompilerResult } from '../../compiler-testing/result.js';
import { buildScoreboard } from '../../compiler-testing/scoreboard/build-scoreboard.js';
import { saveFindings } from '../../compiler-testing/suite/save-findings.js';
import { validateSuiteDirectory } from '../../compiler-testing/suite/write-suite.js';
import { renderScoreboardCsv } from '../../reports/scoreboard-csv.js';
import { renderCompilerText } from '../../reports/terminal/compiler.js';
import { renderScoreboardText } from '../../reports/terminal/scoreboard.js';
import type { CompilerReportContext } from '../../reports/view-model/compiler.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { formatCommandLine } from '../command-line.js';
import type { ReportFlags } from '../flags.js';
import { runJob, writeNote, type JobControl } from '../job.js';
import { createOutputKind, HTML_REPORT, JUNIT_REPORT } from '../output-kinds.js';
import { validateOutputPaths } from '../output-path.js';
import { isTerminal, STDERR, writeStderr } from '../streams.js';
import { writeReports, type ReportSet } from '../write-reports.js';

interface CompilerFlags extends Omit<CompilerOptions, 'compiler' | 'programs'>, ReportFlags {
  readonly config?: readonly string[];
  readonly spec?: string;
  readonly programs?: number;
  readonly save?: string;
  readonly csv?: string;
}

const SCOREBOARD_CSV = createOutputKind(
  'a scoreboard written by Vibrato',
  /^compiler,status,percent,working,features,findings,error\b/,
);
const PROGRESS_LINE_INTERVAL_MS = 10_000;

/** Returns `job` with a progress callback that writes lines if standard error is a log, which cannot show a bar. */
function addProgressLines(job: JobControl): JobControl {
  if (isTerminal(STDERR)) return job;
  let lastTime = performance.now();
  const onProgress = (done: number, total: number, label: string): void => {
    if (performance.now() - lastTime < PROGRESS_LINE_INTERVAL_MS) return;
    lastTime = performance.now();
    writeNote([`${Math.floor((100 * done) / total)}%  ${label}`]);
  };
  return { ...job, onProgress };
}

/** Tests the compilers, and returns their results with the report of one compiler or the scoreboard of several. */
async function runCompilers(
  paths: string[],
  flags: CompilerFlags,
  command: string[],
): Promise<{ results: CompilerResult[]; reports: ReportSet }> {
  const { config: configs = [], spec, programs, cases, ignore, oracles, timeout, seed = 1, html, junit, csv } = flags;
  const { suite, features, skipFeatures, timeLimit } = flags;
  const sharedOptions = { cases, ignore, oracles, timeout, suite, features, skipFeatures, timeLimit, seed };
  const specification = spec === undefined ? undefined : loadSpecification(spec);
  const options = { ...sharedOptions, specification, programs: paths, written: programs };
  const getContext = (config: string | undefined): CompilerReportContext => ({
    compiler: config ?? command.join(' '),
    repeatCommand: formatCommandLine(['compiler', ...paths], { config, spec, programs, ...sharedOptions }, command),
  });
  if (configs.length > 1) {
    const scoreboard = await runJob((job) => testCompilers(configs, { ...options, ...addProgressLines(job) }));
    const files: ReportSet['files'] = [
      [
        html,
        async () => (await import('../../reports/html/scoreboard.js')).renderScoreboardHtml(scoreboard, getContext),
      ],
      [junit, async () => (await import('../../reports/junit.js')).renderScoreboardJunit(scoreboard)],
      [csv, async () => renderScoreboardCsv(scoreboard)],
    ];
    const results = scoreboard.compilers.flatMap(({ result }) => result ?? []);
    return { results, reports: { result: scoreboard, text: () => renderScoreboardText(scoreboard), files } };
  }
  const [config] = configs;
  const compiler = config === undefined ? { command } : { config };
  const result = await runJob((job) => testCompiler({ ...options, compiler, ...addProgressLines(job) }));
  const context = getContext(config);
  const files: ReportSet['files'] = [
    [html, async () => (await import('../../reports/html/compiler.js')).renderCompilerHtml(result, context)],
    [junit, async () => (await import('../../reports/junit.js')).renderCompilerJunit(result, context)],
    [
      csv,
      async () => renderScoreboardCsv(buildScoreboard([{ name: context.compiler, result }], seed, result.interrupted)),
    ],
  ];
  return { results: [result], reports: { result, text: () => renderCompilerText(result, context), files } };
}

export async function runCommand(paths: string[], flags: CompilerFlags, command: string[]): Promise<number> {
  const { config: configs = [], spec, html, junit, csv, save } = flags;
  // Falls back to V8's linear-time engine. Otherwise a pattern in the configuration could backtrack indefinitely and
  // block the SIGINT handler.
  setFlagsFromString('--enable-experimental-regexp-engine-on-excessive-backtracks');
  if (configs.length > 0 === command.length > 0) {
    const advice = configs.length === 0 ? 'missing compiler: specify' : 'conflicting compilers: specify';
    throw new VibratoError('usage', `${advice} either --config FILE, or a command with {source} after --`);
  }
  validateOutputPaths(
    [
      [html, HTML_REPORT],
      [junit, JUNIT_REPORT],
      [csv, SCOREBOARD_CSV],
    ],
    [...findProgramFiles(paths), ...configs, spec, ...command],
  );
  if (save !== undefined) validateSuiteDirectory(save);
  const { results, reports } = await runCompilers(paths, flags, command);
  try {
    return await writeReports(flags, reports);
  } finally {
    if (save !== undefined && results.some(({ findings }) => findings.length > 0)) {
      saveFindings(save, ...results);
      if (!flags.json) writeStderr([`Saved the findings in ${save}`]);
    }
  }
}
