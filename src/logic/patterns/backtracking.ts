// A backtracking matcher in continuation-passing style, as the ECMAScript specification defines one, for patterns that
// have no exact automaton. Unlike `RegExp`, it charges steps, so that an exponential search ends at the step limit.
import { createRequire } from 'node:module';
import type { AST } from '@eslint-community/regexpp';
import { chargeSteps } from '../limits.js';

/** The start and end offset of each group that has matched. */
type Captures = ReadonlyMap<AST.CapturingGroup, readonly [start: number, end: number]>;
/** Returns the captures of a complete match, or undefined if the rest of the pattern fails at `offset`. */
type Continuation = (offset: number, captures: Captures) => Captures | undefined;
type Matcher = (text: string, offset: number, captures: Captures, next: Continuation) => Captures | undefined;

interface Mode {
  readonly flags: string;
  /** True inside a lookbehind, which matches from right to left. */
  readonly isBackward: boolean;
}

/** The cost of one call of a native regular expression, relative to a step of compiled code. */
const STEPS_PER_TEST = 8;

/** Compiles `source`, which has no choice point, to a native regular expression. */
function compileAtom(source: string, { flags, isBackward }: Mode): Matcher {
  const expression = new RegExp(isBackward ? `(?<=(${source}))` : `(${source})`, `${flags}uy`);
  return (text, offset, captures, next) => {
    chargeSteps(STEPS_PER_TEST);
    expression.lastIndex = offset;
    const length = expression.exec(text)?.[1]!.length;
    return length === undefined ? undefined : next(isBackward ? offset - length : offset + length, captures);
  };
}

function compileAlternatives(alternatives: readonly AST.Alternative[], mode: Mode): Matcher {
  const matchers = alternatives.map(({ elements }) =>
    (mode.isBackward ? elements.toReversed() : elements)
      .map((element) => compileElement(element, mode))
      .reduceRight<Matcher>(
        (rest, first) => (text, offset, captures, next) =>
          first(text, offset, captures, (middle, inner) => rest(text, middle, inner, next)),
        (_, offset, captures, next) => next(offset, captures),
      ),
  );
  return (text, offset, captures, next) => {
    for (const matcher of matchers) {
      chargeSteps(1);
      const result = matcher(text, offset, captures, next);
      if (result) return result;
    }
    return undefined;
  };
}

function compileQuantifier({ element, min, max, greedy }: AST.Quantifier, mode: Mode): Matcher {
  const matchElement = compileElement(element, mode);
  const isOutside = ([{ start }]: [AST.CapturingGroup, unknown]): boolean =>
    start < element.start || start >= element.end;
  return (text, start, initialCaptures, next) => {
    const matchFrom = (count: number, offset: number, captures: Captures): Captures | undefined => {
      // Each iteration resets the groups inside it, and an optional iteration must not be empty.
      const matchAgain = (): Captures | undefined =>
        matchElement(text, offset, new Map(captures.entries().filter(isOutside)), (end, inner) =>
          end === offset && count >= min ? undefined : matchFrom(count + 1, end, inner),
        );
      chargeSteps(STEPS_PER_TEST);
      if (count === max) return next(offset, captures);
      if (count < min) return matchAgain();
      return greedy ? (matchAgain() ?? next(offset, captures)) : (next(offset, captures) ?? matchAgain());
    };
    return matchFrom(0, start, initialCaptures);
  };
}

function applyModifiers(flags: string, modifiers: AST.Modifiers | null): string {
  const enabled = new Set(flags + (modifiers?.add.raw ?? ''));
  return [...enabled.difference(new Set(modifiers?.remove?.raw))].join('');
}

function compileElement(element: AST.Element, mode: Mode): Matcher {
  switch (element.type) {
    case 'Quantifier':
      return compileQuantifier(element, mode);
    case 'Group':
      return compileAlternatives(element.alternatives, {
        ...mode,
        flags: applyModifiers(mode.flags, element.modifiers),
      });
    case 'CapturingGroup': {
      const matchBody = compileAlternatives(element.alternatives, mode);
      return (text, start, captures, next) =>
        matchBody(text, start, captures, (end, inner) =>
          next(end, new Map(inner).set(element, [Math.min(start, end), Math.max(start, end)])),
        );
    }
    case 'Backreference':
      return (text, offset, captures, next) => {
        const [start, end] = [element.resolved].flat().flatMap((group) => captures.get(group) ?? []);
        const captured = start === undefined ? '' : text.slice(start, end);
        chargeSteps(STEPS_PER_TEST * captured.length);
        return compileAtom(RegExp.escape(captured), mode)(text, offset, captures, next);
      };
    case 'Assertion': {
      if (!('alternatives' in element)) return compileAtom(element.raw, mode);
      const matchBody = compileAlternatives(element.alternatives, {
        ...mode,
        isBackward: element.kind === 'lookbehind',
      });
      return (text, offset, captures, next) => {
        const found = matchBody(text, offset, captures, (_, inner) => inner);
        return element.negate === (found === undefined) ? next(offset, found ?? captures) : undefined;
      };
    }
    default:
      return compileAtom(element.raw, mode);
  }
}

/** Returns a test of whether the valid pattern `source` matches a whole text. */
export function compileBacktrackingMatcher(source: string): (text: string) => boolean {
  const { RegExpParser }: typeof import('@eslint-community/regexpp') = createRequire(import.meta.url)(
    '@eslint-community/regexpp',
  );
  const { alternatives } = new RegExpParser().parsePattern(source, 0, source.length, { unicode: true });
  const matchPattern = compileAlternatives(alternatives, { flags: '', isBackward: false });
  return (text) =>
    matchPattern(text, 0, new Map(), (end, captures) => (end === text.length ? captures : undefined)) !== undefined;
}
