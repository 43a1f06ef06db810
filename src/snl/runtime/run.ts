import type { ProgramFlow, Trace } from '../../flow/graph.js';
import { Recorder } from '../../flow/recorder.js';
import { createDiagnostic, type Diagnostic } from '../../source/diagnostic.js';
import { getLineNumber, type Span } from '../../source/source-file.js';
import { compileProgram, type Machine } from './compile.js';
import { getNodeSpan, type Address, type RuntimeCheck, type CheckedProgram, type IrExpression } from '../check/ir.js';
import { MAX_CALL_DEPTH, MAX_MEMORY_CELLS, MAX_OUTPUT_VALUES, MAX_STEPS } from '../limits.js';
import { parseIoToken, CELL_STATES, toIoToken, type IoToken } from '../check/semantics.js';
import { printExpression } from '../syntax/print.js';
import type { ScalarLayout } from '../check/type-layout.js';
import type { SyntaxNode } from '../syntax/tree.js';

export type { IoToken as Token };

export type FaultKind =
  | RuntimeCheck['fault']
  | 'unset-variable'
  | 'end-of-input'
  | 'invalid-input'
  | 'step-limit'
  | 'recursion-limit'
  | 'output-limit';

/** Behaviour that the SNL textbook does not specify. A run that depends on it cannot show that a compiler is faulty. */
export type UnspecifiedBehavior = 'unset-global' | 'char-output' | 'whole-output';

export interface RunEvent<Kind> {
  readonly kind: Kind;
  readonly message: string;
  readonly line: number;
  readonly span: Span;
}

export type Fault = RunEvent<FaultKind>;

export interface ProgramRun {
  /** The values written before the run terminated: integers, and characters as strings. */
  readonly output: readonly IoToken[];
  /** The number of input values that were read. */
  readonly consumed: number;
  readonly fault: Fault | undefined;
  /** The first occurrence of each kind of unspecified behaviour. */
  readonly unspecifiedBehaviors: readonly RunEvent<UnspecifiedBehavior>[];
  /** The larger of the used fractions of the step limit and the call depth limit; 1 if the run ended in a fault. */
  readonly limitUsage: number;
  /** Present if `createRunner` was passed a `flow`. */
  readonly trace?: Trace;
}

export interface RunOptions {
  readonly maxSteps?: number;
  readonly maxOutput?: number;
  /** Receives each value as it is written. If set, `ProgramRun.output` stays empty and `maxOutput` does not apply. */
  readonly write?: (value: IoToken) => void;
}

/** Runs the program once. `input` is consumed lazily, one value for each `read`. */
export type ProgramRunner = (input: Iterable<IoToken>, options?: RunOptions) => ProgramRun;

/** Converts the uninitialized-global warnings and the fault of a run to diagnostics. */
export function getRunDiagnostics({ unspecifiedBehaviors, fault }: ProgramRun): Diagnostic[] {
  const warnings = unspecifiedBehaviors.filter(({ kind }) => kind === 'unset-global');
  return [
    ...warnings.map(({ kind, message, span }) => createDiagnostic('warning', kind, message, span)),
    ...(fault ? [createDiagnostic('error', fault.kind, fault.message, fault.span)] : []),
  ];
}

function createRunEvent<Kind>(kind: Kind, message: string, node: SyntaxNode): RunEvent<Kind> {
  const span = getNodeSpan(node);
  return { kind, message, line: getLineNumber(span), span };
}

/**
 * Thrown to terminate a run. It does not extend `Error`, because capturing a stack trace takes longer than most runs.
 */
class FaultSignal {
  constructor(readonly fault: Fault) {}
}

function raiseFault(kind: FaultKind, message: string, node: SyntaxNode): never {
  throw new FaultSignal(createRunEvent(kind, message, node));
}

/**
 * Runs are never concurrent, so all programs share one memory. The operating system commits only the pages that are
 * accessed.
 */
let sharedMemory: Pick<Machine, 'cells' | 'cellStates'> | undefined;

