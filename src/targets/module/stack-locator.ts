import { SourceMap } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { CompiledFile } from './messages.js';

export interface ErrorLocation {
  readonly file?: string;
  readonly line?: number;
}

/** Returns a function that finds the innermost stack frame of a thrown value that is in one of `files`. */
export function createStackLocator(files: readonly CompiledFile[]): (thrown: unknown) => ErrorLocation {
  const scripts = files.map(({ path, name, format, sourceMap }) => ({
    name,
    location: format === 'module' ? pathToFileURL(path).href : path,
    map: sourceMap === undefined ? undefined : new SourceMap(JSON.parse(sourceMap)),
  }));
  return (thrown) => {
    const stack: unknown = Object(thrown).stack;
    for (const frame of typeof stack === 'string' ? stack.split('\n') : []) {
      const [, framePrefix, line, column] = /^\s+at (.*):(\d+):(\d+)\)?$/.exec(frame) ?? [];
      const script = scripts.find(({ location }) => framePrefix?.endsWith(location));
      if (!script) continue;
      const entry = script.map?.findEntry(Number(line) - 1, Number(column) - 1);
      return { file: script.name, line: entry && 'originalLine' in entry ? entry.originalLine + 1 : Number(line) };
    }
    return {};
  };
}
