import { MAX_OUTPUT_VALUES } from '../../snl/limits.js';
import { assembleProgram } from '../../snl/tm/assemble.js';
import { simulateProgram } from '../../snl/tm/simulate.js';
import { readSource } from '../../source/read-source.js';
import { VibratoError } from '../../source/vibrato-error.js';
import type { JsonFlag } from '../flags.js';
import { runOnStandardStreams } from '../run-on-standard-streams.js';

const MAX_FILE_BYTES = 64 * 2 ** 20;

export function runCommand(
  file: string,
  { json, maxSteps }: JsonFlag & { readonly maxSteps?: number },
): Promise<number> {
  const instructions = assembleProgram(readSource(file, MAX_FILE_BYTES));
  return runOnStandardStreams(json, (input, write) => {
    const output: number[] = [];
    const collectValue = (value: number): void => {
      if (output.push(value) > MAX_OUTPUT_VALUES)
        throw new VibratoError('output-limit', `${file} writes more than ${MAX_OUTPUT_VALUES} values; omit --json`);
    };
    const fault = simulateProgram(instructions, input, write ?? collectValue, maxSteps);
    return { output, diagnostics: fault ? [fault] : [] };
  });
}
