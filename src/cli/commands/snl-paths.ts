import { renderPathsText } from '../../reports/terminal/snl.js';
import type { PartitionOptions } from '../../snl/paths/equivalence-classes.js';
import { listPaths } from '../../snl/paths/paths-result.js';
import { readSource } from '../../source/read-source.js';
import { EXIT_CODES } from '../exit-code.js';
import type { JsonFlag } from '../flags.js';
import { printResult } from '../streams.js';

export async function runCommand(file: string, flags: PartitionOptions & JsonFlag): Promise<number> {
  const result = listPaths(readSource(file), flags);
  await printResult(flags.json, result, () => renderPathsText(result));
  return EXIT_CODES.ok;
}
