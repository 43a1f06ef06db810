import type { Trace } from '../flow/graph.js';
import type { Case } from '../generation/case-generator.js';

/** Supplies the cases of one property. */
export interface CaseSource {
  /** Returns undefined when the source is exhausted. */
  nextCase(): Case | undefined;
  /** Receives the trace of each judged case, for coverage-guided generation. */
  recordTrace?(testCase: Case, trace: Trace): void;
}

export function toCaseSource(cases: Iterable<Case>): CaseSource {
  const iterator = cases[Symbol.iterator]();
  return { nextCase: () => iterator.next().value as Case | undefined };
}
