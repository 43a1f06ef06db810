import { requireProgram } from '../../snl/load.js';
import { createRunner, getRunDiagnostics } from '../../snl/runtime/run.js';
import { readSource } from '../../source/read-source.js';
import type { JsonFlag } from '../flags.js';
import { runOnStandardStreams } from '../run-on-standard-streams.js';

export function runCommand(
  file: string,
  { json, maxSteps }: JsonFlag & { readonly maxSteps?: number },
): Promise<number> {
  const runner = createRunner(requireProgram(readSource(file)));
  return runOnStandardStreams(json, (input, write) => {
    const execution = runner(input, { maxSteps, write });
    return { output: execution.output, diagnostics: getRunDiagnostics(execution) };
  });
}
