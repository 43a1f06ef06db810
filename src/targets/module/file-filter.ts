import { basename, matchesGlob, relative, resolve } from 'node:path';

/** Selects the files whose paths and branches are measured. */
export interface FileFilter {
  /** Globs of the files to measure. The default is the project's files. A glob that names `node_modules` selects packages. */
  readonly include?: readonly string[] | undefined;
  /** Globs of the files not to measure. They have priority over `include`. */
  readonly exclude?: readonly string[] | undefined;
}

/** `glob` can match the absolute `path`, the path from the working directory or its package, its name, or a parent. */
function matchesFile(path: string, glob: string): boolean {
  const spellings = [path, relative('.', path), basename(path), path.replace(/^.*[\\/](?=node_modules[\\/])/, '')];
  const patterns = [glob, resolve(glob)].flatMap((pattern) => [pattern, `${pattern.replace(/\/$/, '')}/**`]);
  return spellings.some((spelling) => patterns.some((pattern) => matchesGlob(spelling, pattern)));
}

export function isIncludedPackageFile(path: string, { include = [] }: FileFilter): boolean {
  return include.some((glob) => glob.includes('node_modules') && matchesFile(path, glob));
}

export function isMeasuredFile(path: string, { include = [], exclude = [] }: FileFilter): boolean {
  const matchesPath = (glob: string): boolean => matchesFile(path, glob);
  return (include.length === 0 || include.some(matchesPath)) && !exclude.some(matchesPath);
}

/** Returns the reason why a module that was opened with this filter has no measured function. */
export function describeBlackBox({ include = [], exclude = [] }: FileFilter): string {
  return include.length + exclude.length > 0
    ? '--include and --exclude select no file that the function reaches, so it was tested as a black box'
    : 'the function is defined in another package, so it was tested as a black box';
}
