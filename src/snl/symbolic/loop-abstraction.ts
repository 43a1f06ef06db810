// Over-approximation of loops and recursion by havocking modified variables and assuming inferred invariants.
import type { Term } from '../../logic/terms/term.js';
import { INT } from '../../logic/terms/type.js';
import { getSolverStepCount } from '../../solving/smt/solve.js';
import type { CheckedProgram, IrExpression, Procedure, Step, StepOf } from '../check/ir.js';
import { INTEGER_RANGE } from '../check/semantics.js';
import {
  createConstantInteger,
  type ExpressionBuilder,
  negateCondition,
  type SymbolicBoolean,
  type SymbolicInteger,
} from './expression-builder.js';
import {
  type CandidateInvariant,
  filterProvableInvariants,
  generateCandidateInvariants,
  type GuardedValues,
} from './loop-invariants.js';
import { createInitializedCell, type MemoryRegion } from './memory.js';
import { collectSideEffects, type SideEffects } from './side-effects.js';
import { StateMergingExecutor } from './state-merging.js';
import { readStreamItem, type StreamItem } from './stream.js';

/**
 * Solver budget for invariant inference in one program. Loops that are reached after it is exhausted get no invariants.
 */
const INVARIANT_STEP_BUDGET = 1_500_000;
const MAX_TRACKED_VARIABLES = 12;

/**
 * Returns the maximum number of iterations that a path through the loop body `steps` needs, if each branch can be taken
 * in any iteration.
 */
function countRequiredIterations(steps: readonly Step[]): number {
  const countStepIterations = (step: Step): number => {
    if (step.kind === 'if') return Math.max(1, countRequiredIterations(step.then), countRequiredIterations(step.else));
    return step.kind === 'while' ? Math.max(1, countRequiredIterations(step.body)) : 0;
  };
  return steps.reduce((sum, step) => sum + countStepIterations(step), 0);
}

/**
 * An over-approximation of all runs, of any length, so a path that it excludes is proved infeasible. A loop is encoded
 * as its first iteration, as many arbitrary iterations as a path can need, and a final iteration. A recursive call
 * havocs the variables that it can modify, and each procedure that it reaches is then executed once from an arbitrary
 * state.
 */
export class LoopAbstraction extends StateMergingExecutor {
  private readonly sideEffectCache = new Map<Step, SideEffects>();
  private readonly abstractedProcedures = new Set<Procedure>();
  private inlinesCalls = true;
  private readonly solverStepLimit = getSolverStepCount() + INVARIANT_STEP_BUDGET;
  private freshVariableCount = 0;

  /**
   * `input` holds the values whose positions are known. Throws `ComplexityLimitError` if `builder` exceeds its budget.
   */
  constructor(
    builder: ExpressionBuilder,
    { main }: CheckedProgram,
    private readonly input: readonly StreamItem[],
    private readonly assumption: Term,
    protected readonly maxUnconditionalIterations: number,
  ) {
    super(builder);
    const { guard, memory } = this;
    this.runFromState({ guard, memory: memory.forkMemory() }, () => (this.executeCall(main, []), true));
    this.inlinesCalls = false;
    for (const procedure of this.abstractedProcedures)
      this.runFromState({ guard, memory: memory.forkMemory() }, () => this.executeInIsolation(procedure));
  }

  private createFreshInteger(): SymbolicInteger {
    return this.builder.createVariable({ name: `unknown${++this.freshVariableCount}`, type: INT }, INTEGER_RANGE);
  }

  private havocRegion(region: MemoryRegion): void {
    this.memory.fillRegion(region, () => createInitializedCell(this.createFreshInteger()));
  }

  private getSideEffects(step: Step): SideEffects {
    return this.sideEffectCache.getOrInsertComputed(step, () => collectSideEffects([step]));
  }

  private getModifiedRegions({ changed, reads }: SideEffects): MemoryRegion[] {
    const regions = [...changed].flatMap((storage) => this.bindings.get(storage)?.region ?? []);
    return [...new Set(reads ? [...regions, this.inputPosition.region] : regions)].filter(({ volatile }) => !volatile);
  }

