// Test-case reduction: greedily applies simplifying passes to a failing program until a fixed point, as in C-Reduce.
import { listStatements, removeUnusedDeclarations } from '../../snl/syntax/traverse.js';
import type { Program } from '../../snl/syntax/tree.js';
import { getFailingProgram, isSameFailure, type CompilerTestFailure } from '../differential-oracle.js';
import { findFeatureUses } from '../features/usage.js';
import { findImplementationDefined } from '../programs/implementation-defined.js';
import { createTestProgram, type TestProgram } from '../programs/test-program.js';
import type { IoValue } from '../result.js';
import { REDUCTION_PASSES } from './passes.js';

/** Budget of compilations per reduction. A timeout takes the full time limit, so it costs `TIMEOUT_COST`. */
const MAX_ATTEMPTS = 160;
const TIMEOUT_COST = 8;
/**
 * Budget of total candidate text length. Candidates rejected before compilation are cheap, but a long program has very
 * many.
 */
const MAX_CANDIDATE_TEXT = 10_000_000;

export interface ReductionOptions {
  /** Returns false if `candidate` should be discarded without compiling it. */
  isAdmissible(candidate: TestProgram): boolean;
  /** Compiles and runs `candidate`. Returns its failure, if any. */
  retestProgram(candidate: TestProgram): Promise<CompilerTestFailure | undefined>;
  /** Number of candidates to test concurrently. The result does not depend on it. */
  readonly concurrency: number;
}

export interface Reduction {
  readonly failure: CompilerTestFailure;
  readonly attempts: number;
  /** The last candidate that failed in each other way than the original. */
  readonly otherFailures: readonly CompilerTestFailure[];
}

type Candidate = readonly [Program, readonly IoValue[]];

/** Returns a lexicographic sort key: line count, word count, feature use count, text length, input magnitude. */
function getSizeKey({ checked, text, runs: [run] }: TestProgram): number[] {
  const getMagnitude = (ioValue: IoValue): number => (typeof ioValue === 'number' ? Math.abs(ioValue - 0.25) : 0);
  return [
    text.split('\n').length,
    text.split(' ').length,
    findFeatureUses(checked).length,
    text.length,
    (run?.input ?? []).reduce<number>((sum, ioValue) => sum + getMagnitude(ioValue), 0),
  ];
}

function isSmaller(a: TestProgram, b: TestProgram): boolean {
  const other = getSizeKey(b);
  return (
    (getSizeKey(a)
      .map((size, i) => size - other[i]!)
      .find((difference) => difference !== 0) ?? 0) < 0
  );
}

/**
 * Removes from `input` the values of the `read` statements that were deleted between `before` and `after`, assuming
 * each `read` executed once.
 */
function removeDeletedReads(before: Program, after: Program, input: readonly IoValue[]): readonly IoValue[] {
  const listReadTargets = (program: Program): string[] =>
    listStatements(program).flatMap((statement) => (statement.kind === 'read' ? statement.target.name : []));
  const kept = listReadTargets(after);
  const isKept = listReadTargets(before).map((name) => name === kept[0] && kept.shift() !== undefined);
  return kept.length > 0 ? input : input.filter((_, i) => isKept[i] ?? true);
}

function* generateSmallerInputs(program: Program, input: readonly IoValue[]): Generator<Candidate> {
  for (const [i, ioValue] of input.entries()) {
    if (typeof ioValue !== 'number' || Math.abs(ioValue) < 100) continue;
    for (const value of [1, -1, Math.trunc(ioValue / 1000)]) yield [program, input.with(i, value)];
  }
}

/**
 * Minimizes the program and input of `start`, keeping the program valid, its run defined, and the failure reproducible.
 */
