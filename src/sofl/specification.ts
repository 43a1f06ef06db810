import { and, compare, reference } from '../logic/terms/build.js';
import type { Term, Variable } from '../logic/terms/term.js';
import type { Diagnostic } from '../source/diagnostic.js';
import type { SourceFile, Span } from '../source/source-file.js';

/** A parsed and checked specification. Only `diagnostics` is public API; the other members can change in any release. */
export interface Specification {
  /** The errors, warnings and notices of all files, in source order. */
  readonly diagnostics: readonly Diagnostic[];
  /** @internal */
  readonly files: readonly SourceFile[];
  /**
   * All processes in source order, including those that are not testable.
   * @internal
   */
  readonly processes: readonly Process[];
  /** @internal */
  readonly relations: readonly Relation[];
}

/**
 * `informal` contains natural-language text, `unspecified` has no postcondition, and `invalid` has an error or depends
 * on a declaration that has one.
 */
export type ProcessStatus = 'testable' | 'informal' | 'unspecified' | 'invalid';

export interface Store {
  readonly name: string;
  /** The pre-state variable. It is named `~name` for a `wr` store, and `name` for an `rd` store. */
  readonly before: Variable;
  /** The post-state variable of a `wr` store; undefined for an `rd` store. */
  readonly after: Variable | undefined;
}

/** A maximal set of stores that invariants connect, with the conjunction of those invariants. */
export interface StoreGroup {
  readonly variables: readonly Variable[];
  readonly invariant: Term;
}

/** A store that a call must leave unchanged. `samples` are in JSON notation; those at one index form a valid state. */
export interface FrameStore extends Variable {
  readonly samples: readonly unknown[];
}

/** The interface of a process that an implementation must provide. */
export interface Signature {
  readonly name: string;
  readonly inputs: readonly Variable[];
  readonly outputs: readonly Variable[];
  /** True if the last output is marked `rest`. */
  readonly rest: boolean;
  /** The `ext` list, in order. */
  readonly stores: readonly Store[];
  /**
   * Stores that are not in the `ext` list but share an invariant with it. A test case assigns them values, which
   * the implementation receives and must not change.
   */
  readonly unlisted: readonly Variable[];
  /** Returns all other stores that the process can see. It has none if its `ext` list is empty. */
  readonly getFrameGroups?: () => readonly StoreGroup[];
  /** Those stores with their samples. It replaces `getFrameGroups` in a signature that is sent to another process. */
  readonly frameStores?: readonly FrameStore[];
}

export interface Process extends Signature {
  readonly module: string;
  readonly span: Span;
  readonly status: ProcessStatus;
  /** The reason why `status` is not `testable`. */
  readonly reason: string | undefined;
  /** True if it declares a postcondition or scenarios, whether or not they can be tested. */
  readonly hasPostcondition: boolean;
  /** The invariants in its scope that are prose or are on data flows, and so are neither assumed nor required. */
  readonly ignoredInvariants: readonly Span[];
  /** Conditions assumed before every call: the state invariants, and that exactly one input port is bound. */
  readonly assumptions: readonly Term[];
  readonly pre: Term;
  readonly post: Term;
  /** The scenarios declared after `FSF:`, if any. `post` is their disjunction. */
  readonly declaredScenarios:
    readonly { readonly guard: Term; readonly defining: Term; readonly others: boolean }[] | undefined;
  /** Conditions required after every call: the state invariants, and that exactly one output port is bound. */
  readonly obligations: readonly Term[];
}

/** One run of a relation. It has its own copies of its process's variables, with names such as `s.n`. */
export interface RelationRun {
  readonly name: string;
  readonly process: Process;
  readonly inputVariables: readonly Variable[];
  readonly resultVariables: readonly Variable[];
  /**
   * Present if the run depends on the outputs of earlier runs. `inputs` replace the generated values of their
   * variables, and the run is made only if `condition` then holds.
   */
  readonly chain?: { readonly inputs: readonly ChainedInput[]; readonly condition: Term };
}

export interface ChainedInput {
  readonly variable: Variable;
  readonly value: Term;
}

export interface Relation {
  readonly name: string;
  readonly span: Span;
  /** The process of the first run. The relation is tested and reported with it. */
  readonly process: Process;
  readonly runs: readonly RelationRun[];
  /** The input relation without the `chain` of any run, conjoined with the assumptions and precondition of each run. */
  readonly pre: Term;
  /** The output relation. */
  readonly post: Term;
}

/**
 * Returns the variables that a test case assigns: inputs, pre-state, then unlisted stores. Arrays of input values use
 * this order.
 */
export function getInputVariables({ inputs, stores, unlisted }: Signature): Variable[] {
  return [...inputs, ...stores.map(({ before }) => before), ...unlisted];
}

/**
 * Returns the variables that an implementation produces: outputs, then post-state. Arrays of result values use this
 * order.
 */
export function getResultVariables({ outputs, stores }: Signature): Variable[] {
  return [...outputs, ...stores.flatMap(({ after }) => after ?? [])];
}

/** Returns the distinct processes of the runs of `relation`, in order. */
export function getRunProcesses({ runs }: Relation): Process[] {
  return [...new Set(runs.map(({ process }) => process))];
}

export function spansMultipleProcesses(relation: Relation): boolean {
  return getRunProcesses(relation).length > 1;
}

/** Returns the relations of `specification` that have a run of `process`. */
export function getRelationsWithRun({ relations }: Specification, process: Process): Relation[] {
  return relations.filter((relation) => getRunProcesses(relation).includes(process));
}

/** Returns the whole input relation of `relation`, with the equations of its chained inputs. */
export function getInputRelation({ pre, runs }: Relation): Term {
  const chains = runs.flatMap(({ chain }) => chain ?? []);
  const equations = chains.flatMap(({ inputs }) =>
    inputs.map(({ variable, value }) => compare('=', reference(variable), value)),
  );
  return and(pre, ...equations, ...chains.map(({ condition }) => condition));
}
