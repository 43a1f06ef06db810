// Execution slicing: keeps the statements that the members of one equivalence class execute.
import type { EquivalenceClass } from './equivalence-classes.js';
import { getStepAddresses, type CheckedProgram, type Procedure, type Step, type Storage } from '../check/ir.js';
import type { Declaration, Program, Routine, Statement } from '../syntax/tree.js';

/** The first marker value. It differs from typical outputs, and fits in a signed 16-bit immediate operand. */
const FIRST_MARKER = 30_001;

export interface Slice {
  /** A complete program that behaves like the original on every input of the class. */
  readonly program: Program;
  /** The values that `program` writes when it takes a branch that the class does not take. */
  readonly markers: readonly number[];
}

class Slicer {
  readonly markers: number[] = [];
  private readonly usedVariables = new Set<Storage>();
  private readonly calledProcedures: ReadonlySet<Procedure>;

  constructor(private readonly equivalenceClass: Pick<EquivalenceClass, 'branches' | 'executed'>) {
    this.calledProcedures = new Set(
      [...equivalenceClass.executed].flatMap((step) => (step.kind === 'call' ? [step.callee] : [])),
    );
    for (const step of equivalenceClass.executed)
      for (const { storage } of getStepAddresses(step)) this.usedVariables.add(storage);
  }

  private createMarkerStatement(): Statement {
    this.markers.push(FIRST_MARKER + this.markers.length);
    return { kind: 'write', value: { kind: 'number', value: this.markers.at(-1)! } };
  }

  private sliceBranch(steps: readonly Step[], branch: number): Statement[] {
    return this.equivalenceClass.branches.has(branch) ? this.sliceSteps(steps) : [this.createMarkerStatement()];
  }

  private sliceStep(step: Step): Statement {
    if (step.kind === 'return') return { kind: 'return' };
    if (step.kind !== 'if' && step.kind !== 'while') return step.source;
    const { source: condition, branch } = step.test;
    if (step.kind === 'while') return { kind: 'while', condition, body: this.sliceBranch(step.body, branch) };
    return {
      kind: 'if',
      condition,
      then: this.sliceBranch(step.then, branch),
      else: this.sliceBranch(step.else, branch + 1),
    };
  }

  /**
   * Statements after a fault or a `return` are also replaced with a marker, so that execution past that point is
   * visible in the output.
   */
  private sliceSteps(steps: readonly Step[]): Statement[] {
    const executedStatements = steps
      .filter((step) => this.equivalenceClass.executed.has(step))
      .map((step) => this.sliceStep(step));
    return executedStatements.length < steps.length
      ? [...executedStatements, this.createMarkerStatement()]
      : executedStatements;
  }

  /** Slices `procedure`, and adds to `outerTypeNames` the type names that it requires from enclosing routines. */
  sliceRoutine(procedure: Procedure, outerTypeNames: Set<string>): Routine {
    const { name, parameters } = procedure.source;
    const requiredTypeNames = new Set<string>();
    const requireType = ({ type }: Declaration): unknown => type.kind === 'named' && requiredTypeNames.add(type.name);
    const procedures = procedure.procedures
      .filter((inner) => this.calledProcedures.has(inner))
      .map((inner) => this.sliceRoutine(inner, requiredTypeNames));
    const body = this.sliceSteps(procedure.body);
    const variables = procedure.variables
      .filter((storage) => this.usedVariables.has(storage))
      .map(({ source }) => source);
    variables.forEach(requireType);
    const types: Declaration[] = [];
    for (const type of procedure.source.types.toReversed()) {
      if (!requiredTypeNames.delete(type.name)) continue;
      types.push(type);
      requireType(type);
    }
    parameters.forEach(requireType);
    for (const typeName of requiredTypeNames) outerTypeNames.add(typeName);
    return { name, parameters, types: types.reverse(), variables, procedures, body };
  }
}

/**
 * Returns the program restricted to the statements that `equivalenceClass` executes. Every evaluated condition is kept.
 */
export function sliceProgram(
  { main }: CheckedProgram,
  equivalenceClass: Pick<EquivalenceClass, 'branches' | 'executed'>,
): Slice {
  const slicer = new Slicer(equivalenceClass);
  return { program: slicer.sliceRoutine(main, new Set()), markers: slicer.markers };
}
