import { existsSync, lstatSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { VibratoError } from '../../source/vibrato-error.js';
import { formatCommandLine } from '../command-line.js';
import { EXIT_CODES } from '../exit-code.js';
import type { JsonFlag } from '../flags.js';
import { writeOutput } from '../output-file.js';
import { NEW_FILE } from '../output-kinds.js';
import { validateOutputPaths } from '../output-path.js';
import { IMPLEMENTATION_TEMPLATES, SPECIFICATION_TEMPLATE } from '../init-templates.js';
import { STATEFUL_TEMPLATES } from '../stateful-templates.js';
import { printResult } from '../streams.js';

interface InitFlags extends JsonFlag {
  readonly language: keyof typeof IMPLEMENTATION_TEMPLATES;
  readonly stateful?: boolean;
}

export async function runCommand(directory: string = '.', { language, stateful, json }: InitFlags): Promise<number> {
  const templates = stateful
    ? STATEFUL_TEMPLATES[language]
    : [SPECIFICATION_TEMPLATE, IMPLEMENTATION_TEMPLATES[language]];
  if (!templates)
    throw new VibratoError('usage', '--stateful needs --language js or ts, since an SNL program keeps no state');
  const files = templates.map(({ name }) => join(directory, name));
  const existingFile = files.find(
    (file) =>
      existsSync(dirname(file)) && statSync(dirname(file)).isDirectory() && lstatSync(file, { throwIfNoEntry: false }),
  );
  if (existingFile) {
    throw new VibratoError(
      'file-exists',
      `${existingFile} exists, so nothing was written; name another directory: vibrato init DIR`,
    );
  }
  validateOutputPaths(
    files.map((file) => [file, NEW_FILE]),
    [],
  );
  for (const [i, file] of files.entries()) await writeOutput(file, templates[i]!.text);
  const [specification, impl] = files as [string, string];
  await printResult(json, { ok: true, files }, () => [
    `Wrote ${specification} and ${impl}. Next:`,
    `  ${formatCommandLine(['check', specification], {})}`,
    `  ${formatCommandLine(['test', specification], { impl })}`,
  ]);
  return EXIT_CODES.ok;
}
