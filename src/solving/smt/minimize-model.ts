// Model minimization: greedy satisfaction of prioritized soft constraints, and per-variable shrinking with the
// evaluator.
import { getEvaluationStepCount } from '../../logic/evaluate.js';
import * as exact from '../../logic/values/number.js';
import type { Num } from '../../logic/values/number.js';
import type { Value } from '../../logic/values/value.js';
import type { ModelValidator } from './assertion.js';
import type { UnknownRole } from './encoding/fresh-values.js';
import {
  createLiteral,
  encodeIntervalConstraint,
  isBetween,
  isIntegral,
  isLessOrEqual,
  multiply,
} from './formulas/arithmetic.js';
import { conjoinAll, disjoinAll, type Expr, SMT_TRUE } from './formulas/formula.js';
import type { EncodedProblem } from './problem.js';
import type { Model } from './z3/model-parser.js';

const toCodePoint = (character: string): number => character.codePointAt(0)!;
const LETTERS = [[toCodePoint('a'), toCodePoint('z')]] as const;
const ALPHANUMERIC = [...LETTERS, [toCodePoint('A'), toCodePoint('Z')], [toCodePoint('0'), toCodePoint('9')]] as const;
const PRINTABLE = [[toCodePoint('!'), toCodePoint('~')]] as const;
/** All code points except control characters and surrogates. */
const TEXT = [
  [toCodePoint(' '), toCodePoint('~')],
  [0xa1, 0xd7ff],
  [0xe000, 0x10ffff],
] as const;
const PREFERRED_MAX_MAGNITUDE = 1_000_000;
/** Maximum number of candidate evaluations in one shrinking pass over a model. */
const MAX_SHRINK_EVALUATIONS = 300;
/** Maximum number of evaluator steps in one shrinking pass. */
const MAX_SHRINK_STEPS = 3_000_000;

/** A preference on the values of the unknowns that have `role`, as a predicate and as an SMT formula. */
interface SoftConstraint {
  readonly role: UnknownRole;
  isSatisfied(value: Num): boolean;
  toFormula(unknown: Expr): Expr;
}

function createMagnitudeConstraint(role: UnknownRole, limit: number): SoftConstraint {
  return {
    role,
    isSatisfied: (value) => exact.compareNumbers(exact.abs(value), limit) <= 0,
    toFormula: (unknown) => isBetween(createLiteral(-limit), unknown, createLiteral(limit)),
  };
}

function createCharacterConstraint(intervals: readonly (readonly [number, number])[]): SoftConstraint {
  return {
    role: 'char',
    isSatisfied: (value) => intervals.some(([low, high]) => low <= (value as number) && (value as number) <= high),
    toFormula: (unknown) =>
      disjoinAll(intervals.map(([low, high]) => encodeIntervalConstraint(unknown, { low, high }))),
  };
}

function createPrecisionConstraint(decimalDigits: number): SoftConstraint {
  return {
    role: 'number',
    isSatisfied: (value) => exact.isInteger(exact.multiply(value, 10 ** decimalDigits)),
    toFormula: (unknown) => isIntegral(multiply(unknown, createLiteral(10 ** decimalDigits))),
  };
}

/** Returns lists of alternative soft constraints, each ordered from most to least preferred. */
function getPreferenceLists(preferSmall: boolean): SoftConstraint[][] {
  const selectConstraints = (ifPreferSmall: SoftConstraint[], unconditional: SoftConstraint[]): SoftConstraint[] =>
    preferSmall ? [...ifPreferSmall, ...unconditional] : unconditional;
  return [
    selectConstraints(
      [1, 2, 3, 5].map((limit) => createMagnitudeConstraint('size', limit)),
      [],
    ),
    selectConstraints([createPrecisionConstraint(0)], [createPrecisionConstraint(2), createPrecisionConstraint(6)]),
    selectConstraints(
      [10, 1000].map((limit) => createMagnitudeConstraint('number', limit)),
      [createMagnitudeConstraint('number', PREFERRED_MAX_MAGNITUDE), createMagnitudeConstraint('number', 2 ** 31 - 1)],
    ),
    selectConstraints(
      [createCharacterConstraint(LETTERS)],
      [createCharacterConstraint(ALPHANUMERIC), createCharacterConstraint(PRINTABLE), createCharacterConstraint(TEXT)],
    ),
  ];
}

/** The values decoded from `model`, with the unknowns (`leaves`) that were read to decode them. */
interface DecodedModel {
  readonly model: Model;
  readonly values: readonly Value[];
  readonly leaves: readonly { readonly unknown: Expr; readonly role: UnknownRole; readonly value: Num | boolean }[];
}

function getDefaultValue(unknown: Expr, role: UnknownRole): Num | boolean {
  if (unknown.sort === 'Bool') return false;
  return Math.max(unknown.low, Math.min(unknown.high, role === 'char' ? toCodePoint('a') : 0));
}

