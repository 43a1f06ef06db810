// Equivalence partitioning of a program's inputs by path condition, using concolic execution.
import { and } from '../../logic/terms/build.js';
import { simplifyTerm } from '../../logic/analysis/simplify.js';
import type { Term } from '../../logic/terms/term.js';
import { INT } from '../../logic/terms/type.js';
import { getLineNumber } from '../../source/source-file.js';
import { getNodeSpan, type CheckedProgram, type Step } from '../check/ir.js';
import { DEFAULT_LOOP_BOUND, DEFAULT_MAX_CLASSES } from '../limits.js';
import { CHARACTER_RANGE, INTEGER_RANGE, toIoToken, type IoToken } from '../check/semantics.js';
import { createRunner, type FaultKind } from '../runtime/run.js';
import type { ScalarLayout } from '../check/type-layout.js';
import type { PathDecision, SymbolicInput, InputSource } from '../symbolic/concolic.js';
import {
  createRangeConstraint,
  searchPaths,
  type ExploredRun,
  type IncompletenessReason,
} from '../symbolic/path-search.js';

export type { SymbolicInput as Input };

const SOLVER_STEPS_PER_CLASS = 40_000;
const MIN_SOLVER_STEPS = 2_000_000;

export interface FaultLocation {
  readonly kind: FaultKind;
  readonly line: number;
}

/** The inputs that take one path through a program: those that satisfy both `condition` and `domain`. */
export interface EquivalenceClass {
  /** `C1`, `C2` and so on. */
  readonly id: string;
  /** The inputs that the path reads, in order. Classes share one integer variable for each position and type. */
  readonly inputs: readonly SymbolicInput[];
  /** The simplified path condition. The conditions of different classes are disjoint. */
  readonly condition: Term;
  /**
   * The constraint that each input is in the range of its type and that no operation overflows, except one that is the
   * `fault` of the class.
   */
  readonly domain: Term;
  /** The outputs, as integer terms over `inputs`. The term of a character evaluates to its code point. */
  readonly outputs: readonly { readonly term: Term; readonly type: ScalarLayout['kind'] }[];
  /**
   * A representative member: `values` has the values of the input variables, and `input` has the tokens that the
   * program reads.
   */
  readonly values: readonly number[];
  readonly input: readonly IoToken[];
  /** The fault that terminates the run of every member, if any. */
  readonly fault: FaultLocation | undefined;
  readonly branches: ReadonlySet<number>;
  readonly executed: ReadonlySet<Step>;
}

export interface FaultingInput extends FaultLocation {
  readonly message: string;
  readonly input: readonly IoToken[];
}

export interface InputPartition {
  readonly classes: readonly EquivalenceClass[];
  /**
   * One input for each source location at which the search found an overflow, a division by zero, an out-of-range index
   * or an uninitialized local.
   */
  readonly faults: readonly FaultingInput[];
  /** A message for each bound that the search reached. If empty, every input that does not overflow is in a class. */
  readonly bounds: readonly string[];
}

export interface PartitionOptions {
  readonly maxClasses?: number;
  readonly loopBound?: number;
  /** If false, the search issues no queries for overflows, and `faults` has only those that occurred in its runs. */
  readonly seekOverflow?: boolean;
}

/** Converts `values`, the values of the variables `inputs`, to the tokens that a program reads. */
export function toInputTokens(inputs: readonly SymbolicInput[], values: readonly number[]): IoToken[] {
  return inputs.map(({ type }, i) => toIoToken(values[i]!, type));
}

/** Returns an unbounded input source. Each input is named after the first program variable that it is read into. */
function createUnboundedInputSource(): InputSource {
  const inputs = new Map<string, SymbolicInput>();
  const nameCounts = new Map<string, number>();
  const names = new Set<string>();
  return (position, type, variableName) =>
    inputs.getOrInsertComputed(`${position} ${type}`, () => {
      let name = variableName;
      while (names.has(name)) {
        const count = (nameCounts.get(variableName) ?? 1) + 1;
        nameCounts.set(variableName, count);
        name = `${variableName}_${count}`;
      }
      names.add(name);
      return { variable: { name, type: INT }, type, ...(type === 'char' ? CHARACTER_RANGE : INTEGER_RANGE) };
    });
}

function toEquivalenceClass({ run, essential }: ExploredRun, index: number): EquivalenceClass {
  const { inputs, values, fault, branches, executed } = run;
  const isOverflow = (decision: PathDecision): boolean => decision.fault === 'overflow';
  const getTerms = (decisions: readonly PathDecision[]): Term[] => decisions.map(({ term }) => term);
  return {
    id: `C${index + 1}`,
    inputs,
    condition: simplifyTerm(and(...getTerms(essential.filter((decision) => !isOverflow(decision))))),
    domain: and(...inputs.map(createRangeConstraint), ...getTerms(essential.filter(isOverflow))),
    outputs: run.outputs.map(({ term, type }) => ({ term, type })),
    values,
    input: toInputTokens(inputs, values),
    fault: fault && { kind: fault.kind, line: getLineNumber(getNodeSpan(fault.at)) },
    branches,
    executed,
  };
}

/** Orders runs by path length, and then with `then` branches before `else` branches. */
function compareByPath(a: ExploredRun, b: ExploredRun): number {
  const encodeOutcomes = ({ run }: ExploredRun): string =>
    run.decisions.map(({ fault, outcome }) => (fault === 'overflow' ? '' : outcome ? 'a' : 'b')).join('');
  const [first, second] = [encodeOutcomes(a), encodeOutcomes(b)];
  return first.length - second.length || (first < second ? -1 : 1);
}

/** Partitions the inputs of `program` by execution path. */
export function partitionInputs(program: CheckedProgram, options: PartitionOptions = {}): InputPartition {
  const { maxClasses = DEFAULT_MAX_CLASSES, loopBound = DEFAULT_LOOP_BOUND, seekOverflow = true } = options;
  const { classes, failures, incompletenessReasons } = searchPaths(
    program,
    {
      source: createUnboundedInputSource(),
      getSolverScope: ({ inputs }) => [
        inputs.map(({ variable }) => variable),
        and(...inputs.map(createRangeConstraint)),
      ],
    },
    [[]],
    {
      maxClasses,
      loopBound,
      searchOverflow: seekOverflow,
      minimizeClasses: true,
      solverSteps: Math.max(MIN_SOLVER_STEPS, maxClasses * SOLVER_STEPS_PER_CLASS),
    },
  );
  const runProgram = createRunner(program);
  const faults = failures.map(({ inputs, values }): FaultingInput => {
    const input = toInputTokens(inputs, values);
    const { fault, consumed } = runProgram(input);
    return { kind: fault!.kind, line: fault!.line, message: fault!.message, input: input.slice(0, consumed) };
  });
  const boundMessages: Record<IncompletenessReason, string> = {
    loops: `loops and recursion were explored only until a condition had depended on the input ${loopBound} times`,
    classes: `the search stopped at ${classes.length} classes, and there are more`,
    solver: 'the solver could not decide within its budget whether some branches can be taken',
    length: 'some runs were too long for symbolic execution, and exceeded its step, decision or depth limit',
  };
  return {
    classes: classes.toSorted(compareByPath).map(toEquivalenceClass),
    faults: faults.sort((a, b) => a.line - b.line),
    bounds: Object.entries(boundMessages).flatMap(([reason, text]) =>
      incompletenessReasons.has(reason as IncompletenessReason) ? [text] : [],
    ),
  };
}
