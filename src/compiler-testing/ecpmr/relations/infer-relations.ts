import { compilePredicate } from '../../../logic/evaluate.js';
import { getConjuncts, TRUE } from '../../../logic/terms/build.js';
import { printTerm } from '../../../logic/terms/print.js';
import type { Variable } from '../../../logic/terms/term.js';
import { getReachableTerms } from '../../../logic/terms/traverse.js';
import { requireProgram } from '../../../snl/load.js';
import type { EquivalenceClass } from '../../../snl/paths/equivalence-classes.js';
import { Random } from '../../../solving/random.js';
import type { SourceFile } from '../../../source/source-file.js';
import type { InferenceResult, InferredRelation } from '../../result.js';
import { AnalyzedProgram, isTestableClass } from './analyzed-program.js';
import { confirmRelation, type RelationConfirmation } from './confirm-relation.js';
import { fitCandidateRelations, type CandidateRelation, type InputGuard } from './fit-relations.js';
import { applyTransform, generateTransforms } from './input-transforms.js';
import {
  deriveProgramSignature,
  parseRelation,
  printInputRelation,
  printOutputRelation,
  printSpecification,
  type ProgramSignature,
} from './print-relation.js';

interface ConfirmedRelation {
  readonly summary: InferredRelation;
  readonly confirmation: RelationConfirmation;
}

export interface RelationInference {
  readonly relations: readonly ConfirmedRelation[];
  readonly specification: string;
  readonly notes: readonly string[];
}

const MAX_INPUTS = 8;
const SAMPLE_COUNT = 200;
/** Quick inference fits on this many source inputs, tests on twice as many others, and tries few transforms. */
const QUICK_SAMPLE_COUNT = 12;
const QUICK_TRANSFORM_COUNT = 8;
const MAX_GUARDS = 24;
const MAX_GUARD_TERMS = 9;
/** Limits per relation kind: candidates considered, candidates checked, and relations kept. */
const MAX_RANKED = 30;
const MAX_TRIED = 3;
const MAX_KEPT = 2;
/**
 * A candidate needs a score of `MIN_SCORE`; a second relation of the same kind needs `MIN_SCORE_RATIO` times the first
 * one's score.
 */
const MIN_SCORE = 0.05;
const MIN_SCORE_RATIO = 0.9;
const RELATION_KINDS = ['shift', 'reflection', 'scaling', 'permutation', 'prefix'] as const;

/**
 * Samples inputs around each class's representative, with small offsets to hit small classes and large offsets for
 * range.
 */
function sampleSourceInputs(classes: readonly EquivalenceClass[], inputCount: number, seed: number): number[][] {
  const random = new Random(seed);
  const inputs = Array.from({ length: SAMPLE_COUNT }, (_, n) => {
    const { values } = classes[n % classes.length]!;
    const maxOffset = n < classes.length ? 0 : random.pickElement([1, 3, 12, 40, 1000]);
    const commonOffset = random.nextBoolean(0.2) ? random.nextInt(-maxOffset, maxOffset) : undefined;
    const shouldPerturb = (i: number): boolean => i > 0 || inputCount === 1 || random.nextBoolean(0.5);
    return Array.from(
      { length: inputCount },
      (_, i) => (values[i] ?? 0) + (shouldPerturb(i) ? (commonOffset ?? random.nextInt(-maxOffset, maxOffset)) : 0),
    );
  });
  return [...new Map(inputs.map((input) => [input.join(), input])).values()];
}

/** Returns the guard `true`, followed by the distinct short atoms of the path conditions. */
function collectGuards(classes: readonly EquivalenceClass[], variables: readonly Variable[]): InputGuard[] {
  const atoms = classes
    .flatMap(({ condition }) => getConjuncts(condition))
    .filter((atom) => getReachableTerms(atom).size <= MAX_GUARD_TERMS);
  const distinct = new Map([TRUE, ...atoms].map((term) => [printTerm(term), term]));
  return [...distinct.values()]
    .slice(0, MAX_GUARDS)
    .map((term) => ({ term, isSatisfiedBy: compilePredicate(term, variables) }));
}

