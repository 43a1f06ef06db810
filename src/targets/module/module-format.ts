// Chooses the format of each project file: the one that Node gives it, except for TypeScript that only works when it
// is compiled to CommonJS.
import { readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseSync, type Node } from 'oxc-parser';
import { readSource } from '../../source/read-source.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { isModulePath, isPlainJavaScript } from './extensions.js';
import type { ModuleFormat } from './messages.js';
import { ModuleSymbols } from './module-symbols.js';
import type { ModuleSource } from './sources.js';
import { getDescendantNodes, getDottedName, getNodeName, getStaticKey } from './syntax.js';

const COMMONJS_VARIABLE_PATTERN = /^(require|module(?=\.(?:exports|parent))|exports)(?:\.|$)/;
/** Matches CommonJS that may define a `default` export under `__esModule`, itself or by re-exporting another file. */
const DEFAULT_EXPORT_PATTERN = /exports\.default\b|["']default["']|\bdefault: *\(|module\.exports *= *require\(/;

type ModuleFormats = ReadonlyMap<ModuleSource, ModuleFormat>;

/** Returns the `type` field of the `package.json` nearest to `path`. */
function readPackageType(path: string): unknown {
  let manifestPath: string | undefined;
  try {
    manifestPath = findPackageJSON(pathToFileURL(path));
  } catch (error) {
    throw new VibratoError('module-not-loaded', `cannot load ${path}: ${(error as Error).message}`);
  }
  // Outside any package, `findPackageJSON` returns `path` itself.
  if (manifestPath === undefined || basename(manifestPath) !== 'package.json') return undefined;
  return JSON.parse(readSource(manifestPath).text).type;
}

/** Returns `module` or `commonjs` if the extension of `path` or its package requires that format. */
function getDeclaredFormat(path: string): ModuleFormat | undefined {
  if (/\.c[jt]s$/i.test(path)) return 'commonjs';
  return /\.m[jt]s$/i.test(path) || readPackageType(path) === 'module' ? 'module' : undefined;
}

function isCommonJsFile(path: string): boolean {
  if (!isModulePath(path)) return false;
  const format = getDeclaredFormat(path);
  return format ? format === 'commonjs' : !parseSync(path, readFileSync(path, 'utf8')).module.hasModuleSyntax;
}

/** Returns true if `source` uses a feature that exists only in an ES module. */
function requiresEsModule({ program, hasTopLevelAwait }: ModuleSource): boolean {
  const isModuleOnly = (node: Node): boolean =>
    node.type === 'MemberExpression' && node.object.type === 'MetaProperty' && node.object.meta.name === 'import'
      ? getStaticKey(node) === 'resolve'
      : node.type === 'ExportSpecifier' && getNodeName(node.exported) === 'module.exports';
  return hasTopLevelAwait || getDescendantNodes(program).some(isModuleOnly);
}

/** Returns true if `source` uses `require`, `module` or `exports` as a global, `export =` or `import = require`. */
function usesCommonJsVariables({ program, file }: ModuleSource): boolean {
  const { names } = new ModuleSymbols(program.body, file.text);
  return getDescendantNodes(program).some((node) => {
    if (node.type === 'TSExportAssignment' || node.type === 'TSExternalModuleReference') return true;
    const reference = node.type === 'CallExpression' ? node.callee : node.type === 'MemberExpression' && node;
    const variable = reference && COMMONJS_VARIABLE_PATTERN.exec(getDottedName(reference) ?? '')?.[1];
    return typeof variable === 'string' && !names.has(variable);
  });
}

/** Returns true if the bindings that `node` imports or re-exports may differ between Node and TypeScript's CommonJS. */
function usesCommonJsInterop(node: Node, { dependencies }: ModuleSource): boolean {
  if (!('source' in node)) return false;
  const path = dependencies.find(({ specifier }) => specifier === getNodeName(node.source))?.path;
  const specifiers: readonly Node[] | undefined = 'specifiers' in node ? node.specifiers : undefined;
  if (path === undefined || specifiers?.length === 0) return false;
  const isDefaultImport = specifiers?.every(({ type }) => type === 'ImportDefaultSpecifier');
  // In Node, JSON has no named exports, and CommonJS has only those that static analysis detects.
  if (!isDefaultImport) return path.endsWith('.json') || isCommonJsFile(path);
  // Node's default import is always `module.exports`. TypeScript's is `exports.default` if `__esModule` is set.
  return isCommonJsFile(path) && (!isPlainJavaScript(path) || DEFAULT_EXPORT_PATTERN.test(readFileSync(path, 'utf8')));
}

/** Returns true if `node` exports one of `typeNames` without the `type` modifier, which fails to link in Node. */
function hasUnmarkedTypeExport(node: Node, typeNames: ReadonlySet<string>): boolean {
  if (node.type !== 'ExportNamedDeclaration' || node.exportKind === 'type') return false;
  return node.specifiers.some(({ exportKind, local }) => exportKind !== 'type' && typeNames.has(getNodeName(local)!));
}

function getTypeNames({ program }: ModuleSource): string[] {
  return program.body
    .map((node) => (node.type === 'ExportNamedDeclaration' && node.declaration) || node)
    .flatMap((node) =>
      node.type === 'TSInterfaceDeclaration' || node.type === 'TSTypeAliasDeclaration' ? [node.id.name] : [],
    );
}

/**
 * Returns the TypeScript files with `import` or `export` to convert to CommonJS. They are converted together, because
 * `require` of an ES module fails in an import cycle. A file that only ES modules or `import()` load is not converted.
 */
function findConvertedSources(sources: readonly ModuleSource[], nodeFormats: ModuleFormats): ModuleSource[] {
  const isConvertible = ({ path, hasModuleSyntax }: ModuleSource): boolean =>
    hasModuleSyntax && !isPlainJavaScript(path) && getDeclaredFormat(path) === undefined;
  const requiredSources = new Set(sources.slice(0, 1));
  for (const source of requiredSources) {
    if (nodeFormats.get(source) === 'module' && !isConvertible(source)) continue;
    for (const { source: imported, kind } of source.dependencies) {
      if (imported && kind !== 'dynamic-import') requiredSources.add(imported);
    }
  }
  const candidates = [...requiredSources].filter(isConvertible);
  const typeNames = new Set(sources.flatMap(getTypeNames));
  const requiresCommonJs = (source: ModuleSource): boolean =>
    usesCommonJsVariables(source) ||
    source.program.body.some((node) => usesCommonJsInterop(node, source) || hasUnmarkedTypeExport(node, typeNames));
  const isConversionPossible =
    !candidates.some(requiresEsModule) && !sources.some(({ hasTopLevelAwait }) => hasTopLevelAwait);
  return isConversionPossible && candidates.some(requiresCommonJs) ? candidates : [];
}

/** Returns the format in which each of `sources` runs. `sources[0]` is the module under test. */
export function chooseModuleFormats(sources: readonly ModuleSource[]): ModuleFormats {
  const formats = new Map<ModuleSource, ModuleFormat>(
    sources.map((source) => [
      source,
      getDeclaredFormat(source.path) ?? (source.hasModuleSyntax ? 'module' : 'commonjs'),
    ]),
  );
  for (const source of findConvertedSources(sources, formats)) formats.set(source, 'commonjs');
  return formats;
}
