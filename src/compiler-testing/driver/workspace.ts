import { cpSync, existsSync, mkdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeSystemError, readSource } from '../../source/read-source.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { MAX_OUTPUT_BYTES, runProgram, type ProgramResult } from '../../targets/supervision/subprocess.js';
import { createTemporaryDirectory } from '../../targets/supervision/temporary-directory.js';
import type { IoValue } from '../result.js';
import type { CommandStep, CompilerSetup, CompileStep } from './config.js';

const MAX_RUN_OUTPUT_BYTES = 2 ** 20;

export interface Compilation extends ProgramResult {
  readonly errorFile: string;
  readonly lacksOutput: boolean;
}

/** A temporary working directory for compiling and running one program. */
export class Workspace implements Disposable {
  private readonly directory = createTemporaryDirectory();

  constructor(
    private readonly setup: CompilerSetup,
    private readonly text: string,
    private readonly signal: AbortSignal | undefined,
    bytes?: Uint8Array,
  ) {
    const { source, output, files, compile, run, rejected } = setup;
    const generatedFiles = [source, output, rejected.file ?? output];
    try {
      const directories = [
        ...[compile, ...(compile?.laterSteps ?? []), run].map((step) => step?.cwd ?? '.'),
        ...generatedFiles.map(dirname),
      ];
      for (const directory of directories) mkdirSync(this.resolvePath(directory), { recursive: true });
      for (const { from, to, linked } of files) {
        if (linked) symlinkSync(from, this.resolvePath(to));
        else cpSync(from, this.resolvePath(to), { recursive: true, dereference: true });
      }
      // A copied directory may contain stale output of an earlier compilation.
      for (const file of generatedFiles) rmSync(this.resolvePath(file), { force: true });
      writeFileSync(this.resolvePath(source), bytes ?? text);
    } catch (error) {
      this.directory.remove();
      throw new VibratoError(
        'no-working-directory',
        `cannot populate a working directory: ${describeSystemError(error)}`,
      );
    }
  }

  /** Runs the compile steps until one fails. Returns the exit status of the last that ran, and the output of all. */
  async compileProgram(step: NonNullable<CompilerSetup['compile']>, timeoutMs: number): Promise<Compilation> {
    const [output, errorFilePath] = [this.resolvePath(this.setup.output), this.setup.rejected.file];
    let run = await this.runCompileStep(step, timeoutMs);
    for (const laterStep of step.laterSteps) {
      if (run.exceededLimit || run.signal || (run.code !== 0 && this.setup.rejected.exitCode)) break;
      const next = await this.runCompileStep(laterStep, timeoutMs);
      const stdout = laterStep.outputOnStdout ? run.stdout : `${run.stdout}\n${next.stdout}`;
      run = { ...next, stdout, stderr: `${run.stderr}\n${next.stderr}` };
    }
    return {
      ...this.removeWorkspacePath(run),
      errorFile:
        errorFilePath && existsSync(this.resolvePath(errorFilePath))
          ? readSource(this.resolvePath(errorFilePath), Infinity).text
          : '',
      lacksOutput: step.writesOutput && !statSync(output, { throwIfNoEntry: false })?.size,
    };
  }

  async runCompiledProgram(step: CommandStep, input: readonly IoValue[], timeoutMs: number): Promise<ProgramResult> {
    const maxOutputBytes = this.setup.compile ? MAX_RUN_OUTPUT_BYTES : 4 * MAX_RUN_OUTPUT_BYTES;
    return this.removeWorkspacePath(await this.runStep(step, input, timeoutMs, maxOutputBytes));
  }

  [Symbol.dispose](): void {
    this.directory.remove();
  }

  private async runCompileStep(step: CompileStep, timeoutMs: number): Promise<ProgramResult> {
    const run = await this.runStep(step, [], timeoutMs, MAX_OUTPUT_BYTES);
    try {
      if (step.outputOnStdout) writeFileSync(this.resolvePath(this.setup.output), run.stdout);
    } catch (error) {
      throw new VibratoError(
        'no-working-directory',
        `cannot save the compiler's output: ${describeSystemError(error)}`,
      );
    }
    return run;
  }

  private resolvePath(relativePath: string): string {
    return join(this.directory.path, relativePath);
  }

  /** Replaces the random directory path in `run`'s output with `.`, to keep results deterministic. */
  private removeWorkspacePath(run: ProgramResult): ProgramResult {
    const replacePath = (text: string): string => text.replaceAll(this.directory.path, '.');
    return { ...run, stdout: replacePath(run.stdout), stderr: replacePath(run.stderr) };
  }

  private runStep(
    step: CommandStep,
    input: readonly IoValue[],
    timeoutMs: number,
    maxOutputBytes: number,
  ): Promise<ProgramResult> {
    const values = new Map([
      ['{source}', this.resolvePath(this.setup.source)],
      ['{output}', this.resolvePath(this.setup.output)],
      ['{dir}', this.directory.path],
      ['{text}', this.text],
      ['{lines}', input.map((ioValue) => `${ioValue}\n`).join('')],
      ['{words}', input.join(' ')],
    ]);
    const expandPlaceholders = (template: string): string =>
      template.replace(/\{\w+\}/g, (name) => values.get(name) ?? name);
    return runProgram(step.command.map(expandPlaceholders), {
      cwd: this.resolvePath(step.cwd),
      input: expandPlaceholders(step.input),
      env: Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, expandPlaceholders(value)])),
      timeout: timeoutMs,
      maxOutputBytes,
      signal: this.signal,
    });
  }
}
