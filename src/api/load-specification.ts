import { parseSpecification } from '../sofl/load.js';
import type { Specification } from '../sofl/specification.js';
import { readSource } from '../source/read-source.js';
import { createSourceFile, type SourceFile } from '../source/source-file.js';
import { validateArgument } from '../source/validators.js';
import { SOURCE } from './validate-options.js';

/** A file path, or source text with the file name to use in diagnostics. */
export type Source = string | SourceFile;

/** Parses and type-checks a specification. Errors in its text are returned in `diagnostics`, not thrown. */
export function loadSpecification(sources: Source | readonly Source[]): Specification {
  const list = [sources].flat();
  for (const source of list) validateArgument('a source', source, SOURCE);
  return parseSpecification(
    list.map((source) =>
      typeof source === 'string' ? readSource(source) : createSourceFile(source.name, source.text),
    ),
  );
}
