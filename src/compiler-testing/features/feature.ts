import { createTestProgram, parseValidProgram, type TestProgram } from '../programs/test-program.js';
import type { IoValue } from '../result.js';

/**
 * A program's text without its heading and final period, followed by its inputs. `read(x, y)` abbreviates two reads. A
 * probe uses as few other features as possible, so that its failure isolates one feature.
 */
export type FeatureProbe = readonly [text: string, ...inputs: (readonly IoValue[])[]];

export interface Feature {
  readonly name: string;
  /** The finding's title if a probe produces wrong output or misses a run-time check. */
  readonly failureTitle?: string;
  /** Ordered by increasing complexity. */
  readonly probes: readonly FeatureProbe[];
  /** The SNL textbook does not specify this behaviour, so a deviation is a note and not a finding. */
  readonly isUnspecified?: true;
  /**
   * The probes are compiled unchanged, because pretty-printing or a dialect rewrite would remove the tested construct.
   */
  readonly verbatim?: true;
}

export function createProbeProgram({ verbatim }: Feature, [body, ...inputs]: FeatureProbe): TestProgram {
  const expandReads = (_: string, names: string): string => names.replace(/\w+/g, 'read($&)').replaceAll(',', ';');
  const text = `program demo\n${body.replace(/read\(([^)]*)\)/g, expandReads)}.\n`;
  const testProgram = createTestProgram(parseValidProgram(text), inputs)!;
  return verbatim ? { ...testProgram, text, verbatim } : testProgram;
}

/** Joins `createText(1)` to `createText(count)` with `separator`. */
export function joinRepeated(count: number, separator: string, createText: (i: number) => string): string {
  return Array.from({ length: count }, (_, i) => createText(i + 1)).join(separator);
}

/** Creates a probe from `body`, declaring each one-letter variable that it uses as an integer. */
export function createIntegerProbe(body: string, ...inputs: (readonly IoValue[])[]): FeatureProbe {
  const names = [...new Set(body.match(/\b[ikmnuvwxyz]\b/g))];
  return [`${names.length > 0 ? `var integer ${names.join(', ')};` : ''} begin ${body} end`, ...inputs];
}

export const VEC_TYPE_DECLARATION = 'type vec = array [0..2] of integer;';
export const PAIR_TYPE_DECLARATION = 'type pair = record integer f; integer g; end;';
