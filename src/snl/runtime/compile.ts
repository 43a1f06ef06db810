// Compiles the IR to JavaScript. Deep call chains run as generators on a trampoline, so they cannot overflow the
// JavaScript stack.
import type { Recorder } from '../../flow/recorder.js';
import { getStepAddresses, flattenSteps } from '../check/ir.js';
import type {
  Address,
  CallArgument,
  RuntimeCheck,
  CheckedProgram,
  IrExpression,
  Procedure,
  Step,
  StepOf,
  Storage,
  BranchCondition,
} from '../check/ir.js';
import { MAX_CALL_DEPTH } from '../limits.js';
import { getInitialCellState, CELL_STATES } from '../check/semantics.js';
import { isScalar, type ScalarLayout } from '../check/type-layout.js';
import type { SyntaxNode } from '../syntax/tree.js';

/** The run-time support that generated code accesses by property name. Methods that terminate the run throw. */
export interface Machine {
  readonly cells: Int32Array;
  readonly cellStates: Uint8Array;
  raiseCheckFault(check: RuntimeCheck, value: number): never;
  handleUninitializedLoad(from: Address, state: number): void;
  readInput(input: IrExpression & { kind: 'input' }): number;
  writeOutput(cell: number, type: ScalarLayout['kind'], node: SyntaxNode, isAggregate: boolean): void;
  raiseLimitFault(limit: 'step-limit' | 'recursion-limit', node: SyntaxNode): never;
}

/**
 * Runs the program for at most `steps` steps. Returns the larger of the used fractions of the step limit and the call
 * depth limit.
 */
type CompiledProgram = (steps: number) => number;

/** The number of cells whose copying or clearing is charged as one step. */
const CELLS_PER_STEP = 16;
const MAX_LOOP_CLEARED_CELLS = 16;
const MAX_REGISTERS = 64;

/**
 * Returns the scalars that can be JavaScript locals: those that only their owner accesses and that are never passed by
 * reference.
 */
function allocateRegisters({ procedures }: CheckedProgram): Set<Storage> {
  const candidates = procedures.flatMap(({ parameters, variables }) =>
    [...parameters, ...variables].slice(0, MAX_REGISTERS),
  );
  const registers = new Set(candidates.filter(({ layout, byReference }) => isScalar(layout) && !byReference));
  for (const procedure of procedures) {
    for (const step of flattenSteps(procedure.body)) {
      for (const { storage } of getStepAddresses(step)) if (storage.owner !== procedure) registers.delete(storage);
      for (const arg of step.kind === 'call' ? step.args : [])
        if (arg.kind === 'address') registers.delete(arg.from.storage);
    }
  }
  return registers;
}

function getCallees({ body }: Procedure): Procedure[] {
  return flattenSteps(body).flatMap((step) => (step.kind === 'call' ? [step.callee] : []));
}

/**
 * Generates JavaScript that contains only numeric literals and generated identifiers; all other values are read from
 * the constant pool `s`. In the generated code, `x` is the `Machine`, `m` and `k` are the cells and their states, `f`
 * is the frame pointer, `d` is the display (the latest frame of each procedure), `n` is the remaining step count, `c`,
 * `t0`, `t1` and so on are temporaries, `v3` and `u3` are the value and state of the register at offset 3, `r` is the
 * recorder, and `a` is its activation.
 */
class Emitter {
  readonly constantPool: unknown[] = [];
  /**
   * The procedures that can start a deep call chain. They are emitted as generators, which run on an explicit stack.
   */
  private readonly generatorProcedures: ReadonlySet<Procedure>;
  private readonly registers: ReadonlySet<Storage>;
  private currentProcedure!: Procedure;
  private temporaryCount = 0;

  constructor(
    private readonly program: CheckedProgram,
    private readonly isRecording: boolean,
  ) {
    this.registers = allocateRegisters(program);
    const callers = new Set(program.procedures.filter((procedure) => getCallees(procedure).length > 0));
    this.generatorProcedures = new Set(
      [...callers].filter((procedure) => getCallees(procedure).some((next) => callers.has(next))),
    );
  }