class ReferenceMachine implements Machine {
  readonly cells = (sharedMemory ??= {
    cells: new Int32Array(MAX_MEMORY_CELLS),
    cellStates: new Uint8Array(MAX_MEMORY_CELLS),
  }).cells;
  readonly cellStates = sharedMemory!.cellStates;
  input!: Iterator<IoToken>;
  options: RunOptions = {};
  output: IoToken[] = [];
  consumed = 0;
  unspecifiedBehaviors: RunEvent<UnspecifiedBehavior>[] = [];

  private recordUnspecifiedBehavior(kind: UnspecifiedBehavior, getMessage: () => string, node: SyntaxNode): void {
    if (!this.unspecifiedBehaviors.some((other) => other.kind === kind))
      this.unspecifiedBehaviors.push(createRunEvent(kind, getMessage(), node));
  }

  raiseCheckFault({ fault, low, high, source }: RuntimeCheck, value: number): never {
    const text = printExpression(source);
    if (fault === 'overflow') raiseFault(fault, `the value of ${text} does not fit 32 bits`, source);
    if (fault === 'division-by-zero') raiseFault(fault, `division by zero in ${text}`, source);
    raiseFault(fault, `index ${value} is outside the bounds ${low}..${high} in ${text}`, source);
  }

  handleUninitializedLoad({ source }: Address, state: number): void {
    const getMessage = (): string => `${printExpression(source)} is used before it is assigned a value`;
    if (state === CELL_STATES.unsetLocal) raiseFault('unset-variable', getMessage(), source);
    this.recordUnspecifiedBehavior('unset-global', () => `${getMessage()}, and reads as 0`, source);
  }

  readInput({ type, source }: IrExpression & { kind: 'input' }): number {
    const next = this.input.next();
    if (next.done) raiseFault('end-of-input', `no input is left for read(${source.name})`, source);
    this.consumed++;
    const cell = parseIoToken(next.value, type);
    if (cell !== undefined) return cell;
    const expected = type === 'char' ? 'one character' : 'a 32-bit integer';
    const actual = JSON.stringify(String(next.value).slice(0, 40));
    raiseFault('invalid-input', `read(${source.name}) needs ${expected}, but the input has ${actual}`, source);
  }

  writeOutput(cell: number, type: ScalarLayout['kind'], node: SyntaxNode, isAggregate: boolean): void {
    const { write, maxOutput = MAX_OUTPUT_VALUES } = this.options;
    if (type === 'char')
      this.recordUnspecifiedBehavior('char-output', () => 'a char is written as the character', node);
    if (isAggregate)
      this.recordUnspecifiedBehavior('whole-output', () => 'an array or record is written one value at a time', node);
    if (write) write(toIoToken(cell, type));
    else if (this.output.length < maxOutput) this.output.push(toIoToken(cell, type));
    else raiseFault('output-limit', `the program wrote more than ${maxOutput} values`, node);
  }

  raiseLimitFault(limit: 'step-limit' | 'recursion-limit', node: SyntaxNode): never {
    if (limit === 'step-limit') {
      raiseFault(limit, `the program was still running after ${this.options.maxSteps ?? MAX_STEPS} steps`, node);
    }
    raiseFault(
      limit,
      `calls are nested more than ${MAX_CALL_DEPTH} deep, or store more than ${MAX_MEMORY_CELLS} values`,
      node,
    );
  }
}

/** Compiles `program` once and returns a function that runs it. If `flow` is passed, each run has a `trace`. */
export function createRunner(program: CheckedProgram, flow?: ProgramFlow): ProgramRunner {
  const machine = new ReferenceMachine();
  const recorder = flow && new Recorder(flow);
  const runCompiled = compileProgram(program, machine, recorder);
  return (input, options = {}) => {
    machine.input = input[Symbol.iterator]();
    machine.options = options;
    machine.output = [];
    machine.consumed = 0;
    machine.unspecifiedBehaviors = [];
    let fault: Fault | undefined;
    let limitUsage = 1;
    try {
      limitUsage = runCompiled(Math.min(options.maxSteps ?? MAX_STEPS, MAX_STEPS));
    } catch (error) {
      if (!(error instanceof FaultSignal)) throw error;
      fault = error.fault;
    }
    const { output, consumed, unspecifiedBehaviors } = machine;
    return {
      output,
      consumed,
      fault,
      unspecifiedBehaviors,
      limitUsage,
      ...(recorder && { trace: recorder.finishTrace() }),
    };
  };
}
