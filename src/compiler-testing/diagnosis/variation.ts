import { printProgram } from '../../snl/syntax/print.js';
import type { Program } from '../../snl/syntax/tree.js';
import type { FeatureId } from '../features/catalog.js';
import { findImplementationDefined } from '../programs/implementation-defined.js';
import { createTestProgram, type TestProgram } from '../programs/test-program.js';
import type { IoValue } from '../result.js';

/** An unchecked variant of a test program. An omitted field is unchanged. */
export interface Variant {
  readonly program?: Program;
  readonly inputs?: readonly (readonly IoValue[])[];
}

/**
 * A rewrite that removes one property from a program. If a failing program passes after it, the failure needs that
 * property. It need not preserve behaviour, because the reference interpreter computes the expected output again.
 */
export interface Variation {
  readonly id: string;
  /** A noun phrase for the property, or a function that returns one for a program that has it. */
  readonly description: string | ((testProgram: TestProgram) => string);
  /** The features that the property belongs to. */
  readonly features: readonly FeatureId[];
  /** True if the property is specific enough to identify a cause alone, whatever else the failure needs. */
  readonly identifiesCause?: true;
  /** Returns alternative variants in order of preference. They are unchanged if the property is absent. */
  readonly createVariants: (testProgram: TestProgram) => Iterable<Variant>;
  /** A faster equivalent of comparing the first variant with the program. */
  readonly isPresent?: (testProgram: TestProgram) => boolean;
}

export function describeProperty({ description }: Variation, testProgram: TestProgram): string {
  return typeof description === 'string' ? description : description(testProgram);
}

export function hasProperty({ createVariants, isPresent }: Variation, testProgram: TestProgram): boolean {
  if (isPresent) return isPresent(testProgram);
  const [{ program, inputs } = {}] = createVariants(testProgram);
  const text = testProgram.verbatim ? printProgram(testProgram.checked.main.source) : testProgram.text;
  return (
    (!!program && printProgram(program) !== text) ||
    (!!inputs && inputs.join(';') !== testProgram.runs.map(({ input }) => input).join(';'))
  );
}

/**
 * Checks `variant`, keeping the runs that are defined and terminate as one of `original`'s runs does. Returns undefined
 * if it is invalid, is not portable, or has no such run.
 */
export function createVariantProgram(original: TestProgram, variant: Variant): TestProgram | undefined {
  const { program = original.checked.main.source, inputs = original.runs.map(({ input }) => input) } = variant;
  const testProgram = createTestProgram(program, inputs);
  if (!testProgram) return undefined;
  const runs = testProgram.runs.filter((run) =>
    original.runs.some(({ stopsAt }) => stopsAt?.kind === run.stopsAt?.kind),
  );
  const isPortable =
    findImplementationDefined(testProgram.checked).length === 0 ||
    findImplementationDefined(original.checked).length > 0;
  return isPortable && (runs.length > 0 || original.runs.length === 0) ? { ...testProgram, runs } : undefined;
}

/** Returns the first usable variant of a `testProgram` that has the property of `variation`. */
export function applyVariation(variation: Variation, testProgram: TestProgram): TestProgram | undefined {
  let partial: TestProgram | undefined;
  for (const variant of variation.createVariants(testProgram)) {
    const varied = createVariantProgram(testProgram, variant);
    if (varied?.runs.length === testProgram.runs.length) return varied;
    partial ??= varied;
  }
  return partial;
}
