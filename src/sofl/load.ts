import type { SourceFile } from '../source/source-file.js';
import { checkDeclarations } from './check/checker.js';
import { sortDiagnostics, DiagnosticCollector, type Fix } from './diagnostic-collector.js';
import { SourceIndex } from './source-index.js';
import type { Specification } from './specification.js';
import { parseFiles } from './syntax/parser.js';
import type { FileNode } from './syntax/tree.js';

/**
 * The limit of the fixed-point iteration that infers which declarations are nullable. Two passes are almost always
 * enough.
 */
const MAX_PASSES = 6;

/** A specification with what an editor needs: its syntax trees, its resolved names and the fixes for its diagnostics. */
export interface IndexedSpecification {
  readonly specification: Specification;
  readonly trees: readonly FileNode[];
  readonly index: SourceIndex;
  readonly fixes: readonly Fix[];
}

function checkFiles<Index extends SourceIndex | undefined>(
  files: readonly SourceFile[],
  createIndex: () => Index,
): Omit<IndexedSpecification, 'index'> & { readonly index: Index } {
  const syntaxDiagnostics = new DiagnosticCollector();
  const trees = parseFiles(files, syntaxDiagnostics);
  const nullableNodes = new Set<object>();
  for (let pass = 1; ; pass++) {
    const nullableCount = nullableNodes.size;
    const collector = syntaxDiagnostics.clone();
    const index = createIndex();
    const checked = checkDeclarations(trees, nullableNodes, collector, index);
    if (nullableNodes.size === nullableCount || pass === MAX_PASSES) {
      const specification = { files, diagnostics: sortDiagnostics(collector.getDiagnostics(), files), ...checked };
      return { specification, trees, index, fixes: collector.fixes };
    }
  }
}

/** Parses and checks `files` as one specification. Invalid source text produces diagnostics, not an exception. */
export function parseSpecification(files: readonly SourceFile[]): Specification {
  return checkFiles(files, () => undefined).specification;
}

/** Like `parseSpecification`, and also indexes every name. */
export function indexSpecification(files: readonly SourceFile[]): IndexedSpecification {
  return checkFiles(files, () => new SourceIndex());
}
