import { createRequire, registerHooks, type LoadHookSync, type ResolveHookSync } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { CompiledFile } from './messages.js';

/** Number of calls of `loadFiles`. After the first, it is the URL query that makes `import` create new instances. */
let loadCount = 0;

function getInstanceUrl(url: string): string {
  return loadCount > 1 ? `${url}${url.includes('?') ? '&' : '?'}instance=${loadCount}` : url;
}

/** Registers hooks that make `import` and `require` load the `code` of `files` in place of their contents on disk. */
function registerCompiledFiles(files: readonly CompiledFile[]): void {
  const filesByUrl = new Map(files.map((file) => [pathToFileURL(file.path).href, file]));
  const findFile = (url: string = ''): CompiledFile | undefined => filesByUrl.get(url.replace(/[?#].*/s, ''));

  const resolve: ResolveHookSync = (specifier, context, nextResolve) => {
    const resolved = findFile(context.parentURL)?.imports.get(specifier);
    if (!resolved) return nextResolve(specifier, context);
    const { url, isProjectFile } = resolved;
    if (isProjectFile)
      return { url: context.conditions.includes('import') ? getInstanceUrl(url) : url, shortCircuit: true };
    // TypeScript and bundlers allow a JSON import without the `type` attribute.
    if (url.endsWith('.json') && context.importAttributes && !context.importAttributes.type) {
      return { url, format: 'json', importAttributes: { type: 'json' }, shortCircuit: true };
    }
    try {
      return nextResolve(specifier, context);
    } catch {
      // Node does not resolve `paths` aliases or, in an `import`, omitted extensions.
      return { url, shortCircuit: true };
    }
  };

  const load: LoadHookSync = (url, context, nextLoad) => {
    const file = findFile(url);
    return file ? { format: file.format, source: file.code, shortCircuit: true } : nextLoad(url, context);
  };

  registerHooks({ resolve, load });
}

/**
 * Loads `files[0]` and returns its exports. They are wrapped in an object, since they may have a `then` method. A later
 * call with the same `files` evaluates them again.
 */
export async function loadFiles(files: readonly CompiledFile[]): Promise<{ readonly exports: unknown }> {
  const { path, format } = files[0]!;
  const require = createRequire(import.meta.url);
  if (loadCount++ === 0) registerCompiledFiles(files);
  for (const file of files) delete require.cache[file.path];
  return {
    exports: format === 'module' ? await import(getInstanceUrl(pathToFileURL(path).href)) : require(path),
  };
}