  emitProgram(): string {
    const { main, procedures } = this.program;
    const start = this.generatorProcedures.has(main)
      ? `for (const stack = [p0(0, 0)]; stack.length > 0; ) {
           const { done, value } = stack[stack.length - 1].next();
           if (done) stack.pop(); else stack.push(value);
         }`
      : 'p0(0, 0);';
    return `'use strict';
      const m = x.cells, k = x.cellStates, d = new Int32Array(${procedures.length}), fuel = new Int32Array(1), maxDepth = new Int32Array(1);
      ${procedures.map((procedure) => this.emitProcedure(procedure)).join('\n')}
      return (steps) => {
        fuel[0] = steps; maxDepth[0] = 0; ${this.emitClearFrame(main, '0', 0)} ${start}
        return Math.max(1 - fuel[0] / steps, maxDepth[0] / ${MAX_CALL_DEPTH});
      };`;
  }

  private emitConstant(value: unknown): string {
    return `s[${this.constantPool.push(value) - 1}]`;
  }

  private allocateTemporary(level: number): string {
    this.temporaryCount = Math.max(this.temporaryCount, level + 1);
    return `t${level}`;
  }

  /** Emits code that marks the cells of `frame` as uninitialized, starting at `startOffset`. */
  private emitClearFrame(owner: Procedure, frame: string, startOffset: number): string {
    const state = getInitialCellState(owner);
    const [start, end] = [`${frame} + ${startOffset}`, `${frame} + ${owner.size}`];
    if (owner.size - startOffset > MAX_LOOP_CLEARED_CELLS)
      return `k.fill(${state}, ${start}, ${end}); m.fill(0, ${start}, ${end});`;
    return `for (let i = ${start}; i < ${end}; i++) { k[i] = ${state}; m[i] = 0; }`;
  }

  private emitProcedure(procedure: Procedure): string {
    const { index, parent, variables, size } = procedure;
    this.currentProcedure = procedure;
    this.temporaryCount = 1;
    const body = this.emitSteps(procedure.body);
    const temporaries = Array.from({ length: this.temporaryCount }, (_, i) => `t${i} = 0`);
    const registers = [...procedure.parameters, ...variables]
      .filter((storage) => this.registers.has(storage))
      .map(
        ({ offset }) =>
          `let v${offset} = m[f + ${offset}], u${offset} = v${offset} === 0 ? k[f + ${offset}] : ${CELL_STATES.set};`,
      );
    const needsDisplayEntry = parent && procedure.procedures.length > 0;
    return `function${this.generatorProcedures.has(procedure) ? '*' : ''} p${index}(f, depth) {
      let n = fuel[0], c = 0, ${temporaries.join(', ')}${this.isRecording ? `, a = r.enterRoutine(${index})` : ''};
      ${parent ? this.emitClearFrame(procedure, 'f', variables[0]?.offset ?? size) : ''}
      ${registers.join('')}
      ${needsDisplayEntry ? `const outer = d[${index}]; d[${index}] = f;` : ''}
      body: { ${body} }
      fuel[0] = n;
      ${needsDisplayEntry ? `d[${index}] = outer;` : ''}
      ${this.isRecording ? 'r.exitRoutine(a);' : ''}
    }`;
  }

  private emitStepCharge(steps: number, node: SyntaxNode): string {
    return `if ((n -= ${Math.ceil(steps)}) < 0) x.raiseLimitFault('step-limit', ${this.emitConstant(node)});`;
  }

  /**
   * `emitAddress` and `emitExpression` store their result in the temporary `level`, and may overwrite higher
   * temporaries.
   */
  private emitAddress({ storage, offset, index }: Address, level: number): string {
    const temporary = this.allocateTemporary(level);
    const { owner } = storage;
    const frame = owner.parent ? (owner === this.currentProcedure ? 'f + ' : `d[${owner.index}] + `) : '';
    const start = storage.byReference ? `m[${frame}${storage.offset}]` : `${frame}${storage.offset}`;
    if (!index) return `${temporary} = ${start} + ${offset} | 0;`;
    return `${this.emitExpression(index, level)} ${temporary} = ${temporary} + ${start} + ${offset} | 0;`;
  }

