import { join, parse } from 'node:path';
import { renderSlicesText } from '../../reports/terminal/snl.js';
import type { PartitionOptions } from '../../snl/paths/equivalence-classes.js';
import { listSlices } from '../../snl/paths/paths-result.js';
import { isUneditedSlice } from '../../snl/paths/slice-checksum.js';
import { readSource } from '../../source/read-source.js';
import { EXIT_CODES } from '../exit-code.js';
import type { JsonFlag } from '../flags.js';
import { writeOutput } from '../output-file.js';
import type { OutputKind } from '../output-kinds.js';
import { validateOutputPaths } from '../output-path.js';
import { printResult } from '../streams.js';

const UNEDITED_SLICE: OutputKind = { description: 'an unedited slice', matchesText: isUneditedSlice };

export async function runCommand(
  file: string,
  flags: PartitionOptions & JsonFlag & { readonly out: string },
): Promise<number> {
  const getSlicePath = (id: string): string => join(flags.out, `${parse(file).name}.${id}.snl`);
  validateOutputPaths([[getSlicePath('C1'), UNEDITED_SLICE]], [file]);
  const result = listSlices(readSource(file), flags);
  const slices = result.slices.map((slice) => ({ ...slice, file: getSlicePath(slice.id) }));
  const files = slices.map((slice) => slice.file);
  validateOutputPaths(
    files.map((path) => [path, UNEDITED_SLICE]),
    [file],
  );
  for (const slice of slices) await writeOutput(slice.file, slice.text);
  await printResult(flags.json, { ...result, slices }, () => renderSlicesText(result, files));
  return EXIT_CODES.ok;
}
