import type { SourceFile } from '../source/source-file.js';
import { VibratoError } from '../source/vibrato-error.js';
import { checkProgram, type ProgramCheckResult } from './check/check-program.js';
import type { CheckedProgram } from './check/ir.js';
import { parseProgram } from './syntax/parse.js';

/** Parses and checks `file`. Invalid source text produces diagnostics, not an exception. */
export function loadProgram(file: SourceFile): ProgramCheckResult {
  const parsed = parseProgram(file);
  const checked = parsed.program && checkProgram(parsed.program);
  return { program: checked?.program, diagnostics: [...(checked?.diagnostics ?? []), ...parsed.diagnostics] };
}

/** Parses and checks `file`. Throws `VibratoError` with the diagnostics if it has errors. */
export function requireProgram(file: SourceFile): CheckedProgram {
  const { program, diagnostics } = loadProgram(file);
  if (!program) throw new VibratoError('invalid-program', `${file.name} is not a valid SNL program`, diagnostics);
  return program;
}
