import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join, relative } from 'node:path';
import type { ImportKind, PluginBuild } from 'esbuild';
import { parseSync, type Node, type Program } from 'oxc-parser';
import { createDiagnostic } from '../../source/diagnostic.js';
import { readSource } from '../../source/read-source.js';
import { createSourceFile, type SourceFile } from '../../source/source-file.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { isModulePath, isPlainJavaScript } from './extensions.js';
import { isIncludedPackageFile, type FileFilter } from './file-filter.js';
import { getDescendantNodes, isFunctionNode, getLoadedSpecifier, getNodeName } from './syntax.js';

export interface Dependency {
  readonly specifier: string;
  readonly kind: ImportKind;
  readonly path: string;
  /** The query or fragment of `specifier`, which makes Node load a separate instance of an ES module. */
  readonly suffix: string;
  /** `undefined` if the dependency is in another package or is not a JavaScript or TypeScript file. */
  readonly source: ModuleSource | undefined;
}

/** A parsed project file: one in the same package as the module under test. */
export interface ModuleSource {
  /** Absolute path, with symbolic links resolved. */
  readonly path: string;
  readonly file: SourceFile;
  readonly program: Program;
  readonly hasModuleSyntax: boolean;
  readonly hasTopLevelAwait: boolean;
  readonly dependencies: Dependency[];
}

function getPackageDirectory(path: string): string | undefined {
  return /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(path)?.[0];
}

function isAwaitNode(node: Node): boolean {
  return node.type === 'AwaitExpression' || (node.type === 'ForOfStatement' && node.await);
}

function parseModuleSource(path: string, file: SourceFile): ModuleSource {
  let parsed = parseSync(path.toLowerCase(), file.text, { sourceType: 'module' });
  const hasModuleSyntax = parsed.module.hasModuleSyntax || /\.m[jt]s$/i.test(path);
  if (!hasModuleSyntax && parsed.errors.length > 0) {
    parsed = parseSync(path.toLowerCase(), file.text, { sourceType: 'commonjs' });
  }
  const { program, errors } = parsed;
  if (errors.length > 0) {
    const diagnostics = errors.map(({ message, labels: [label] }) =>
      createDiagnostic('error', 'module-syntax', message, { file, start: label?.start ?? 0, end: label?.end ?? 0 }),
    );
    throw new VibratoError('module-not-loaded', `${file.name} has a syntax error`, diagnostics);
  }
  const hasTopLevelAwait = getDescendantNodes(program, (node) => !isFunctionNode(node)).some(isAwaitNode);
  return {
    path,
    file,
    program,
    hasModuleSyntax: hasModuleSyntax || hasTopLevelAwait,
    hasTopLevelAwait,
    dependencies: [],
  };
}

function getImportRequest(node: Node): { specifier: string | undefined; kind: ImportKind } {
  if (node.type === 'TSExternalModuleReference') return { specifier: node.expression.value, kind: 'require-call' };
  if (node.type === 'CallExpression') return { specifier: getLoadedSpecifier(node), kind: 'require-call' };
  if (node.type === 'ImportExpression') return { specifier: getLoadedSpecifier(node), kind: 'dynamic-import' };
  const isType =
    ('importKind' in node && node.importKind === 'type') || ('exportKind' in node && node.exportKind === 'type');
  return { specifier: 'source' in node && !isType ? getNodeName(node.source) : undefined, kind: 'import-statement' };
}

/** Returns the path that Node resolves `require(specifier)` to, or `undefined` if it resolves none. */
function resolveRequire(specifier: string, importer: string): string | undefined {
  try {
    return createRequire(importer).resolve(specifier);
  } catch {
    return undefined;
  }
}

/**
 * Returns the module `name`, followed by the project files that it imports transitively. An unresolved import is not an
 * error here, since it may be optional or type-only; Node reports it on loading.
 */
export async function findSources(
  name: string,
  resolver: Pick<PluginBuild, 'resolve'>,
  filter: FileFilter = {},
): Promise<ModuleSource[]> {
  const file = readSource(name);
  const entry = parseModuleSource(realpathSync(name), file);
  const sources = new Map([[entry.path, entry]]);

  function getProjectSource(path: string): ModuleSource | undefined {
    if (!isModulePath(path)) return undefined;
    if (getPackageDirectory(path) !== getPackageDirectory(entry.path) && !isIncludedPackageFile(path, filter))
      return undefined;
    const displayPath = join(dirname(name), relative(dirname(entry.path), path));
    if (!sources.has(path))
      sources.set(path, parseModuleSource(path, createSourceFile(displayPath, readSource(path).text)));
    return sources.get(path);
  }

  for (const { path: importer, program, dependencies } of sources.values()) {
    const requests = getDescendantNodes(program).flatMap((node) => {
      const { specifier, kind } = getImportRequest(node);
      return specifier === undefined ? [] : [{ specifier, kind }];
    });
    const resolveDir = dirname(importer);
    const resolutions = await Promise.all(
      requests.map(({ specifier, kind }) => resolver.resolve(specifier, { kind, importer, resolveDir })),
    );
    for (const [index, { path: bundlerPath, suffix, external }] of resolutions.entries()) {
      if (bundlerPath === '' || external) continue;
      const { specifier, kind } = requests[index]!;
      // For `require('./b')`, esbuild prefers `b.ts` to `b.js`. In JavaScript, Node's choice applies.
      const usesNodeResolution = kind === 'require-call' && isPlainJavaScript(importer);
      const path = (usesNodeResolution ? resolveRequire(specifier, importer) : undefined) ?? bundlerPath;
      if (isAbsolute(path)) dependencies.push({ specifier, kind, path, suffix, source: getProjectSource(path) });
    }
  }
  return [...sources.values()];
}
