import { pathToFileURL } from 'node:url';
import { build, type PluginBuild } from 'esbuild';
import type { FlowGraph } from '../../flow/graph.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { isPlainJavaScript } from './extensions.js';
import { isMeasuredFile, type FileFilter } from './file-filter.js';
import { instrumentSources } from './instrument.js';
import { collectLiterals } from './literals.js';
import type { CompiledFile } from './messages.js';
import { chooseModuleFormats } from './module-format.js';
import { findReachableFunctions } from './reachability.js';
import { findSources, type ModuleSource } from './sources.js';
import { getDescendantNodes } from './syntax.js';
import { BASE_BUILD_OPTIONS, transpileSource } from './transpile.js';

interface CompileOptions extends FileFilter {
  readonly tracesStrings?: boolean;
  /** If true, the module itself is not measured by default. */
  readonly isBinding?: boolean;
}

export interface CompiledModule {
  /** `files[0]` is the module under test. */
  readonly files: readonly CompiledFile[];
  readonly graphs: readonly FlowGraph[];
  readonly literals: readonly (string | number)[];
}

/**
 * Calls `findSources` inside an empty esbuild build. esbuild's resolver, which supports TypeScript extensions and path
 * aliases, is available only during a build.
 */
export async function loadProjectSources(name: string, filter?: FileFilter): Promise<ModuleSource[]> {
  let sources: Promise<ModuleSource[]> | undefined;
  const setup = (plugin: PluginBuild): void =>
    plugin.onStart(async () => {
      sources = findSources(name, plugin, filter);
      await Promise.allSettled([sources]);
    });
  await build({
    ...BASE_BUILD_OPTIONS,
    stdin: { contents: '' },
    bundle: true,
    conditions: ['module-sync', 'node-addons'],
    plugins: [{ name: 'sources', setup }],
  });
  return sources!;
}

/**
 * Collects the project files that the module `name` imports, instruments the functions reachable from `exportNames`,
 * and transpiles TypeScript.
 */
export async function compileModule(
  name: string,
  exportNames: readonly string[],
  { tracesStrings = false, isBinding = false, ...filter }: CompileOptions = {},
): Promise<CompiledModule> {
  const sources = await loadProjectSources(name, filter);
  // A binding that imports nothing contains the system itself.
  const omitsEntry = isBinding && !filter.include?.length && sources[0]!.dependencies.length > 0;
  const omittedSources = sources.filter(({ path }, i) => (i === 0 && omitsEntry) || !isMeasuredFile(path, filter));
  let functionNodes, instrumented;
  try {
    functionNodes = findReachableFunctions(sources, exportNames);
    const omittedNodes = new Set(omittedSources.flatMap(({ program }) => getDescendantNodes(program)));
    instrumented = instrumentSources(sources, functionNodes.difference(omittedNodes), tracesStrings);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new VibratoError('module-too-deep', `${name} or a file that it imports is nested too deeply to instrument`);
  }
  const { graphs, texts } = instrumented;
  return { files: await compileSources(sources, texts), graphs, literals: collectLiterals(sources, functionNodes) };
}

/** Converts `texts`, the rewritten text of each of `sources`, to JavaScript. */
export function compileSources(
  sources: readonly ModuleSource[],
  texts: ReadonlyMap<ModuleSource, string>,
): Promise<CompiledFile[]> {
  const files = Array.from(chooseModuleFormats(sources), async ([source, format]): Promise<CompiledFile> => {
    const { path, file, dependencies } = source;
    const text = texts.get(source)!;
    const { code, sourceMap } = isPlainJavaScript(path)
      ? { code: text, sourceMap: undefined }
      : await transpileSource(source, text, format);
    const imports = new Map(
      dependencies.map((dependency) => [
        dependency.specifier,
        {
          url: pathToFileURL(dependency.path).href + dependency.suffix,
          isProjectFile: dependency.source !== undefined,
        },
      ]),
    );
    return { path, name: file.name, format, code, sourceMap, imports };
  });
  return Promise.all(files);
}
