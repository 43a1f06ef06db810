import { describeExit, type ProgramResult } from '../../targets/supervision/subprocess.js';
import type { CompileFailure, CompileJob, CompileJobResult, CompilerProfile, JobExecution } from './compile-job.js';
import type { CompilerSetup } from './config.js';
import { findDiagnosticLines, summarizeErrors } from './diagnostics.js';
import { findFirstMatch, parseRunOutput, type Observation } from './output.js';
import type { Compilation } from './workspace.js';

/** Exit codes (128 + signal number) with which a shell reports that its child crashed. */
const CRASH_EXIT_CODES: readonly (number | null)[] = [132, 134, 135, 136, 139];

function hasCrashed({ signal, code }: ProgramResult): boolean {
  return signal !== null || CRASH_EXIT_CODES.includes(code);
}

/** Converts the exit statuses and output of a job's processes into a `CompileJobResult`. */
export class ExecutionParser {
  constructor(
    private readonly setup: CompilerSetup,
    private readonly profile: CompilerProfile,
  ) {}

  /** Parses the output of each run of `job`, and detects a compile failure. */
  parseExecution(job: CompileJob, { compilation, runs }: JobExecution): CompileJobResult {
    const { format } = this.setup;
    const observations = runs.map((run, i) =>
      parseRunOutput(run, format, job.runs[i]!.expected, this.profile.baselineDiagnostics),
    );
    if (compilation)
      return {
        compileFailure: this.findCompileFailure(compilation),
        diagnosticLine: this.findDiagnosticLine(compilation),
        observations,
      };

    // With a combined compile-and-run command, a compile failure appears as every run failing before any output.
    const failsBeforeOutput = ({ values, termination, diagnosticLine }: Observation): boolean =>
      values.length === 0 && (termination === 'error' || (termination === 'normal' && diagnosticLine !== undefined));
    if (observations.length === 0 || !observations.every(failsBeforeOutput)) return { observations };
    const kind = hasCrashed(runs[0]!) ? 'crash' : 'rejected';
    return { compileFailure: { kind, message: observations[0]!.message }, observations };
  }

  private getDiagnosticText({ stderr, stdout }: Compilation): string {
    return this.setup.compile?.outputOnStdout ? stderr : `${stderr}\n${stdout}`;
  }

  private findDiagnosticLine(compilation: Compilation): string | undefined {
    return findDiagnosticLines(this.getDiagnosticText(compilation)).find(
      (line) => !this.profile.baselineDiagnostics.has(line),
    );
  }

  /** Quotes the diagnostics, or else standard error, or else the end of standard output. */
  private summarizeMessages(compilation: Compilation): string {
    const summarizeText = (text: string): string => summarizeErrors(text, this.profile.baselineDiagnostics);
    const errorSummary = this.findDiagnosticLine(compilation) === undefined && summarizeText(compilation.stderr);
    return errorSummary || summarizeText(this.getDiagnosticText(compilation));
  }

  /** Returns why `compilation` produced no program, or undefined if it succeeded. */
  findCompileFailure(compilation: Compilation): CompileFailure | undefined {
    const { exitCode, pattern } = this.setup.rejected;
    const { exceededLimit, code, errorFile, stderr, stdout, lacksOutput } = compilation;
    if (exceededLimit) return { kind: 'timeout', message: 'the compiler did not terminate' };
    if (hasCrashed(compilation)) {
      const lines = [`the compiler ${describeExit(compilation)}`, this.summarizeMessages(compilation)];
      return { kind: 'crash', message: lines.filter(Boolean).join('\n') };
    }
    const diagnosticLine = this.findDiagnosticLine(compilation);
    const rejectionText = pattern
      ? findFirstMatch(pattern, `${errorFile}\n${stderr}\n${stdout}`)?.[0]
      : errorFile.trim() || undefined;
    const rejectionSignals = [
      rejectionText !== undefined,
      exitCode && code !== 0,
      lacksOutput,
      this.profile.rejectsByDiagnosticOnly && diagnosticLine,
    ];
    if (!rejectionSignals.some(Boolean)) return undefined;
    const fallbackMessage =
      code === 0 ? 'the compiler wrote no output file' : `the compiler ${describeExit(compilation)}`;
    const errorSummary = this.summarizeMessages(compilation);
    return {
      kind: 'rejected',
      message: summarizeErrors(errorFile) || errorSummary || summarizeErrors(rejectionText ?? '') || fallbackMessage,
    };
  }
}