  /**
   * Executes `procedure` from an arbitrary state. Non-local and `var` variables can be aliased, so they are volatile.
   */
  private executeInIsolation(procedure: Procedure): boolean {
    this.bindings.clear();
    this.havocRegion(this.inputPosition.region);
    for (let owner: Procedure | undefined = procedure; owner; owner = owner.parent) {
      for (const storage of [...owner.parameters, ...owner.variables]) {
        const region = { size: storage.layout.size, volatile: owner !== procedure || storage.byReference };
        this.havocRegion(region);
        this.bindings.set(storage, { region, offset: createConstantInteger(0) });
      }
    }
    this.executeBody(procedure);
    return true;
  }

  protected override executeStep(step: Step): boolean {
    if (step.kind !== 'call') return super.executeStep(step);
    if (this.inlinesCalls && !this.callStack.some(({ procedure }) => procedure === step.callee))
      return super.executeStep(step);
    const effects = this.getSideEffects(step);
    this.builder.chargeSteps(effects.called.size + effects.changed.size);
    for (const procedure of effects.called) this.abstractedProcedures.add(procedure);
    for (const region of this.getModifiedRegions(effects)) this.havocRegion(region);
    return true;
  }

  protected executeSymbolicIteration(step: StepOf<'while'>, symbolicIterations: number): boolean {
    if (symbolicIterations === 1) return this.executeIteration(step) && this.executeWhile(step, symbolicIterations);
    const effects = this.getSideEffects(step);
    const changed = this.getModifiedRegions(effects);
    const tracked = changed.filter(({ size }) => size === 1).slice(0, MAX_TRACKED_VARIABLES);
    const loadTrackedValues = (): SymbolicInteger[] =>
      tracked.map((region) => this.memory.loadCell({ region, offset: createConstantInteger(0) }).value);
    const entry: GuardedValues = { guard: this.guard, values: loadTrackedValues() };
    const { memory } = this;
    const { returns } = this.callStack.at(-1)!;

    /**
     * Executes one iteration from any state that satisfies `invariants`. `onComplete` receives the values before the
     * iteration.
     */
    const executeArbitraryIteration = (
      invariants: readonly CandidateInvariant[],
      onComplete: (before: readonly SymbolicInteger[]) => void,
    ): boolean =>
      !!this.runFromState({ guard: entry.guard, memory: memory.forkMemory() }, () => {
        for (const region of changed) this.havocRegion(region);
        const before = loadTrackedValues();
        for (const condition of [...invariants.map((invariant) => invariant(before)), this.evaluateTest(step.test)])
          this.assumeCondition(condition);
        return this.executeIteration(step) && (onComplete(before), true);
      });
    const executeDiscardedIteration = (...args: Parameters<typeof executeArbitraryIteration>): void => {
      const { length } = returns;
      executeArbitraryIteration(...args);
      returns.length = length;
    };

    let invariants: CandidateInvariant[] = [];
    if (getSolverStepCount() < this.solverStepLimit) {
      invariants = filterProvableInvariants(
        this.assumption,
        generateCandidateInvariants(this.builder, entry.values, effects.constants),
        entry,
      );
      this.runWithoutRecording(() =>
        executeDiscardedIteration([], (before) => {
          this.assumeCondition(this.evaluateTest(step.test));
          invariants = filterProvableInvariants(
            this.assumption,
            invariants,
            { guard: this.guard, values: loadTrackedValues() },
            before,
          );
        }),
      );
    }
    if (this.isRecording)
      for (let i = countRequiredIterations(step.body); i > 0; i--) executeDiscardedIteration(invariants, () => {});
    return (
      executeArbitraryIteration(invariants, () =>
        this.assumeCondition(negateCondition(this.evaluateTest(step.test))),
      ) && this.recordBranch(step.test.branch + 2)
    );
  }

  private assumeCondition(condition: SymbolicBoolean): void {
    this.guard = this.builder.and(this.guard, condition);
  }

  /** A fault only terminates a run, so ignoring checks preserves the over-approximation. */
  protected recordCheck(): void {}

  protected readInput({ type }: IrExpression & { kind: 'input' }): SymbolicInteger {
    const { found, value } = readStreamItem(this.builder, this.input, this.incrementCounter(this.inputPosition), type);
    return this.builder.ite(found, value, this.createFreshInteger());
  }

  protected writeOutput(): void {}
}
