import type { Block } from '../reports/terminal/text.js';
import { getExitCode, type CommandOutcome } from './exit-code.js';
import type { ReportFlags } from './flags.js';
import { writeOutput } from './output-file.js';
import { printResult, writeStderr } from './streams.js';

export interface ReportSet {
  readonly result: CommandOutcome;
  readonly text: () => readonly Block[];
  readonly files: readonly (readonly [path: string | undefined, content: () => Promise<string>])[];
}

/**
 * Prints `result` and writes each of `files`, then returns the exit code. If a write fails, the others are still
 * attempted and the first error is thrown.
 */
export async function writeReports(
  { json, allowIncomplete }: ReportFlags,
  { result, text, files }: ReportSet,
): Promise<number> {
  const errors: unknown[] = [];
  await printResult(json, result, text).catch((error) => errors.push(error));
  for (const [path, content] of files) {
    if (path === undefined) continue;
    try {
      await writeOutput(path, await content());
      if (!json) writeStderr([`Wrote ${path}`]);
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
  return getExitCode(result, allowIncomplete);
}