/** Returns replacement candidates for `value`, simplest first. */
function getShrinkCandidates(unknown: Expr, role: UnknownRole, value: Num): Num[] {
  if (role === 'char') return Array.from('abcdexyz0_', toCodePoint);
  const base = getDefaultValue(unknown, role) as number;
  const sign = exact.compareNumbers(value, 0);
  const rounded = [1, 10, 100, 10_000].flatMap((scale) =>
    [exact.floor, exact.ceiling].map((round) => exact.divide(round(exact.multiply(value, scale)), scale)!),
  );
  const smallValues = [0, 1, 2, 3, 5, 10, 100, 1000].map((step) => base + sign * step);
  const smaller = smallValues.filter((other) => exact.compareNumbers(Math.abs(other), exact.abs(value)) < 0);
  return exact.isInteger(value) ? smaller : [...smaller, ...rounded];
}

/**
 * Returns the values of a minimized version of `initialModel`, or undefined if that model fails validation. `findModel`
 * returns a model that also satisfies the formula `extra`. `validateSolverModel` may be weaker than `validate`, because
 * it is applied only to models that Z3 produced.
 */
export function minimizeModel(
  problem: EncodedProblem,
  initialModel: Model,
  preferSmall: boolean,
  validate: ModelValidator,
  findModel: (extra: Expr) => Model | undefined,
  validateSolverModel: ModelValidator = validate,
): readonly Value[] | undefined {
  const decodeAndValidate = (
    model: Model | undefined,
    validator: ModelValidator = validateSolverModel,
  ): DecodedModel | undefined => {
    if (!model) return undefined;
    const leaves: DecodedModel['leaves'][number][] = [];
    const values = problem.buildNodes(Infinity, () =>
      problem.encoder.decodeValues((unknown, role) => {
        const value = model.get(unknown.name) ?? getDefaultValue(unknown, role);
        leaves.push({ unknown, role, value });
        return value;
      }),
    );
    return validator(values) ? { model, values, leaves } : undefined;
  };
  const preferenceLists = getPreferenceLists(preferSmall);
  const isMinimal = (role: UnknownRole, value: Num): boolean =>
    role === 'char'
      ? createCharacterConstraint(preferSmall ? LETTERS : ALPHANUMERIC).isSatisfied(value)
      : !preferSmall && preferenceLists.every(([best]) => best?.role !== role || best.isSatisfied(value));

  /**
   * Shrinks one unknown at a time. Evaluation is cheaper than a query, and succeeds for the other unknowns when one
   * cannot satisfy a soft constraint.
   */
  const shrinkLeaves = (decoded: DecodedModel): DecodedModel => {
    let remainingEvaluations = MAX_SHRINK_EVALUATIONS;
    const stepLimit = getEvaluationStepCount() + MAX_SHRINK_STEPS;
    for (const { unknown, role, value } of decoded.leaves) {
      if (role === 'choice' || isMinimal(role, value as Num)) continue;
      for (const other of getShrinkCandidates(unknown, role, value as Num)) {
        const improved =
          remainingEvaluations-- > 0 &&
          getEvaluationStepCount() < stepLimit &&
          decodeAndValidate(new Map(decoded.model).set(unknown.name, other), validate);
        if (!improved) continue;
        decoded = improved;
        break;
      }
    }
    return decoded;
  };

  const initialDecoded = decodeAndValidate(initialModel);
  if (!initialDecoded) return undefined;
  let decoded = shrinkLeaves(initialDecoded);
  const unconstrained = decoded;
  const accepted: SoftConstraint[] = [];
  for (const preferenceList of preferenceLists) {
    for (const constraint of preferenceList) {
      const isSatisfied = decoded.leaves.every(
        ({ role, value }) => role !== constraint.role || constraint.isSatisfied(value as Num),
      );
      const improved = isSatisfied
        ? decoded
        : decodeAndValidate(
            findModel(problem.buildNodes(Infinity, () => encodeSoftConstraints([...accepted, constraint], decoded))),
          );
      if (!improved) continue;
      decoded = improved;
      accepted.push(constraint);
      break;
    }
  }
  return (decoded === unconstrained ? decoded : shrinkLeaves(decoded)).values;
}

/**
 * Applies `constraints` to the unknowns in `leaves`. Collection sizes may not increase, which keeps the set of relevant
 * unknowns nearly fixed.
 */
function encodeSoftConstraints(constraints: readonly SoftConstraint[], { leaves }: DecodedModel): Expr {
  return conjoinAll(
    leaves.flatMap(({ unknown, role, value }) => [
      role === 'size' ? isLessOrEqual(unknown, createLiteral(value as Num)) : SMT_TRUE,
      ...constraints.flatMap((constraint) => (constraint.role === role ? constraint.toFormula(unknown) : [])),
    ]),
  );
}
