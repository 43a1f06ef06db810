import { tryWithinStepLimit } from '../../logic/limits.js';
import { findTestedPattern } from '../../logic/patterns/pattern.js';
import { compare, constant } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import { STRING } from '../../logic/terms/type.js';
import { listBoundaryTexts } from '../../solving/input-model/pattern-sampler.js';

const MAX_TEXTS_PER_KIND = 32;

/**
 * If `term` is `matches(text, pattern)`, returns conditions that set `text` to the boundary texts of the pattern. If
 * `requiredTruth` is defined, only texts that give `term` that value are used.
 */
export function getPatternBoundaryConditions(term: Term, requiredTruth: boolean | undefined): Term[] {
  const { text, pattern } = findTestedPattern(term) ?? {};
  if (!text || !pattern?.automaton) return [];
  return Object.values(listBoundaryTexts(pattern.automaton)).flatMap((texts) => {
    const usable = texts.filter(
      (value) => requiredTruth === undefined || tryWithinStepLimit(pattern.isMatch, value) === requiredTruth,
    );
    // Take the first texts, and an evenly spaced sample of the others.
    const stride = Math.ceil((2 * usable.length) / MAX_TEXTS_PER_KIND);
    return usable
      .filter((_, i) => usable.length <= MAX_TEXTS_PER_KIND || i < MAX_TEXTS_PER_KIND / 2 || i % stride === 0)
      .map((value) => compare('=', text, constant(value, STRING)));
  });
}