/** Returns the highest-scoring `candidates` of one kind that can be confirmed, at most one per transform. If `testInputs` is set, they are confirmed only on those source inputs. */
function confirmBestCandidates(
  candidates: readonly CandidateRelation[],
  signature: ProgramSignature,
  analyzedProgram: AnalyzedProgram,
  seed: number,
  testInputs?: readonly (readonly number[])[],
): ConfirmedRelation[] {
  const kept: (ConfirmedRelation & { candidate: CandidateRelation })[] = [];
  let triedCount = 0;
  for (const candidate of candidates.toSorted((a, b) => b.score - a.score).slice(0, MAX_RANKED)) {
    const { kind, outputRelation, transform, score } = candidate;
    if (
      triedCount === MAX_TRIED ||
      kept.length === MAX_KEPT ||
      score < MIN_SCORE_RATIO * (kept[0]?.candidate.score ?? 0)
    )
      break;
    const pre = kept.some((other) => other.candidate.transform === transform)
      ? undefined
      : printInputRelation(candidate, signature);
    if (pre === undefined) continue;
    const declared = {
      name: `${kind[0]!.toUpperCase()}${kind.slice(1)}${kept.length + 1}`,
      pre,
      post: printOutputRelation(outputRelation, signature),
    };
    const relation = parseRelation(signature, declared);
    if (!relation) continue;
    const confirmation = confirmRelation(
      relation,
      analyzedProgram,
      seed,
      testInputs?.map((input) => [...input, ...applyTransform(transform, input)]),
    );
    const { status, tupleCount: tuples } = confirmation;
    triedCount++;
    if (status === 'proved' || status === 'tested')
      kept.push({ candidate, confirmation, summary: { ...declared, kind, status, tuples } });
  }
  return kept;
}

/**
 * Fits candidate relations to runs within and across the equivalence classes, and returns those that are confirmed.
 * With `isQuick`, it samples fewer inputs and tries only the best candidate.
 */
export function inferProgramRelations(
  analyzedProgram: AnalyzedProgram,
  seed: number,
  isQuick: boolean = false,
): RelationInference {
  const testableClasses = analyzedProgram.classes.filter(isTestableClass);
  const hasCharacters = testableClasses.some(({ inputs, outputs }) =>
    [...inputs, ...outputs].some(({ type }) => type === 'char'),
  );
  const classes = hasCharacters ? [] : testableClasses.filter(({ inputs }) => inputs.length <= MAX_INPUTS);
  const signature = deriveProgramSignature(analyzedProgram, classes);
  const createResult = (relations: readonly ConfirmedRelation[], emptyReason: string): RelationInference => ({
    relations,
    specification: printSpecification(
      signature,
      relations.map(({ summary }) => summary),
    ),
    notes: [...analyzedProgram.bounds, ...(relations.length > 0 ? [] : [emptyReason])],
  });
  if (hasCharacters) return createResult([], 'relations are inferred only for programs that read and write integers');
  if (classes.length === 0)
    return createResult([], `no class was found whose runs are defined and read at most ${MAX_INPUTS} values`);
  const { variables } = signature;
  if (variables.length === 0) return createResult([], 'the program has no input for a relation to vary');

  const sources = sampleSourceInputs(classes, variables.length, seed);
  const testInputs = isQuick ? sources.splice(QUICK_SAMPLE_COUNT).slice(0, 2 * QUICK_SAMPLE_COUNT) : undefined;
  const transforms = generateTransforms(classes, variables.length).slice(
    0,
    isQuick ? QUICK_TRANSFORM_COUNT : undefined,
  );
  const guards = collectGuards(classes, variables);
  const isEligible = ({ scope, score }: CandidateRelation): boolean =>
    score >= MIN_SCORE &&
    ('term' in scope || scope.flat().every((equivalenceClass) => classes.includes(equivalenceClass)));
  const fitted = transforms.flatMap((transform) =>
    fitCandidateRelations(analyzedProgram, transform, sources, guards).filter(isEligible),
  );
  const candidates = isQuick ? fitted.toSorted((a, b) => b.score - a.score).slice(0, 1) : fitted;
  const relations = RELATION_KINDS.flatMap((kind) =>
    confirmBestCandidates(
      candidates.filter((item) => item.kind === kind),
      signature,
      analyzedProgram,
      seed,
      testInputs,
    ),
  );
  return createResult(relations, 'no shift, reflection, scaling, permutation or prefix was found to hold');
}

/**
 * Infers metamorphic relations of the SNL program in `file`, and prints them as a SOFL specification. Throws
 * `VibratoError` if the program has errors.
 */
export function inferRelations(file: SourceFile, { seed = 1 }: { readonly seed?: number } = {}): InferenceResult {
  const { relations, specification, notes } = inferProgramRelations(new AnalyzedProgram(requireProgram(file)), seed);
  return { file: file.name, seed, relations: relations.map(({ summary }) => summary), specification, notes };
}
