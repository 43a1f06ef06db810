import type { Term, Variable } from '../../logic/terms/term.js';
import type { Value } from '../../logic/values/value.js';

/** A subset of the input space that requires its own cases, such as the test condition of a scenario. */
export interface Partition {
  readonly guard: Term;
  /** Disjuncts of the partition's condition. Each requires a case. */
  readonly disjuncts: readonly Term[];
  /**
   * Input-only subterms that determine the expected results in this partition. Their atomic predicates are also
   * vibrated.
   */
  readonly resultSubterms: readonly Term[];
  /** True if equal values of `resultSubterms` imply equal results, even across partitions. */
  readonly isDeterministic: boolean;
}

/** The result variables and their constraints, for output-driven generation. */
export interface OutputModel {
  readonly variables: readonly Variable[];
  /** For each partition, the condition that relates the results to the input variables. */
  readonly definingConditions: readonly Term[];
  /** Returns results that the partition allows for `values`, or `undefined` if none are found. */
  readonly findResults: (values: readonly Value[], partitionIndex: number) => readonly Value[] | undefined;
  /** Like `findResults`, but also returns `undefined` while the average cost of its calls is over budget. */
  readonly computeResults: (values: readonly Value[], partitionIndex: number) => readonly Value[] | undefined;
}

/** The assignments to `variables` that satisfy `condition` and the guard of some partition. */
export interface InputSpace {
  readonly variables: readonly Variable[];
  readonly condition: Term;
  readonly partitions: readonly Partition[];
  readonly outputs?: OutputModel;
}

export type SampleOrigin = 'input' | 'output' | 'vibration';
export type Strategy = 'all' | SampleOrigin;

export interface Sample {
  readonly values: readonly Value[];
  readonly partitionIndex: number;
  readonly origin: SampleOrigin;
  /** True if the sample was generated from execution feedback. */
  readonly isFeedbackDirected?: boolean | undefined;
}

export interface SamplingOptions {
  /**
   * The samples of an earlier run on an equal space that did not come from feedback. If it is empty, the sampler fills
   * it. Otherwise its samples are emitted in place of searching for them and selecting them again.
   */
  readonly sampleCache?: Sample[] | undefined;
  readonly seed: number;
  readonly strategy?: Strategy | undefined;
  /** Maximum magnitude of unbounded integers. If absent, they stay within the default magnitude limit. */
  readonly extremes?: number | undefined;
  /** If true, random characters are visible ASCII. Otherwise they are any text, and with `extremes` also astral. */
  readonly isTokenBased?: boolean | undefined;
  /** The literals of the implementation. */
  readonly dictionary?: readonly (string | number)[] | undefined;
  /** Called with each candidate that is rejected because its evaluation exceeds a limit. */
  readonly onLimitExceeded?: ((values: readonly Value[]) => void) | undefined;
}
