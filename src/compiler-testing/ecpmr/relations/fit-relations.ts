import type { Term } from '../../../logic/terms/term.js';
import type { EquivalenceClass } from '../../../snl/paths/equivalence-classes.js';
import type { InferredRelation, IoValue } from '../../result.js';
import type { AnalyzedProgram } from './analyzed-program.js';
import { applyTransform, type InputTransform } from './input-transforms.js';

/** The follow-up run's outputs as a function of the source run's outputs. */
export type OutputRelation =
  | { readonly kind: 'same' | 'prefix' }
  /** For each listed `outputIndex`, the follow-up output is `scale` times the source output, plus `offset`. */
  | { readonly kind: 'affine'; readonly outputs: readonly { outputIndex: number; scale: number; offset: number }[] };

/** The classes of a source run and a follow-up run. */
export type ClassPair = readonly [EquivalenceClass, EquivalenceClass];

/** A condition on the source run's inputs, over the classes' variables. */
export interface InputGuard {
  readonly term: Term;
  isSatisfiedBy(input: readonly number[]): boolean;
}

/** A metamorphic relation that holds on the samples but is not yet confirmed. */
export interface CandidateRelation {
  readonly kind: InferredRelation['kind'];
  readonly transform: InputTransform;
  readonly outputRelation: OutputRelation;
  /** The inputs on which it holds: those that satisfy a guard, or those in the listed class pairs. */
  readonly scope: InputGuard | readonly ClassPair[];
  /**
   * Ranking score. It is higher for a relation that covers more inputs and outputs, and for one that crosses classes.
   */
  readonly score: number;
}

interface RunPair {
  readonly input: readonly number[];
  readonly pair: ClassPair | undefined;
  readonly source: readonly IoValue[];
  readonly followUp: readonly IoValue[];
}

/** Minimum number of run pairs needed to accept a relation; fewer could match by chance. */
const MIN_SUPPORT = 4;
const MAX_RELATED_OUTPUTS = 6;

function satisfiesRelation(outputRelation: OutputRelation, { source, followUp }: RunPair): boolean {
  if (outputRelation.kind === 'affine') {
    return outputRelation.outputs.every(
      ({ outputIndex, scale, offset }) =>
        typeof source[outputIndex] === 'number' && followUp[outputIndex] === scale * source[outputIndex] + offset,
    );
  }
  return (
    (outputRelation.kind === 'prefix' || followUp.length === source.length) &&
    followUp.every((ioValue, i) => ioValue === source[i])
  );
}

/** Fits an affine function to each output. A constant output fits any scale, so it is only reported as unchanged. */
function fitAffineRelation(runPairs: readonly RunPair[]): OutputRelation | undefined {
  const first = runPairs[0]!;
  const outputs = first.source.slice(0, MAX_RELATED_OUTPUTS).flatMap((x, outputIndex) => {
    const other = runPairs.find(({ source }) => source[outputIndex] !== x);
    const y = Number(first.followUp[outputIndex]);
    const scale = other
      ? (Number(other.followUp[outputIndex]) - y) / (Number(other.source[outputIndex]) - Number(x))
      : 1;
    const output = { outputIndex, scale, offset: y - scale * Number(x) };
    const isInformative = Number.isInteger(scale) && scale !== 0 && (other || output.offset === 0);
    return isInformative &&
      runPairs.every((runPair) => satisfiesRelation({ kind: 'affine', outputs: [output] }, runPair))
      ? [output]
      : [];
  });
  return outputs.length > 0 ? { kind: 'affine', outputs } : undefined;
}

/**
 * Scores `outputRelation` on the run pairs in `support`, out of `sampleCount` source inputs. Returns 0 if fewer than
 * `MIN_SUPPORT` pairs are informative.
 */
function scoreRelation(outputRelation: OutputRelation, support: readonly RunPair[], sampleCount: number): number {
  const informativePairs = support.filter(
    ({ source, followUp }) =>
      followUp.length > 0 && (outputRelation.kind !== 'prefix' || followUp.length < source.length),
  );
  if (informativePairs.length < MIN_SUPPORT) return 0;
  const outputs = Math.min(MAX_RELATED_OUTPUTS, Math.max(...support.map(({ source }) => source.length)));
  const outputFraction = outputRelation.kind === 'affine' ? outputRelation.outputs.length / outputs : 1;
  const crossesClasses = support.some(({ pair }) => pair && pair[0] !== pair[1]);
  return (informativePairs.length / sampleCount) * outputFraction ** 2 * (crossesClasses ? 2 : 1);
}

/**
 * Returns the output relations that hold on `sources` under `transform`, each with its scope. Simpler candidates come
 * first, to win ties on `score`.
 */
export function fitCandidateRelations(
  analyzedProgram: AnalyzedProgram,
  transform: InputTransform,
  sources: readonly (readonly number[])[],
  guards: readonly InputGuard[],
): CandidateRelation[] {
  const runPairs = sources.flatMap((input): RunPair[] => {
    const followUpInput = applyTransform(transform, input);
    const [source, followUp] = [analyzedProgram.runReference(input), analyzedProgram.runReference(followUpInput)];
    if (!source || !followUp || source.input.join() === followUp.input.join()) return [];
    const [first, second] = [analyzedProgram.findClass(source), analyzedProgram.findClass(followUp)];
    return [{ input, pair: first && second && [first, second], source: source.expected, followUp: followUp.expected }];
  });
  const byPair = Map.groupBy(
    runPairs.filter(({ pair }) => pair),
    ({ pair }) => pair!.map(({ id }) => id).join(),
  );
  const guarded = guards.map((guard) => runPairs.filter(({ input }) => guard.isSatisfiedBy(input)));
  const fitted = [...guarded, ...byPair.values()].flatMap(
    (group) => (group.length >= MIN_SUPPORT && fitAffineRelation(group)) || [],
  );
  const sequenceRelations: OutputRelation[] =
    transform.kind === 'shift' ? [{ kind: 'same' }, { kind: 'prefix' }] : [{ kind: 'same' }];
  const outputRelations = new Map(
    [...sequenceRelations, ...fitted].map((outputRelation) => [JSON.stringify(outputRelation), outputRelation]),
  );

  return [...outputRelations.values()].flatMap((outputRelation) => {
    const holdsOnAll = (group: readonly RunPair[]): boolean =>
      group.every((runPair) => satisfiesRelation(outputRelation, runPair));
    const kind = outputRelation.kind === 'prefix' ? 'prefix' : transform.kind;
    const createCandidate = (scope: CandidateRelation['scope'], support: readonly RunPair[]): CandidateRelation => {
      return { kind, transform, outputRelation, scope, score: scoreRelation(outputRelation, support, sources.length) };
    };
    const pairs = [...byPair.values()].filter(holdsOnAll);
    return [
      ...guards.flatMap((guard, i) => (holdsOnAll(guarded[i]!) ? createCandidate(guard, guarded[i]!) : [])),
      createCandidate(
        pairs.map(([first]) => first!.pair!),
        pairs.flat(),
      ),
    ];
  });
}
