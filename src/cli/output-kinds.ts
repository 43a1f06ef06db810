/** The kind of file that an option writes. An output replaces only a file of its own kind, or an empty file. */
export interface OutputKind {
  /** A noun phrase that completes "it is not ...". */
  readonly description: string;
  /** Returns true if an existing file with `text` is of this kind. `text` is cut off after the first megabytes. */
  readonly matchesText: (text: string) => boolean;
}

/** Returns the kind of the files whose text matches `pattern`. */
export function createOutputKind(description: string, pattern: RegExp): OutputKind {
  return { description, matchesText: (text) => pattern.test(text) };
}

export const HTML_REPORT = createOutputKind(
  'an HTML report written by Vibrato',
  /<div class="brand">\s*<span>\s*<b>Vibrato</,
);
export const JUNIT_REPORT = createOutputKind('a JUnit report', /^\s*(?:<\?xml[^>]*>\s*)?<testsuites?[\s>]/);
export const LCOV_REPORT = createOutputKind('an LCOV tracefile', /^\s*(?:TN|SF):/);
export const JSON_SUITE = createOutputKind('a JSON suite', /"format"\s*:\s*"vibrato-suite"/);
export const VITEST_SUITE = createOutputKind(
  'a Vitest suite written by Vibrato',
  /^\/\/ Written by `vibrato generate`/m,
);
/** For an output that must not replace any content. */
export const NEW_FILE: OutputKind = { description: 'empty', matchesText: () => false };
