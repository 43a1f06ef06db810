// Decides which files form one specification. SOFL has no imports, so files are connected by the modules that they name.
import type { SourceFile } from '../source/source-file.js';

interface ModuleNames {
  readonly modules: ReadonlySet<string>;
  readonly processes: ReadonlySet<string>;
  /** The parents of the file's modules. A parent is a module, or the process that a module decomposes. */
  readonly parents: readonly string[];
  /** Words that may name a module: qualifiers, as in `Bank.Account`, and the operands of `decom`. */
  readonly qualifiers: readonly string[];
}

const MODULE_HEADER = /(?:^|;|\*\/)\s*module\s+([\p{L}\p{N}_]+)(?:\s*\/\s*([\p{L}\p{N}_]+))?/gimu;
const PROCESS_HEADER = /\bprocess\s+([\p{L}\p{N}_]+)\s*\(/giu;
const QUALIFIER = /(?<![\p{L}\p{N}_.])(?:mk_|is_)?([\p{L}\p{N}_]+)\.\p{L}|\bdecom:?\s+([\p{L}\p{N}_]+)/gu;

const moduleNamesByFile = new WeakMap<SourceFile, ModuleNames>();

function removeSystemPrefix(name: string): string {
  return name.replace(/^SYSTEM_/, '');
}

function scanModuleNames(file: SourceFile): ModuleNames {
  return moduleNamesByFile.getOrInsertComputed(file, ({ text }) => {
    const headers = [...text.matchAll(MODULE_HEADER)];
    const qualifiers = text.matchAll(QUALIFIER).map((match) => removeSystemPrefix(match[1] ?? match[2]!));
    return {
      modules: new Set(headers.map((match) => removeSystemPrefix(match[1]!))),
      processes: new Set(text.matchAll(PROCESS_HEADER).map((match) => match[1]!)),
      parents: headers.flatMap((match) => (match[2] ? removeSystemPrefix(match[2]) : [])),
      qualifiers: [...new Set(qualifiers)],
    };
  });
}

function dependsOnFile(file: SourceFile, other: SourceFile): boolean {
  const [{ modules, processes, parents, qualifiers }, provided] = [scanModuleNames(file), scanModuleNames(other)];
  const isProvidedModule = (name: string): boolean => !modules.has(name) && provided.modules.has(name);
  const isProvidedProcess = (name: string): boolean =>
    !modules.has(name) && !processes.has(name) && provided.processes.has(name);
  return qualifiers.some(isProvidedModule) || parents.some((name) => isProvidedModule(name) || isProvidedProcess(name));
}

function getCommonPrefixLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * Returns `root` and the `candidates` that are connected to it, ordered by name. Of two files that declare one module,
 * only the one whose path is nearer to `root` is included.
 */
export function findFileGroup(root: SourceFile, candidates: readonly SourceFile[]): SourceFile[] {
  const nearestFirst = candidates.toSorted(
    (a, b) => getCommonPrefixLength(b.name, root.name) - getCommonPrefixLength(a.name, root.name),
  );
  const group = new Set([root]);
  let declaredModules = scanModuleNames(root).modules;
  for (const file of group) {
    for (const candidate of nearestFirst) {
      const { modules } = scanModuleNames(candidate);
      if (group.has(candidate) || !modules.isDisjointFrom(declaredModules)) continue;
      if (!dependsOnFile(file, candidate) && !dependsOnFile(candidate, file)) continue;
      group.add(candidate);
      declaredModules = declaredModules.union(modules);
    }
  }
  return [...group].sort((a, b) => (a.name < b.name ? -1 : 1));
}
