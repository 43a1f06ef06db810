import { inferRelations } from '../../compiler-testing/ecpmr/relations/infer-relations.js';
import { readSource } from '../../source/read-source.js';
import { EXIT_CODES } from '../exit-code.js';
import type { JsonFlag } from '../flags.js';
import { printResult, writeStderr } from '../streams.js';

export async function runCommand(file: string, { json, seed }: JsonFlag & { readonly seed?: number }): Promise<number> {
  const result = inferRelations(readSource(file), { seed });
  await printResult(json, result, () => result.specification.trimEnd().split('\n'));
  if (!json) writeStderr(result.notes.map((note) => `note: ${note}`));
  return EXIT_CODES.ok;
}
