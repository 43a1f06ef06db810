import { generateCode } from '../../specs/compiler/generate.js';
import { RuntimeError, simulateCode } from '../../specs/compiler/machine.js';
import { CompileError, InternalError, parseProgram } from '../../specs/compiler/parse.js';
import { createCommandSetup } from '../../src/compiler-testing/driver/config.js';
import { CompilerDriver } from '../../src/compiler-testing/driver/driver.js';

/** Ample for generated programs. Allocating the default memory would dominate the time of a run. */
const MACHINE_LIMITS = { maxSteps: 500_000, memoryWords: 2 ** 13 };

/** Compiles and runs `text` in process, returning what the example compiler's command would. */
export function compileAndRun(text: string, input: string, faults: readonly string[] = []) {
  const run = { code: 0, signal: null, exceededLimit: undefined as 'output' | undefined, stdout: '', stderr: '' };
  try {
    const code = generateCode(parseProgram(text, new Set(faults)), new Set(faults));
    if (!simulateCode(code, input, (value) => (run.stdout += `${value}\n`), MACHINE_LIMITS))
      run.exceededLimit = 'output';
  } catch (error) {
    if (error instanceof InternalError) return { ...run, code: null, signal: 'SIGKILL' };
    if (!(error instanceof CompileError || error instanceof RuntimeError)) throw error;
    Object.assign(run, { code: 1, stderr: `error: ${error.message}\n` });
  }
  return run;
}

/** Drives the example compiler without files or subprocesses. A `RegExp` in `faults` rejects the programs that match it. */
export class InProcessDriver extends CompilerDriver {
  /** The number of programs compiled, and of times that a command which compiles and runs would have started. */
  readonly counts = { compilations: 0, starts: 0 };
  readonly #faults;

  constructor(faults: readonly (string | RegExp)[], jobs: number) {
    super({ ...createCommandSetup(['snlc', '{source}']), jobs }, { baselineDiagnostics: new Set() });
    this.#faults = faults;
  }

  override async executeJob({ text, runs }) {
    const isRejected = this.#faults.some((fault) => fault instanceof RegExp && fault.test(text));
    const results = [];
    for (const { input } of runs) {
      results.push(compileAndRun(isRejected ? '' : text, input.join('\n'), this.#faults));
      if (results.at(-1).exceededLimit) break;
    }
    this.counts.compilations++;
    this.counts.starts += results.length;
    return { runs: results };
  }
}
