import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadProgram } from '../../snl/load.js';
import { createRunner } from '../../snl/runtime/run.js';
import { createSourceFile } from '../../source/source-file.js';
import { createReferenceRun } from '../programs/test-program.js';
import type { CompilerResult } from '../result.js';
import { getProgramFile, type SuiteProgram } from './suite-layout.js';
import { writeSuite } from './write-suite.js';

const NAME_HASH_LENGTH = 10;

/** Adds the findings of `results` to the suite in `directory`. A finding that was saved earlier is left as it is. */
export function saveFindings(directory: string, ...results: readonly CompilerResult[]): void {
  const programs = results.flatMap(({ findings, features }) =>
    findings.map(({ kind, title, program: source, input }, index): SuiteProgram => {
      const { program } = loadProgram(createSourceFile('', source));
      const run = program && createReferenceRun(createRunner(program), input);
      const name = `${kind}-${hash('sha256', JSON.stringify([source, input])).slice(0, NAME_HASH_LENGTH)}`;
      return {
        file: getProgramFile(name, program !== undefined),
        feature: features.find((row) => row.status !== 'blocked' && row.findings.includes(index))?.id,
        description: title,
        source,
        runs: run ? [run] : [],
      };
    }),
  );
  writeSuite(
    directory,
    programs.filter(({ file }) => !existsSync(join(directory, file))),
  );
}
