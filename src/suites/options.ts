import type { Strategy } from '../generation/model/input-space.js';
import type { IncompleteReason } from '../scenarios/incomplete.js';
import type { ProcessSelection } from '../scenarios/select-processes.js';

export const DEFAULT_SEED = 1;
export const DEFAULT_CASES = { generate: 100, test: 1000 } as const;
export const STRATEGIES: readonly Strategy[] = ['all', 'input', 'output', 'vibration'];
export const MAX_CASES = 100_000_000;
export const DEFAULT_SEQUENCES = 200;
export const DEFAULT_STEPS = 50;
export const MAX_SEQUENCES = 1_000_000;
export const MAX_SEQUENCE_STEPS = 10_000;
export const MAX_SEED = 2 ** 32 - 1;

/** Receives the messages of a suite that is being written. */
export interface SuiteListeners {
  readonly onNote: (message: string) => void;
  /** Called for each scenario that has no case in the suite and is not proved infeasible. */
  readonly onIncomplete?: (reason: IncompleteReason) => void;
}

export interface ToleranceOption {
  /** The relative error that a real result may have in addition to rounding, from 0 to less than 1. Default: 0. */
  readonly tolerance?: number | undefined;
}

export interface SequenceOptions {
  /** The number of call sequences for a live system. */
  readonly sequences?: number | undefined;
  /** Maximum number of calls per sequence, after `Init`. */
  readonly steps?: number | undefined;
}

export interface GenerateOptions extends ProcessSelection, SequenceOptions {
  /** Maximum number of cases per process. */
  readonly cases?: number | undefined;
  readonly seed?: number | undefined;
  readonly strategy?: Strategy | undefined;
  /** Generates unbounded numbers up to the target's limits, or up to 32 bits if there is no target. */
  readonly extremes?: boolean | undefined;
}
