import { join } from 'node:path';
import { loadSpecification } from '../../src/api/load-specification.js';
import { mutate } from '../../src/api/mutate.js';
import type { MutateOptions, MutationResult } from '../../src/mutation/result.js';
import { createTestDirectory } from '../cli/support.js';

/** Runs `mutate` on the first of `files`, with a module that contains `processes`. */
export function mutateFiles(processes: string, files: Record<string, string>, options: MutateOptions = {}) {
  const directory = createTestDirectory(files);
  const specification = loadSpecification({ name: 'spec.sofl', text: `module SYSTEM_M;\n${processes}\nend_module;` });
  const suite = options.suite && join(directory, options.suite);
  return mutate(specification, { file: join(directory, Object.keys(files)[0]!) }, { ...options, suite });
}

export function findMutant({ mutants }: MutationResult, original: string, replacement: string) {
  return mutants.find((mutant) => mutant.original === original && mutant.replacement === replacement)!;
}
