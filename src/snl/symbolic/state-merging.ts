// Symbolic execution with state merging.
import { FALSE, TRUE } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import type { Procedure, StepOf } from '../check/ir.js';
import { PathTerminated, SymbolicExecutor } from './executor.js';
import {
  createConstantInteger,
  ExpressionBuilder,
  negateCondition,
  SYMBOLIC_FALSE,
  SYMBOLIC_TRUE,
  type SymbolicBoolean,
  type SymbolicInteger,
  tryWithinComplexityLimit,
} from './expression-builder.js';
import { createInitializedCell, type MemoryLocation, type SymbolicMemory } from './memory.js';

const ENCODING_STEP_BUDGET = 40_000;

/**
 * Calls `build` with each of `bounds` in turn, and returns the first encoding that stays within the complexity limit.
 */
export function encodeWithFirstBound<T extends StateMergingExecutor>(
  bounds: readonly number[],
  build: (builder: ExpressionBuilder, bound: number) => T,
): T | undefined {
  for (const bound of bounds) {
    const encoding = tryWithinComplexityLimit(() => build(new ExpressionBuilder(ENCODING_STEP_BUDGET), bound));
    if (encoding) return encoding;
  }
  return undefined;
}

interface SymbolicState {
  /** The path condition: true on the runs that reach this state. */
  readonly guard: SymbolicBoolean;
  readonly memory: SymbolicMemory;
}

interface Activation {
  readonly procedure: Procedure;
  readonly entryGuard: SymbolicBoolean;
  /** The branches that the activation can take, in execution order, each with the condition under which it does. */
  readonly events: { readonly branch: number; readonly guard: SymbolicBoolean }[];
  readonly returns: SymbolicState[];
}

/**
 * Encodes all runs of a program at once: it executes both arms of each branch, and merges their states at the join
 * point.
 */
export abstract class StateMergingExecutor extends SymbolicExecutor {
  protected guard: SymbolicBoolean = SYMBOLIC_TRUE;
  protected isRecording = true;
  /** The active procedure calls, innermost last. */
  protected readonly callStack: Activation[] = [];
  private readonly activations: Activation[] = [];
  /** Number of values read. It is stored in `memory`, so that it is merged like a program variable. */
  protected readonly inputPosition: MemoryLocation;

  constructor(builder: ExpressionBuilder) {
    super(builder);
    this.inputPosition = this.createCounter();
  }

  /**
   * Continues the runs on which the loop condition holds. `symbolicIterations` counts the calls for this loop, from 1.
   */
  protected abstract executeSymbolicIteration(step: StepOf<'while'>, symbolicIterations: number): boolean;
  /** Maximum number of consecutive iterations with a constant true condition that are executed without a split. */
  protected abstract readonly maxUnconditionalIterations: number;

  protected createCounter(): MemoryLocation {
    const region = { size: 1 };
    this.memory.fillRegion(region, () => createInitializedCell(createConstantInteger(0)));
    return { region, offset: createConstantInteger(0) };
  }

  /** Increments `counter` and returns its previous value. */
  protected incrementCounter(counter: MemoryLocation): SymbolicInteger {
    const { value } = this.memory.loadCell(counter);
    this.memory.storeCell(
      counter,
      createInitializedCell(this.builder.applyArithmetic('+', value, createConstantInteger(1))),
    );
    return value;
  }

  /** Returns a term that is true if one activation of `routine` takes `branches` as a subsequence of its branches. */
  encodeBranchSequence(routine: number, branches: readonly number[]): Term {
    const { builder } = this;
    builder.resetStepCount();
    const indexByBranch = new Map(branches.map((branch, i) => [branch, i]));
    let anyActivation = SYMBOLIC_FALSE;
    for (const { procedure, entryGuard, events } of this.activations) {
      if (procedure.index !== routine) continue;
      const matched = branches.map(() => SYMBOLIC_FALSE);
      for (const { branch, guard } of events) {
        const i = indexByBranch.get(branch);
        if (i !== undefined) matched[i] = builder.or(matched[i]!, builder.and(matched[i - 1] ?? SYMBOLIC_TRUE, guard));
      }
      anyActivation = builder.or(anyActivation, matched.at(-1) ?? entryGuard);
    }
    return anyActivation.term;
  }