export async function reduceFailure(start: CompilerTestFailure, options: ReductionOptions): Promise<Reduction> {
  let best = start;
  let current = getFailingProgram(start);
  const otherFailures = new Map<string, CompilerTestFailure>();
  let [attempts, totalCost, candidateTextLength] = [0, 0, 0];
  const seen = new Set<string>();
  const allowsImplementationDefined = findImplementationDefined(current.checked).length > 0;
  const hasBudget = (): boolean => totalCost < MAX_ATTEMPTS && candidateTextLength < MAX_CANDIDATE_TEXT;
  const getCandidateKey = ({ text, runs }: TestProgram): string => `${text}${JSON.stringify(runs[0]?.input)}`;

  const createAdmissibleProgram = ([program, input]: Candidate): TestProgram | undefined => {
    const testProgram = createTestProgram(program, start.run ? [input] : []);
    if (!testProgram || testProgram.runs.length !== current.runs.length || seen.has(getCandidateKey(testProgram)))
      return undefined;
    if (testProgram.runs[0]?.stopsAt?.kind !== start.run?.stopsAt?.kind || !isSmaller(testProgram, current))
      return undefined;
    return (allowsImplementationDefined || findImplementationDefined(testProgram.checked).length === 0) &&
      options.isAdmissible(testProgram)
      ? testProgram
      : undefined;
  };

  /** Makes the first failing candidate at or after `startIndex` the current program, and returns its index. */
  const acceptFirstFailing = async (
    candidates: Iterable<Candidate>,
    startIndex: number,
  ): Promise<number | undefined> => {
    const queue = candidates[Symbol.iterator]();
    const pending: { testProgram: TestProgram; index: number; outcome: Promise<CompilerTestFailure | undefined> }[] =
      [];
    let [index, chargedIndex] = [-1, startIndex];
    const chargeTextBudget = (endIndex: number): void => {
      candidateTextLength += Math.max(0, endIndex - chargedIndex) * current.text.length;
      chargedIndex = endIndex;
    };
    const maxIndex = startIndex + (MAX_CANDIDATE_TEXT - candidateTextLength) / current.text.length;
    try {
      while (totalCost < MAX_ATTEMPTS) {
        for (let next; pending.length < options.concurrency && index < maxIndex && !(next = queue.next()).done;) {
          const testProgram = ++index >= startIndex && createAdmissibleProgram(next.value);
          if (
            !testProgram ||
            pending.some((other) => getCandidateKey(other.testProgram) === getCandidateKey(testProgram))
          )
            continue;
          const outcome = options.retestProgram(testProgram);
          // Prevents an unhandled rejection before `outcome` is awaited below.
          outcome.catch(() => {});
          pending.push({ testProgram, index, outcome });
        }
        const head = pending.shift();
        chargeTextBudget(head?.index ?? index);
        if (!head) break;
        const failure = await head.outcome;
        seen.add(getCandidateKey(head.testProgram));
        attempts++;
        totalCost += failure?.kind === 'timeout' ? TIMEOUT_COST : 1;
        if (!failure) continue;
        if (!isSameFailure(failure, start)) {
          otherFailures.set(`${failure.kind} ${failure.isCompileFailure}`, failure);
          continue;
        }
        [best, current] = [failure, head.testProgram];
        return head.index;
      }
      return undefined;
    } finally {
      await Promise.allSettled(pending.map(({ outcome }) => outcome));
    }
  };

  const getProgram = (): Program => current.checked.main.source;
  const getInput = (): readonly IoValue[] => current.runs[0]?.input ?? [];
  // Prune unused declarations in later passes only if the failure survives it: the fault may depend on one, or on the
  // memory layout.
  const prunedText = createTestProgram(removeUnusedDeclarations(getProgram()), [])?.text;
  await acceptFirstFailing([[removeUnusedDeclarations(getProgram()), getInput()]], 0);
  const pruneProgram = current.text === prunedText ? removeUnusedDeclarations : (program: Program): Program => program;

  const passes = [
    ...REDUCTION_PASSES.map(
      (pass) =>
        function* (): Generator<Candidate> {
          for (const edited of pass(getProgram()))
            yield [pruneProgram(edited), removeDeletedReads(getProgram(), edited, getInput())];
        },
    ),
    () => generateSmallerInputs(getProgram(), getInput()),
  ];
  for (let before; before !== current && hasBudget();) {
    before = current;
    for (const pass of passes) {
      let startIndex: number | undefined = 0;
      while (startIndex !== undefined && hasBudget()) startIndex = await acceptFirstFailing(pass(), startIndex);
    }
  }
  return { failure: best, attempts, otherFailures: [...otherFailures.values()] };
}
