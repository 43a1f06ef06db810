import { isatty } from 'node:tty';
import { escapeControlCharacters, formatJson } from '../reports/escape-control-characters.js';
import type { Token } from '../snl/runtime/run.js';
import { isError, type Diagnostic } from '../source/diagnostic.js';
import { BufferedOutput, readInputTokens } from './blocking-io.js';
import { getExitCode } from './exit-code.js';

/** Runs a program on `input`. Passes each value to `write` if that is set, and otherwise returns it in `output`. */
type Interpreter = (
  input: Generator<string>,
  write: ((value: Token) => void) | undefined,
) => { readonly output: readonly Token[]; readonly diagnostics: readonly Diagnostic[] };

/** Imports the terminal reporter lazily, because loading it takes about 10% of a short run. */
async function printDiagnostics(diagnostics: readonly Diagnostic[]): Promise<void> {
  const { renderDiagnostics } = await import('../reports/terminal/diagnostic.js');
  (await import('./streams.js')).writeStderr(renderDiagnostics(diagnostics));
}

/** Connects `interpret` to standard input and output, and returns the exit code. */
export async function runOnStandardStreams(json: boolean | undefined, interpret: Interpreter): Promise<number> {
  const output = new BufferedOutput();
  const isInteractive = isatty(1);
  const writeValue = (value: Token): void => {
    output.write(isInteractive ? escapeControlCharacters(`${value}\n`) : `${value}\n`);
    if (isInteractive) output.flush();
  };
  const input = readInputTokens(() => output.flush());
  const execution = interpret(input, json ? undefined : writeValue);
  const result = { ok: !execution.diagnostics.some(isError), ...execution };
  if (json) output.write(formatJson(result));
  output.flush();
  if (!json && result.diagnostics.length > 0) await printDiagnostics(result.diagnostics);
  return getExitCode(result);
}
