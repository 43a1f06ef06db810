// Bounded model checking: unrolls loops and recursion, and uses the solver to check whether the bound is sufficient.
import { FALSE } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import type { CallArgument, CheckedProgram, IrExpression, Procedure, StepOf } from '../check/ir.js';
import type { ScalarLayout } from '../check/type-layout.js';
import type { FaultKind } from '../runtime/run.js';
import { PathTerminated } from './executor.js';
import {
  type ExpressionBuilder,
  negateCondition,
  type SymbolicBoolean,
  type SymbolicInteger,
} from './expression-builder.js';
import { StateMergingExecutor } from './state-merging.js';
import { readStreamItem, type StreamItem } from './stream.js';

/** Cost of one solver query, in symbolic execution steps. */
const STEPS_PER_QUERY = 150;
/** After this many `unknown` results the bound is lowered, because deeper unrolling only makes the queries harder. */
const MAX_UNKNOWN_RESULTS = 2;

/** A feasibility query at every depth would cost more than unrolling a few infeasible iterations. */
function shouldCheckFeasibility(depth: number): boolean {
  return depth <= 6 ? depth % 2 === 0 : depth % 4 === 0;
}

/**
 * An exact encoding of the runs whose loop iterations and recursion depth stay within `bound`. Execution continues
 * after a fault, so for a faulting run the terms over-approximate its branches and output.
 */
export class BoundedUnrolling extends StateMergingExecutor {
  /** True if no run can exceed `bound`, so that the encoding covers every input. */
  isExhaustive = true;
  readonly overflows: Term[] = [];
  readonly otherFaults: Term[] = [];
  readonly output: StreamItem[] = [];
  /** The condition under which a run terminates normally, and the numbers of values that it read and wrote. */
  readonly end:
    { readonly guard: SymbolicBoolean; readonly read: SymbolicInteger; readonly written: SymbolicInteger } | undefined;
  protected readonly maxUnconditionalIterations = Infinity;
  private readonly outputPosition = this.createCounter();
  private unknownCount = 0;

  /**
   * `isFeasible` returns undefined for `unknown`, which can lower `bound`. Throws `ComplexityLimitError` if `builder`
   * exceeds its budget.
   */
  constructor(
    builder: ExpressionBuilder,
    { main }: CheckedProgram,
    private readonly input: readonly StreamItem[],
    public bound: number,
    private readonly isFeasible: (condition: Term) => boolean | undefined,
  ) {
    super(builder);
    const end = this.runFromState({ guard: this.guard, memory: this.memory }, () => (this.executeCall(main, []), true));
    const readCounter = (counter: typeof this.outputPosition): SymbolicInteger => this.memory.loadCell(counter).value;
    this.end = end && {
      guard: end.guard,
      read: readCounter(this.inputPosition),
      written: readCounter(this.outputPosition),
    };
  }

  /** Returns true if the current runs should be unrolled into the iteration or recursive call at `depth`. */
  private canUnroll(depth: number): boolean {
    if (depth <= this.bound && !shouldCheckFeasibility(depth)) return true;
    if (depth > this.bound && !this.isExhaustive) return false;
    this.builder.chargeSteps(STEPS_PER_QUERY);
    const feasibility = this.isFeasible(this.guard.term);
    if (feasibility === false) return false;
    if (feasibility === undefined && ++this.unknownCount >= MAX_UNKNOWN_RESULTS)
      this.bound = Math.min(this.bound, depth - 1);
    this.isExhaustive &&= depth <= this.bound;
    return depth <= this.bound;
  }

  protected executeSymbolicIteration(step: StepOf<'while'>, symbolicIterations: number): boolean {
    return (
      this.canUnroll(symbolicIterations) && this.executeIteration(step) && this.executeWhile(step, symbolicIterations)
    );
  }

  protected override executeCall(callee: Procedure, args: readonly CallArgument[]): void {
    const guards = new Set(
      this.callStack.filter(({ procedure }) => procedure === callee).map(({ entryGuard }) => entryGuard),
    );
    if (guards.size > 0 && !guards.has(this.guard) && !this.canUnroll(guards.size)) throw new PathTerminated();
    super.executeCall(callee, args);
  }

  protected recordCheck(condition: SymbolicBoolean, fault: FaultKind): void {
    (fault === 'overflow' ? this.overflows : this.otherFaults).push(
      this.builder.and(this.guard, negateCondition(condition)).term,
    );
  }

  protected readInput({ type, source }: IrExpression & { kind: 'input' }): SymbolicInteger {
    const position = this.incrementCounter(this.inputPosition);
    const { found, value } = readStreamItem(this.builder, this.input, position, type);
    // A digit can be read as an integer or as a character. This encoding does not model that conversion.
    const hasOtherType = readStreamItem(this.builder, this.input, position, type === 'char' ? 'integer' : 'char').found;
    this.isExhaustive &&=
      hasOtherType.term === FALSE || this.isFeasible(this.builder.and(this.guard, hasOtherType).term) === false;
    this.checkCondition(found, 'end-of-input', source);
    return value;
  }

  protected writeOutput(value: SymbolicInteger, type: ScalarLayout['kind']): void {
    this.output.push({ present: this.guard, position: this.incrementCounter(this.outputPosition), value, type });
  }
}
