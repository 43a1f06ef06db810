import type { Value } from '../logic/values/value.js';
import type { Process } from '../sofl/specification.js';
import type { Span } from '../source/source-file.js';
import type { Contract, Execution, Target, TargetOptions } from '../targets/target.js';

export type MutationOperator =
  | 'arithmetic'
  | 'assignment'
  | 'relational'
  | 'logical'
  | 'condition'
  | 'unary'
  | 'number'
  | 'string'
  | 'boolean'
  | 'array'
  | 'regex'
  | 'method'
  | 'statement';

/** A copy of the implementation in which `replacement` stands for the text of `span`. */
export interface Mutant {
  /** The index in `MutationSubject.mutants`. */
  readonly id: number;
  readonly span: Span;
  readonly operator: MutationOperator;
  /** Empty if a statement is deleted. */
  readonly replacement: string;
}

export interface EquivalenceResult {
  /** True if the mutant is proved to give the same results as the original on all valid inputs. */
  readonly isEquivalent: boolean;
  /** Inputs on which the solver predicts a difference. */
  readonly inputs: readonly (readonly Value[])[];
}

/** Runs the mutants as implementations of one process. */
export interface MutantRunner {
  /** Returns the IDs of the mutants that the original can have reached in `executions`, its runs on `runInputs`. */
  findReachedMutants(
    runInputs: readonly (readonly Value[])[],
    executions: readonly Execution[],
  ): Promise<(readonly number[])[]>;
  /** Returns a target for `mutant`, which needs no `close` call. `stepLimitFactor` scales its step limit. */
  createTarget(mutant: Mutant, stepLimitFactor: number): Target;
  checkEquivalence?(mutant: Mutant, pre: Contract['pre']): EquivalenceResult;
  close(): Promise<void>;
}

/** An implementation with its mutants, in source order. */
export interface MutationSubject {
  readonly mutants: readonly Mutant[];
  /** `original` is the target for the unchanged implementation of `process`. */
  createRunner(process: Process, original: Target, options: TargetOptions): MutantRunner;
}

export function getSpanText({ file, start, end }: Span): string {
  return file.text.slice(start, end);
}
