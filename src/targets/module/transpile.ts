import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type BuildFailure, type Loader } from 'esbuild';
import { VibratoError } from '../../source/vibrato-error.js';
import type { CompiledFile, ModuleFormat } from './messages.js';
import type { ModuleSource } from './sources.js';

export const BASE_BUILD_OPTIONS = { write: false, logLevel: 'silent', platform: 'node' } as const;

/** Returns esbuild `define` entries for the location variables that `format` lacks and the other format has. */
function getLocationDefines(path: string, format: ModuleFormat): Record<string, string> {
  const [url, filename, directory] = [
    JSON.stringify(pathToFileURL(path).href),
    JSON.stringify(path),
    JSON.stringify(dirname(path)),
  ];
  return format === 'module'
    ? { __filename: filename, __dirname: directory }
    : { 'import.meta.url': url, 'import.meta.filename': filename, 'import.meta.dirname': directory };
}

/** Transpiles `contents`, the instrumented TypeScript or JSX of a source file, to JavaScript in `format`. */
export async function transpileSource(
  { path, file, hasModuleSyntax }: ModuleSource,
  contents: string,
  format: ModuleFormat,
): Promise<Pick<CompiledFile, 'code' | 'sourceMap'>> {
  const loader = path.toLowerCase().replace(/^.*\.[cm]?/s, '') as Loader;
  try {
    const { outputFiles } = await build({
      ...BASE_BUILD_OPTIONS,
      entryPoints: [path],
      // An external source map requires `outfile`. No file is written.
      outfile: join(dirname(path), `${basename(path)}.out.js`),
      format: format === 'module' ? 'esm' : 'cjs',
      target: `node${process.versions.node}`,
      keepNames: true,
      // An ES module that is converted to CommonJS stays in strict mode. The block lets it declare `__dirname`.
      ...(hasModuleSyntax && format === 'commonjs' && { banner: { js: "'use strict';{" }, footer: { js: '}' } }),
      sourcemap: 'external',
      sourcesContent: false,
      define: getLocationDefines(path, format),
      plugins: [
        { name: 'instrumented', setup: (plugin) => plugin.onLoad({ filter: /./ }, () => ({ contents, loader })) },
      ],
    });
    return { code: outputFiles[1]!.text, sourceMap: outputFiles[0]!.text };
  } catch (error) {
    const [firstError] = (error as Partial<BuildFailure>).errors ?? [];
    if (!firstError) throw error;
    throw new VibratoError(
      'module-not-loaded',
      `cannot load ${file.name}: ${firstError.text} (line ${firstError.location?.line ?? 1})`,
    );
  }
}
