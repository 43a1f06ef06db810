// Adapts the size of random inputs to the cost of evaluating the specification on them.
import { MAX_EVALUATION_STEPS } from '../../logic/limits.js';

/** The step limit of every second candidate, initially. */
const INITIAL_BASE_STEPS = 10_000;
/** The base doubles after this many consecutive candidates exceed their limits, since the space has no cheap inputs. */
const MAX_CONSECUTIVE_OVERRUNS = 24;

/**
 * Gives each random candidate a step limit from the ruler sequence, as Luby restarts do: one candidate in 2^k may take
 * 2^k times the base. Expensive inputs therefore still occur, and each order of magnitude of cost takes the same time.
 */
export class CandidateBudget {
  private baseSteps: number = INITIAL_BASE_STEPS;
  private candidateCount: number = 0;
  private overrunCount: number = 0;

  nextStepLimit(): number {
    const count = ++this.candidateCount;
    return Math.min(MAX_EVALUATION_STEPS, this.baseSteps * ((count & -count) >>> 0));
  }

  recordCandidate(exceededLimit: boolean): void {
    this.overrunCount = exceededLimit ? this.overrunCount + 1 : 0;
    if (this.overrunCount < MAX_CONSECUTIVE_OVERRUNS) return;
    this.baseSteps *= 2;
    this.overrunCount = 0;
  }
}