  /** Only a cell that contains 0 can be uninitialized, so the state of a nonzero cell is neither read nor updated. */
  private emitLoad(from: Address, temporary: string): string {
    return `c = m[${temporary}]; if (c === 0 && k[${temporary}] !== ${CELL_STATES.set}) x.handleUninitializedLoad(${this.emitConstant(from)}, k[${temporary}]); ${temporary} = c;`;
  }

  private emitExpression(expression: IrExpression, level: number): string {
    const temporary = this.allocateTemporary(level);
    switch (expression.kind) {
      case 'constant':
        return `${temporary} = ${expression.value};`;
      case 'load': {
        const { from } = expression;
        if (!this.registers.has(from.storage)) return this.emitAddress(from, level) + this.emitLoad(from, temporary);
        const { offset } = from.storage;
        return `if (u${offset} !== ${CELL_STATES.set}) x.handleUninitializedLoad(${this.emitConstant(from)}, u${offset}); ${temporary} = v${offset};`;
      }
      case 'input':
        return `${temporary} = x.readInput(${this.emitConstant(expression)});`;
      case 'arithmetic': {
        const operands = this.emitExpression(expression.left, level) + this.emitExpression(expression.right, level + 1);
        const rightTemporary = `t${level + 1}`;
        return `${operands} ${temporary} = ${expression.op === 'quot' ? `Math.trunc(${temporary} / ${rightTemporary})` : `${temporary} ${expression.op} ${rightTemporary}`};`;
      }
      case 'checked': {
        const { check } = expression;
        const { low, high } = check;
        // Every value fits in 32 bits except before its overflow check, so one unsigned comparison tests the other
        // ranges.
        const rangeTest =
          check.fault === 'overflow'
            ? `(${temporary} >= ${low} && ${temporary} <= ${high})`
            : `((${temporary} - ${low} >>> 0) <= ${high - low})`;
        const checkCode = `if (${check.excluded ? '' : '!'}${rangeTest}) throw x.raiseCheckFault(${this.emitConstant(check)}, ${temporary});`;
        return `${this.emitExpression(expression.value, level)} ${checkCode} ${temporary} |= 0;`;
      }
    }
  }

  /** Emits code that stores `argument` at the address in `t0`. */
  private emitStore(argument: CallArgument, node: SyntaxNode): string {
    if (argument.kind === 'value')
      return `${this.emitExpression(argument.value, 1)} m[t0] = t1; if (t1 === 0) k[t0] = ${CELL_STATES.set};`;
    const from = this.emitAddress(argument.from, 1);
    if (argument.kind === 'address') return `${from} m[t0] = t1;`;
    const range = `t0, t1, t1 + ${argument.size}`;
    return `${from} m.copyWithin(${range}); k.copyWithin(${range}); ${this.emitStepCharge(argument.size / CELLS_PER_STEP, node)}`;
  }

  private emitCall({ callee, args, source }: StepOf<'call'>): string {
    const frame = `f + ${this.currentProcedure.size}`;
    const overflowTest = `depth >= ${MAX_CALL_DEPTH} || ${frame} + ${callee.size} > m.length`;
    const argumentCode = args.map(
      (arg, i) => `t0 = ${frame} + ${callee.parameters[i]!.offset}; ${this.emitStore(arg, source)}`,
    );
    return `if (${overflowTest}) x.raiseLimitFault('recursion-limit', ${this.emitConstant(source)});
      if (depth > maxDepth[0]) maxDepth[0] = depth;
      ${this.emitStepCharge(1 + this.getStepCost(callee.body) + callee.size / CELLS_PER_STEP, source)} ${argumentCode.join('')}
      fuel[0] = n; ${this.generatorProcedures.has(callee) ? 'yield ' : ''}p${callee.index}(${frame}, depth + 1); n = fuel[0];`;
  }

