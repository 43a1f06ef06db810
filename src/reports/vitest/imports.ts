import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, relative, sep } from 'node:path';
import { toStringLiteral } from './literal.js';

const RUNTIME_SPECIFIER = 'vibrato/runtime';

function getRelativeSpecifier(suitePath: string, file: string): string {
  const path = relative(dirname(suitePath), realpathSync(file)).replaceAll(sep, '/');
  return path.startsWith('../') ? path : `./${path}`;
}

/**
 * Returns `vibrato/runtime` if it resolves from `suitePath`. Otherwise, as when Vibrato runs from a clone, returns a
 * relative path to this installation.
 */
function getRuntimeSpecifier(suitePath: string): string {
  try {
    createRequire(suitePath).resolve(RUNTIME_SPECIFIER);
    return RUNTIME_SPECIFIER;
  } catch {
    return getRelativeSpecifier(suitePath, createRequire(import.meta.url).resolve(RUNTIME_SPECIFIER));
  }
}

/** Renders an expression for the URL of `file`, relative to the suite at `suitePath`. */
export function renderFileUrl(suitePath: string, file: string): string {
  const url = getRelativeSpecifier(suitePath, file).replace(/[%#?\\\s]/g, encodeURIComponent);
  return `new URL(${toStringLiteral(url)}, import.meta.url)`;
}

function renderImplementationImport(suitePath: string, file: string, isModule: boolean): string {
  if (!isModule) return `\nconst implementation = ${renderFileUrl(suitePath, file)};`;
  const path = getRelativeSpecifier(suitePath, file);
  // TypeScript requires the extension of the compiled file in an import specifier.
  const specifier = /\.[cm]?ts$/.test(suitePath) ? path.replace(/\.([cm]?)tsx?$/, '.$1js') : path;
  return `import * as implementation from ${toStringLiteral(specifier)};`;
}

/** Renders the import statements of the suite at the absolute `suitePath`, which tests the implementation `file`. */
export function renderImports(
  suitePath: string,
  file: string,
  isModule: boolean,
  vitestNames: readonly string[] = ['describe', 'expect', 'test'],
  runtimeNames: readonly string[] = ['assertUpToDate', 'bind', 'loadSpecification'],
): string {
  return `import { ${vitestNames.join(', ')} } from 'vitest';
import { ${runtimeNames.join(', ')} } from ${toStringLiteral(getRuntimeSpecifier(suitePath))};
${renderImplementationImport(suitePath, file, isModule)}`;
}
