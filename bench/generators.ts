// The generators under comparison. Each returns at most `count` valid cases of a subject.
import * as fc from 'fast-check';
import { CaseGenerator } from '../src/generation/case-generator.js';
import { Random } from '../src/solving/random.js';
import type { Strategy } from '../src/generation/model/input-space.js';
import { and, compare, constant, or, reference } from '../src/logic/terms/build.js';
import { getSolverStepCount, runSolverSession } from '../src/solving/smt/solve.js';
import type { Subject, Suite } from './subject.js';

export type Generator = (subject: Subject, count: number, seed: number) => Promise<Suite>;

/** Gap and invalid cases count toward `count`, although they cannot detect a fault. */
function createVibratoGenerator(strategy: Strategy): Generator {
  return async ({ form }, count, seed) => {
    const cases = new CaseGenerator(form, { seed, strategy });
    const suite = [];
    for (let i = 0, next; i < count && (next = cases.nextCase()); i++) if (next.scenario) suite.push(next.inputValues);
    return suite;
  };
}

/**
 * Returns the valid inputs that `fc.assert` generates, including its bias. Invalid inputs do not count toward
 * `numRuns`.
 */
export async function collectFastCheckInputs(
  { arbitrary, pre }: Subject,
  numRuns: number,
  seed: number,
): Promise<unknown[][]> {
  const inputs: unknown[][] = [];
  const property = fc.property(arbitrary, (inputValues: unknown[]) => {
    fc.pre(pre(...inputValues));
    inputs.push(inputValues);
  });
  await fc.assert(property, { seed, numRuns });
  return inputs;
}

/**
 * Greedy all-pairs (AETG-style) generation over `sqrt(count)` values per parameter, sampled from the subject's
 * arbitrary.
 */
const generatePairwise: Generator = async (subject, count, seed) => {
  const random = new Random(seed);
  const levels = Math.ceil(Math.sqrt(count));
  const sampled = await collectFastCheckInputs(subject, levels, seed);
  const width = sampled[0].length;
  const covered = new Set<number>();
  const getPairKeys = (row: number[]) =>
    row.flatMap((a, i) => row.slice(0, i + 1).map((b, j) => ((i * width + j) * levels + a) * levels + b));
  const getRowInputs = (row: number[]) => row.map((level, i) => sampled[level][i]);
  const suite = [];
  for (let stalledRounds = 0; suite.length < count && stalledRounds < 20;) {
    const rows = Array.from({ length: 30 }, () => {
      const base = random.nextInt(0, levels - 1);
      return Array.from({ length: width }, () => (random.nextBoolean(0.3) ? base : random.nextInt(0, levels - 1)));
    });
    const scored = rows
      .filter((row) => subject.pre(...getRowInputs(row)))
      .map((row) => ({ row, gain: getPairKeys(row).filter((pair) => !covered.has(pair)).length }));
    const best = scored.toSorted((a, b) => b.gain - a.gain)[0];
    stalledRounds = best?.gain ? 0 : stalledRounds + 1;
    if (stalledRounds > 0) continue;
    for (const pair of getPairKeys(best.row)) covered.add(pair);
    suite.push(subject.fromNativeInputs(getRowInputs(best.row)));
  }
  return suite;
};

/** Solver step budget of the Z3 loop. Each blocking clause makes the next query slower. */
const MAX_Z3_LOOP_STEPS = 5_000_000;

/** Enumerates models of each test condition with Z3, adding a blocking clause after each model. */
const generateWithBlockingClauses: Generator = async ({ form }, count) => {
  const lists = form.scenarios.map(({ guard }) =>
    runSolverSession(form.inputVariables, and(form.assumption, form.pre, guard), (checkSat) => {
      const [models, blockingClauses] = [[], []];
      const stepLimit = getSolverStepCount() + MAX_Z3_LOOP_STEPS / form.scenarios.length;
      while (models.length < Math.ceil(count / form.scenarios.length) && getSolverStepCount() < stepLimit) {
        const result = checkSat(and(...blockingClauses));
        if (result.kind !== 'sat') break;
        models.push(result.values);
        blockingClauses.push(
          or(
            ...form.inputVariables.map((variable, i) =>
              compare('<>', reference(variable), constant(result.values[i], variable.type)),
            ),
          ),
        );
      }
      return models;
    }),
  );
  return Array.from({ length: count }, (_, i) => lists.flatMap((list) => (list[i] ? [list[i]] : [])))
    .flat()
    .slice(0, count);
};

export const GENERATORS: Record<string, Generator> = {
  Vibrato: createVibratoGenerator('all'),
  'No vibration': createVibratoGenerator('input'),
  'fast-check': async (subject, count, seed) =>
    (await collectFastCheckInputs(subject, count, seed)).map(subject.fromNativeInputs),
  Pairwise: generatePairwise,
  'Z3 loop': generateWithBlockingClauses,
};
