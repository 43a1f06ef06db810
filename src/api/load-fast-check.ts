import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type * as FastCheck from 'fast-check';
import { VibratoError } from '../source/vibrato-error.js';

const requireModule = createRequire(import.meta.url);

/** `Stream` exists only in fast-check 4, where `Arbitrary.shrink` must return one. */
type FastCheckModule = typeof FastCheck & { readonly Stream?: new <T>(values: Iterator<T>) => IteratorObject<T> };

/**
 * Synchronously loads the optional peer dependency fast-check. The working directory is searched first, because a
 * linked copy of this package would otherwise resolve its own development dependency.
 */
export function loadFastCheck(): FastCheckModule {
  let manifestPath: string;
  try {
    manifestPath = requireModule.resolve('fast-check/package.json', { paths: [process.cwd(), import.meta.dirname] });
  } catch {
    throw new VibratoError(
      'missing-dependency',
      "arbitrary() requires fast-check 4 or 5; install it with 'npm install --save-dev fast-check'",
    );
  }
  // The ES module that the user imports. For version 4, the bare specifier would load a second, CommonJS copy.
  return requireModule(join(dirname(manifestPath), 'lib/fast-check.js')) as FastCheckModule;
}
