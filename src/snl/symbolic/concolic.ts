// Concolic execution: runs one concrete input, and records its path condition.
import { isInInterval, type Interval } from '../../logic/analysis/interval.js';
import { TRUE } from '../../logic/terms/build.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import type { CheckedProgram, IrExpression, Procedure, Step, StepOf } from '../check/ir.js';
import type { ScalarLayout } from '../check/type-layout.js';
import type { FaultKind } from '../runtime/run.js';
import type { SyntaxNode } from '../syntax/tree.js';
import { PathTerminated, SymbolicExecutor } from './executor.js';
import {
  ComplexityLimitError,
  ExpressionBuilder,
  negateCondition,
  type SymbolicBoolean,
  type SymbolicInteger,
} from './expression-builder.js';

const MAX_RUN_STEPS = 400_000;
const MAX_DECISIONS = 1000;

/** One value that the program reads. For a character, `variable` is its character code. */
export interface SymbolicInput extends Interval {
  readonly variable: Variable;
  readonly type: ScalarLayout['kind'];
}

/** Returns the input that `read(name)` consumes at `position`, or undefined if there is no input of `type` there. */
export type InputSource = (position: number, type: ScalarLayout['kind'], name: string) => SymbolicInput | undefined;

/** A branch or run-time check whose outcome depends on the input. */
export interface PathDecision {
  /** The conjunct that this decision adds to the path condition. */
  readonly term: Term;
  readonly outcome: boolean;
  readonly at: SyntaxNode;
  /** Number of earlier decisions at the same source location in this run. */
  readonly occurrence: number;
  /** For a branch condition, the branch that the opposite outcome takes. */
  readonly otherBranch?: number;
  /** For a run-time check, the fault that occurs if the outcome is false. */
  readonly fault?: FaultKind;
}

export interface ConcolicRun {
  readonly builder: ExpressionBuilder;
  readonly inputs: readonly SymbolicInput[];
  readonly values: readonly number[];
  readonly decisions: readonly PathDecision[];
  readonly outputs: readonly {
    readonly value: SymbolicInteger;
    readonly term: Term;
    readonly type: ScalarLayout['kind'];
  }[];
  readonly branches: ReadonlySet<number>;
  readonly executed: ReadonlySet<Step>;
  readonly fault: { readonly kind: FaultKind; readonly at: SyntaxNode } | undefined;
  /** True if the run was aborted at the limit on steps, depth or decisions. */
  readonly exceededLimit: boolean;
}

class ConcolicExecutor extends SymbolicExecutor implements ConcolicRun {
  readonly inputs: SymbolicInput[] = [];
  readonly values: number[] = [];
  readonly decisions: PathDecision[] = [];
  readonly outputs: ConcolicRun['outputs'][number][] = [];
  readonly branches = new Set<number>();
  readonly executed = new Set<Step>();
  fault: ConcolicRun['fault'];
  exceededLimit = false;
  private readonly assertedTerms = new Set<Term>([TRUE]);
  private readonly occurrenceCounts = new Map<SyntaxNode, number>();

  constructor(
    program: CheckedProgram,
    private readonly source: InputSource,
    private readonly preferredValues: readonly number[],
  ) {
    super(new ExpressionBuilder(MAX_RUN_STEPS));
    try {
      this.executeCall(program.main, []);
    } catch (error) {
      if (error instanceof ComplexityLimitError) this.exceededLimit = true;
      else if (!(error instanceof PathTerminated)) throw error;
    }
  }

  private recordDecision(
    condition: SymbolicBoolean,
    at: SyntaxNode,
    details: Pick<PathDecision, 'otherBranch' | 'fault'>,
  ): boolean {
    const { term } = condition.concrete ? condition : negateCondition(condition);
    if (!this.assertedTerms.has(term)) {
      if (this.decisions.length >= MAX_DECISIONS) throw new ComplexityLimitError();
      const occurrence = this.occurrenceCounts.get(at) ?? 0;
      this.occurrenceCounts.set(at, occurrence + 1);
      this.assertedTerms.add(term);
      this.decisions.push({ term, outcome: condition.concrete, at, occurrence, ...details });
    }
    return condition.concrete;
  }

  private stopWithFault(kind: FaultKind, at: SyntaxNode): never {
    this.fault = { kind, at };
    throw new PathTerminated();
  }

  protected recordCheck(condition: SymbolicBoolean, fault: FaultKind, at: SyntaxNode): void {
    if (!this.recordDecision(condition, at, { fault })) this.stopWithFault(fault, at);
  }

  protected readInput({ type, source }: IrExpression & { kind: 'input' }): SymbolicInteger {
    const input = this.source(this.inputs.length, type, source.name) ?? this.stopWithFault('end-of-input', source);
    const preferredValue = this.preferredValues[this.inputs.length] ?? NaN;
    const value =
      [preferredValue, type === 'char' ? 'a'.charCodeAt(0) : 1].find((candidate) => isInInterval(candidate, input)) ??
      input.low;
    this.inputs.push(input);
    this.values.push(value);
    return this.builder.createVariable(input.variable, input, value);
  }

  protected writeOutput(value: SymbolicInteger, type: ScalarLayout['kind']): void {
    this.outputs.push({ value, term: this.builder.toTerm(value), type });
  }

  private takeBranch({ test }: StepOf<'if' | 'while'>, falseBranch: number): boolean {
    const condition = this.evaluateTest(test);
    const [taken, otherBranch] = condition.concrete ? [test.branch, falseBranch] : [falseBranch, test.branch];
    this.recordDecision(condition, test.source, { otherBranch });
    this.branches.add(taken);
    return condition.concrete;
  }

  protected executeIf(step: StepOf<'if'>): boolean {
    return this.executeSteps(this.takeBranch(step, step.test.branch + 1) ? step.then : step.else);
  }

  protected executeWhile(step: StepOf<'while'>): boolean {
    const { branch } = step.test;
    for (let exitBranch = branch + 1; this.takeBranch(step, exitBranch); exitBranch = branch + 2)
      if (!this.executeSteps(step.body)) return false;
    return true;
  }

  protected executeReturn(): false {
    return false;
  }

  protected executeBody({ body }: Procedure): void {
    this.executeSteps(body);
  }

  protected override executeStep(step: Step): boolean {
    this.executed.add(step);
    return super.executeStep(step);
  }
}

/**
 * Executes `program` on `values` and records the path condition. Missing or out-of-range values are replaced with
 * defaults.
 */
export function runConcolic(program: CheckedProgram, source: InputSource, values: readonly number[]): ConcolicRun {
  return new ConcolicExecutor(program, source, values);
}
