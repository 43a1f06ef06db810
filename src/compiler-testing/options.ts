import type { Specification } from '../sofl/specification.js';
import type { FindingKind, Oracle } from './result.js';

/** Each name is the ID of a feature or static rule, or a group such as `procedures`. */
export interface FeatureFilter {
  /** Defaults to all features. */
  readonly features?: readonly string[];
  readonly skipFeatures?: readonly string[];
}

export interface CompilerOptions extends FeatureFilter {
  /** A command that compiles and runs `{source}`, or the path of a configuration file. */
  readonly compiler: { readonly command: readonly string[] } | { readonly config: string };
  /** Paths of SNL files, or of directories that contain them. */
  readonly programs?: readonly string[];
  /** Metamorphic relations and defining conditions for `programs`. */
  readonly specification?: Specification;
  /** Number of programs to generate. Defaults to `DEFAULT_GENERATED_PROGRAMS`, or to 0 if `programs` is set. */
  readonly written?: number;
  /** Maximum number of inputs for each of `programs`. */
  readonly cases?: number;
  readonly seed?: number;
  readonly ignore?: readonly FindingKind[];
  /** Defaults to all of `ORACLES`. */
  readonly oracles?: readonly Oracle[];
  /** Timeout for one compilation or one run, in milliseconds. Overrides the configuration file's `timeout`. */
  readonly timeout?: number;
  /** Limit on the whole run, in seconds. */
  readonly timeLimit?: number;
  /** A conformance suite's directory, which is run instead of given or generated programs. */
  readonly suite?: string;
  /** Progress callback. `total` increases when a failure is reduced. */
  readonly onProgress?: (done: number, total: number, label: string) => void;
  /** On abort, `testCompiler` returns a partial result with `interrupted` set. */
  readonly signal?: AbortSignal;
}

export const DEFAULT_GENERATED_PROGRAMS = 400;
export const MAX_TIME_LIMIT_SECONDS = 1_000_000;
export const MAX_GENERATED_PROGRAMS = 1_000_000;