  protected recordBranch(branch: number): true {
    if (this.isRecording) this.callStack.at(-1)!.events.push({ branch, guard: this.guard });
    return true;
  }

  /** Calls `callback` without recording branches or activations, for speculative execution that belongs to no run. */
  protected runWithoutRecording(callback: () => void): void {
    const { isRecording } = this;
    this.isRecording = false;
    callback();
    this.isRecording = isRecording;
  }

  /** Calls `run` in `state`. Returns the resulting state, or undefined if no run continues. */
  protected runFromState(state: SymbolicState, run: () => boolean): SymbolicState | undefined {
    ({ guard: this.guard, memory: this.memory } = state);
    try {
      return state.guard.term !== FALSE && this.runNested(run) ? { guard: this.guard, memory: this.memory } : undefined;
    } catch (error) {
      if (error instanceof PathTerminated) return undefined;
      throw error;
    }
  }

  /** Sets the current state to `a` if `condition` holds, and to `b` otherwise. Returns false if both are undefined. */
  private joinStates(condition: SymbolicBoolean, a: SymbolicState | undefined, b: SymbolicState | undefined): boolean {
    const survivor = a ?? b;
    if (!survivor) return false;
    if (a && b) a.memory.mergeMemory(condition, b.memory);
    this.memory = survivor.memory;
    this.guard = a && b ? this.builder.or(a.guard, b.guard) : survivor.guard;
    return true;
  }

  private splitState(condition: SymbolicBoolean, whenTrue: () => boolean, whenFalse: () => boolean): boolean {
    if (condition.term === TRUE) return whenTrue();
    if (condition.term === FALSE) return whenFalse();
    const { builder, guard, memory } = this;
    const first = { guard: builder.and(guard, condition), memory: memory.forkMemory() };
    const second = { guard: builder.and(guard, negateCondition(condition)), memory };
    const [a, b] = [this.runFromState(first, whenTrue), this.runFromState(second, whenFalse)];
    const isReachable = this.joinStates(condition, a, b);
    if (a?.guard === first.guard && b?.guard === second.guard) this.guard = guard;
    return isReachable;
  }

  protected executeIf({ test, then, else: otherwise }: StepOf<'if'>): boolean {
    return this.splitState(
      this.evaluateTest(test),
      () => this.recordBranch(test.branch) && this.executeSteps(then),
      () => this.recordBranch(test.branch + 1) && this.executeSteps(otherwise),
    );
  }

  protected executeIteration({ test, body }: StepOf<'while'>): boolean {
    return this.recordBranch(test.branch) && this.executeSteps(body);
  }

  /** `symbolicIterations` is the number of earlier iterations whose condition depended on the input. */
  protected executeWhile(step: StepOf<'while'>, symbolicIterations: number = 0): boolean {
    for (let iterationCount = 0; ; iterationCount++) {
      const condition = this.evaluateTest(step.test);
      if (condition.term !== TRUE || iterationCount >= this.maxUnconditionalIterations) {
        const exitBranch = step.test.branch + (iterationCount + symbolicIterations === 0 ? 1 : 2);
        return this.splitState(
          condition,
          () => this.executeSymbolicIteration(step, symbolicIterations + 1),
          () => this.recordBranch(exitBranch),
        );
      }
      if (!this.executeIteration(step)) return false;
    }
  }

  protected executeReturn(): false {
    this.callStack.at(-1)!.returns.push({ guard: this.guard, memory: this.memory });
    return false;
  }

  protected executeBody(procedure: Procedure): void {
    const activation: Activation = { procedure, entryGuard: this.guard, events: [], returns: [] };
    if (this.isRecording) this.activations.push(activation);
    this.callStack.push(activation);
    let state = this.runFromState({ guard: this.guard, memory: this.memory }, () => this.executeSteps(procedure.body));
    this.callStack.pop();
    for (const returned of activation.returns.toReversed()) {
      this.joinStates(returned.guard, returned, state);
      state = { guard: this.guard, memory: this.memory };
    }
    if (!state) throw new PathTerminated();
  }

  /** Replaces zero with 1, because the quotient occurs in terms that are shared with the runs that fail the check. */
  protected override guardDivisor(integer: SymbolicInteger): SymbolicInteger {
    return this.builder.ite(
      this.builder.compareIntegers('=', integer, createConstantInteger(0)),
      createConstantInteger(1),
      integer,
    );
  }
}