  private readonly stepCosts = new Map<readonly Step[], number>();

  /**
   * Returns the maximum number of statements in one execution of `steps`. Loop bodies and callees are charged
   * separately.
   */
  private getStepCost(steps: readonly Step[]): number {
    const getBranchCost = (step: Step): number =>
      step.kind === 'if' ? Math.max(this.getStepCost(step.then), this.getStepCost(step.else)) : 0;
    return this.stepCosts.getOrInsertComputed(steps, () =>
      steps.reduce((sum, step) => sum + 1 + getBranchCost(step), 0),
    );
  }

  /** Emits the evaluation of both operands, and the head of the `if` statement that compares them. */
  private emitCondition({ op, left, right, branch }: BranchCondition): string {
    const record = this.isRecording ? `r.recordComparison(${branch}, t0, t1);` : '';
    return `${this.emitExpression(left, 0)} ${this.emitExpression(right, 1)} ${record} if (t0 ${op === '=' ? '===' : '<'} t1)`;
  }

  private emitBranchProbe(branch: string | number): string {
    return this.isRecording ? `a = r.takeBranch(a, ${branch});` : '';
  }

  private emitStep(step: Step): string {
    switch (step.kind) {
      case 'store': {
        const { to, transfer, source } = step;
        if (transfer.kind === 'copy' || !this.registers.has(to.storage))
          return this.emitAddress(to, 0) + this.emitStore(transfer, source);
        return `${this.emitExpression(transfer.value, 0)} v${to.storage.offset} = t0; u${to.storage.offset} = ${CELL_STATES.set};`;
      }
      case 'write':
        return `${this.emitExpression(step.value, 0)} x.writeOutput(t0, ${this.emitConstant(step.type)}, ${this.emitConstant(step.source)}, false);`;
      case 'dump': {
        const runs = step.runs.map(
          ({ from, size, type }) => `${this.emitAddress(from, 0)} for (let i = t0, end = t0 + ${size}; i < end; i++) {
            t0 = i; ${this.emitLoad(from, 't0')} x.writeOutput(t0, ${this.emitConstant(type)}, ${this.emitConstant(step.source)}, true); }`,
        );
        return runs.join('');
      }
      case 'call':
        return this.emitCall(step);
      case 'if': {
        const { branch } = step.test;
        return `${this.emitCondition(step.test)} { ${this.emitBranchProbe(branch)} ${this.emitSteps(step.then)} }
          else { ${this.emitBranchProbe(branch + 1)} ${this.emitSteps(step.else)} }`;
      }
      case 'while': {
        const { branch, source } = step.test;
        return `for (let out = ${branch + 1}; ; out = ${branch + 2}) {
          ${this.emitCondition(step.test)} { ${this.emitBranchProbe(branch)} } else { ${this.emitBranchProbe('out')} break; }
          ${this.emitStepCharge(1 + this.getStepCost(step.body), source)} ${this.emitSteps(step.body)} }`;
      }
      case 'return':
        return 'break body;';
    }
  }

  private emitSteps(steps: readonly Step[]): string {
    return steps.map((step) => this.emitStep(step)).join('\n');
  }
}

/**
 * Compiles `program` to a function that runs on `machine` and, if `recorder` is defined, reports its branches to it.
 */
export function compileProgram(
  program: CheckedProgram,
  machine: Machine,
  recorder: Recorder | undefined,
): CompiledProgram {
  const emitter = new Emitter(program, recorder !== undefined);
  // oxlint-disable-next-line typescript/no-implied-eval -- only numbers from the source file enter the code
  const linkProgram = new Function('x', 's', 'r', emitter.emitProgram()) as (...parts: unknown[]) => CompiledProgram;
  return linkProgram(machine, emitter.constantPool, recorder);
}
