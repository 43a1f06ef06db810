import { FALSE, TRUE } from '../../logic/terms/build.js';
import type {
  Address,
  BranchCondition,
  CallArgument,
  IrExpression,
  Procedure,
  Step,
  StepOf,
  Storage,
} from '../check/ir.js';
import { CELL_STATES, getInitialCellState } from '../check/semantics.js';
import type { ScalarLayout } from '../check/type-layout.js';
import type { FaultKind } from '../runtime/run.js';
import type { SyntaxNode } from '../syntax/tree.js';
import {
  ComplexityLimitError,
  createConstantInteger,
  type ExpressionBuilder,
  narrowInteger,
  negateCondition,
  type SymbolicBoolean,
  type SymbolicInteger,
} from './expression-builder.js';
import { createInitializedCell, type MemoryLocation, SymbolicMemory } from './memory.js';

/** Maximum nesting of statement lists and branches, across calls. Each level uses several JavaScript stack frames. */
const MAX_DEPTH = 400;

/** Thrown when no run continues past the current point. */
export class PathTerminated {}

/** Symbolic interpreter of the SNL core language. Subclasses implement branching, loops and I/O. */
export abstract class SymbolicExecutor {
  protected memory: SymbolicMemory;
  /** The location of each variable in the most recent activation of its procedure. */
  protected readonly bindings = new Map<Storage, MemoryLocation>();
  private depth = 0;

  constructor(readonly builder: ExpressionBuilder) {
    this.memory = new SymbolicMemory(builder);
  }

  /** Records that runs on which `condition` is false stop with `fault`. May throw `PathTerminated`. */
  protected abstract recordCheck(condition: SymbolicBoolean, fault: FaultKind, at: SyntaxNode): void;
  protected abstract readInput(input: IrExpression & { kind: 'input' }): SymbolicInteger;
  protected abstract writeOutput(value: SymbolicInteger, type: ScalarLayout['kind']): void;
  /** This and the next two methods return true if some run reaches the next statement. */
  protected abstract executeIf(step: StepOf<'if'>): boolean;
  protected abstract executeWhile(step: StepOf<'while'>): boolean;
  protected abstract executeReturn(): false;
  /** Executes the body of `procedure`, whose parameters and variables are already bound. */
  protected abstract executeBody(procedure: Procedure): void;

  /** Returns a form of the checked divisor `integer` that cannot be zero. */
  protected guardDivisor(integer: SymbolicInteger): SymbolicInteger {
    return integer;
  }

  protected checkCondition(condition: SymbolicBoolean, fault: FaultKind, at: SyntaxNode): void {
    if (condition.term !== TRUE) this.recordCheck(condition, fault, at);
    if (condition.term === FALSE) throw new PathTerminated();
  }

  private resolveAddress({ storage, offset, index }: Address): MemoryLocation {
    const start = this.bindings.get(storage)!;
    const displacement = index
      ? this.builder.applyArithmetic('+', this.evaluateFormula(index), createConstantInteger(offset))
      : createConstantInteger(offset);
    return { region: start.region, offset: this.builder.applyArithmetic('+', start.offset, displacement) };
  }

  private loadValue(location: MemoryLocation, at: SyntaxNode): SymbolicInteger {
    const { value, mark } = this.memory.loadCell(location);
    this.checkCondition(
      this.builder.compareIntegers('<', mark, createConstantInteger(CELL_STATES.unsetLocal)),
      'unset-variable',
      at,
    );
    return value;
  }

  private evaluateFormula(formula: IrExpression): SymbolicInteger {
    switch (formula.kind) {
      case 'constant':
        return createConstantInteger(formula.value);
      case 'load':
        return this.loadValue(this.resolveAddress(formula.from), formula.from.source);
      case 'input':
        return this.readInput(formula);
      case 'arithmetic':
        return this.builder.applyArithmetic(
          formula.op,
          this.evaluateFormula(formula.left),
          this.evaluateFormula(formula.right),
        );
      case 'checked': {
        const { check } = formula;
        const value = this.evaluateFormula(formula.value);
        const isInRange = this.builder.isInInterval(value, check);
        this.checkCondition(check.excluded ? negateCondition(isInRange) : isInRange, check.fault, check.source);
        return check.excluded ? this.guardDivisor(value) : narrowInteger(value, check);
      }
    }
  }

  protected evaluateTest({ op, left, right }: BranchCondition): SymbolicBoolean {
    this.builder.chargeSteps();
    return this.builder.compareIntegers(op, this.evaluateFormula(left), this.evaluateFormula(right));
  }

  /** Evaluates the source of `transfer`, and returns a function that stores it at `to`. */
  private prepareTransfer(transfer: Exclude<CallArgument, { kind: 'address' }>): (to: MemoryLocation) => void {
    if (transfer.kind === 'copy') return this.memory.prepareCopy(this.resolveAddress(transfer.from), transfer.size);
    const cell = createInitializedCell(this.evaluateFormula(transfer.value));
    return (to) => this.memory.storeCell(to, cell);
  }

  protected allocateStorage(storage: Storage): MemoryLocation {
    const region = { size: storage.layout.size };
    const unset = { value: createConstantInteger(0), mark: createConstantInteger(getInitialCellState(storage.owner)) };
    this.memory.fillRegion(region, () => unset);
    return { region, offset: createConstantInteger(0) };
  }

  protected executeCall(callee: Procedure, args: readonly CallArgument[]): void {
    const argumentLocations = args.map((arg, i) => {
      if (arg.kind === 'address') return this.resolveAddress(arg.from);
      const storeArgument = this.prepareTransfer(arg);
      const location = this.allocateStorage(callee.parameters[i]!);
      storeArgument(location);
      return location;
    });
    const storages = [...callee.parameters, ...callee.variables];
    const locations = [...argumentLocations, ...callee.variables.map((storage) => this.allocateStorage(storage))];
    const outerLocations = storages.map((storage) => this.bindings.get(storage));
    this.builder.chargeSteps(storages.length);
    storages.forEach((storage, i) => this.bindings.set(storage, locations[i]!));
    try {
      this.executeBody(callee);
    } finally {
      storages.forEach((storage, i) => {
        if (!storage.byReference) this.memory.freeRegion(locations[i]!.region);
        if (outerLocations[i]) this.bindings.set(storage, outerLocations[i]);
        else this.bindings.delete(storage);
      });
    }
  }

  protected executeStep(step: Step): boolean {
    this.builder.chargeSteps();
    switch (step.kind) {
      case 'store': {
        const to = this.resolveAddress(step.to);
        this.prepareTransfer(step.transfer)(to);
        return true;
      }
      case 'write':
        this.writeOutput(this.evaluateFormula(step.value), step.type);
        return true;
      case 'dump':
        for (const { from, size, type } of step.runs) {
          for (let i = 0; i < size; i++)
            this.writeOutput(
              this.loadValue(this.resolveAddress({ ...from, offset: from.offset + i }), from.source),
              type,
            );
        }
        return true;
      case 'call':
        this.executeCall(step.callee, step.args);
        return true;
      case 'if':
        return this.executeIf(step);
      case 'while':
        return this.executeWhile(step);
      case 'return':
        return this.executeReturn();
    }
  }

  protected executeSteps(steps: readonly Step[]): boolean {
    return this.runNested(() => steps.every((step) => this.executeStep(step)));
  }

  protected runNested<T>(run: () => T): T {
    if (this.depth >= MAX_DEPTH) throw new ComplexityLimitError();
    this.depth++;
    try {
      return run();
    } finally {
      this.depth--;
    }
  }
}
