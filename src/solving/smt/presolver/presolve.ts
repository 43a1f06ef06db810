// DPLL(T) with conflict-directed backjumping over linear arithmetic. It decides most small queries in less time than Z3
// needs to create a context, and a run whose queries it all decides never loads Z3.
import type { Num } from '../../../logic/values/number.js';
import { collectNodes, type Expr } from '../formulas/formula.js';
import type { Model } from '../z3/model-parser.js';
import { chargeSolverSteps } from '../z3/step-counter.js';
import { Circuit, type CircuitNode, type Literal, negateLiteral, TRUE_LITERAL } from './circuit.js';
import { InequalitySystem, isAtLeastAsTight } from './inequalities.js';

/** Larger formulas are left to Z3. */
const MAX_FORMULA_NODES = 1200;
/** Cost of deciding a formula, per node, in Z3 steps. */
const STEPS_PER_NODE = 10;
const MAX_DECISIONS = 400;
const MAX_COMBINATIONS = 3000;

/** A conflict is the set of decisions that cause it, as a bit mask. */
type Conflict = bigint;

class DpllSearch {
  /** Indexed by literal: the decisions that imply it, or undefined if it is not assigned true. */
  private readonly reasons: (bigint | undefined)[];
  private readonly trail: Literal[] = [];
  private readonly system = new InequalitySystem(MAX_COMBINATIONS);
  private decisionCount = 0;

  constructor(private readonly nodes: readonly CircuitNode[]) {
    this.reasons = Array<undefined>(2 * nodes.length).fill(undefined);
  }

  /**
   * Returns a conflict if `literals` contradict the current assignment, and undefined if that was not proved.
   * `decision` is the bit for the next decision.
   */
  findConflict(literals: readonly Literal[], reason: bigint, decision: bigint): Conflict | undefined {
    const conflict = this.propagateLiterals(literals, reason);
    if (conflict !== undefined) return conflict;
    const literal = this.selectLiteral();
    if (literal === undefined || ++this.decisionCount > MAX_DECISIONS || this.system.stepCount > MAX_COMBINATIONS)
      return undefined;
    const [trailLength, systemSize] = [this.trail.length, this.system.size];
    const firstConflict = this.findConflict([literal], decision, decision << 1n);
    if (firstConflict === undefined || !(firstConflict & decision)) return firstConflict;
    for (const assigned of this.trail.splice(trailLength)) this.reasons[assigned] = undefined;
    this.system.truncate(systemSize);
    return this.findConflict([negateLiteral(literal)], firstConflict ^ decision, decision);
  }

  /** Returns the model that `findConflict` stopped at, or undefined if it stopped at a limit. */
  buildModel({ booleanUnknowns, numericUnknowns }: Circuit): Model | undefined {
    const solution = this.selectLiteral() === undefined ? this.system.findSolution() : undefined;
    if (!solution) return undefined;
    const model = new Map<string, Num | boolean>();
    for (const [name, literal] of booleanUnknowns) model.set(name, this.reasons[literal] !== undefined);
    for (const [name, variable] of numericUnknowns) model.set(name, solution.get(variable) ?? 0);
    return model;
  }

  /** Returns a literal that justifies the false gate with the fewest unassigned inputs. */
  private selectLiteral(): Literal | undefined {
    const { reasons } = this;
    let best: Literal[] | undefined;
    for (const literal of this.trail) {
      const inputs = literal & 1 ? this.nodes[literal >> 1]!.inputs : undefined;
      if (!inputs || inputs.some((input) => reasons[negateLiteral(input)] !== undefined)) continue;
      const unassigned = inputs.filter((input) => reasons[input] === undefined);
      if (!best || unassigned.length < best.length) best = unassigned;
    }
    return best && negateLiteral(best[0]!);
  }

  private assignLiteral(literal: Literal, reason: bigint): Conflict | undefined {
    const opposite = this.reasons[negateLiteral(literal)];
    if (opposite !== undefined) return opposite | reason;
    if (this.reasons[literal] === undefined) this.trail.push(literal);
    this.reasons[literal] ??= reason;
    return undefined;
  }

  /** Assigns `literals` and their Boolean consequences, and then adds the new atoms to `system`. */
  private propagateLiterals(literals: readonly Literal[], reason: bigint): Conflict | undefined {
    const { trail, nodes } = this;
    const start = trail.length;
    const atoms: Literal[] = [];
    const boundLiterals = new Set<Literal>();
    let conflict: Conflict | undefined;
    for (const literal of literals) conflict ??= this.assignLiteral(literal, reason);
    for (let i = start; i < trail.length && conflict === undefined; i++) {
      const literal = trail[i]!;
      const { inputs, parents, siblings } = nodes[literal >> 1]!;
      if (inputs) conflict ??= this.propagateGate(literal >> 1);
      for (const parent of parents) conflict ??= this.propagateGate(parent);
      if (!siblings || boundLiterals.has(literal)) continue;
      atoms.push(literal);
      conflict ??= this.propagateBound(literal, boundLiterals);
    }
    for (const literal of atoms)
      conflict ??= this.system.addPremise({
        inequality: nodes[literal >> 1]!.inequalities![literal & 1]!,
        dependencies: this.reasons[literal]!,
      });
    return conflict;
  }

  /** Assigns the weaker bounds on the sum that `literal` bounds, and adds them to `boundLiterals`. */
  private propagateBound(literal: Literal, boundLiterals: Set<Literal>): Conflict | undefined {
    const polarity = literal & 1;
    const { siblings, inequalities } = this.nodes[literal >> 1]!;
    let conflict: Conflict | undefined;
    for (const sibling of siblings!) {
      if (!isAtLeastAsTight(inequalities![polarity]!, this.nodes[sibling]!.inequalities![polarity]!)) continue;
      boundLiterals.add(2 * sibling + polarity);
      conflict ??= this.assignLiteral(2 * sibling + polarity, this.reasons[literal]!);
    }
    return conflict;
  }

  private propagateGate(index: number): Conflict | undefined {
    const { reasons } = this;
    const gate: Literal = 2 * index;
    const inputs = this.nodes[index]!.inputs!;
    const unassigned: Literal[] = [];
    let trueInputsReason = 0n;
    for (const input of inputs) {
      const falseReason = reasons[negateLiteral(input)];
      if (falseReason !== undefined) return this.assignLiteral(negateLiteral(gate), falseReason);
      if (reasons[input] === undefined) unassigned.push(input);
      else trueInputsReason |= reasons[input];
    }
    if (unassigned.length === 0) return this.assignLiteral(gate, trueInputsReason);
    const [trueReason, falseReason] = [reasons[gate], reasons[negateLiteral(gate)]];
    if (falseReason !== undefined && unassigned.length === 1)
      return this.assignLiteral(negateLiteral(unassigned[0]!), falseReason | trueInputsReason);
    let conflict: Conflict | undefined;
    if (trueReason !== undefined) for (const input of unassigned) conflict ??= this.assignLiteral(input, trueReason);
    return conflict;
  }
}

/** Returns a model of the conjunction of `formulas`, or `unsat` if there is none, or undefined if it is undecided. */
export function presolveFormulas(formulas: readonly Expr[]): Model | 'unsat' | undefined {
  const nodeCount = collectNodes(formulas, ({ name }) => name !== 'exists').length;
  if (nodeCount > MAX_FORMULA_NODES) return undefined;
  const circuit = new Circuit();
  const roots = formulas.map((formula) => circuit.translateFormula(formula));
  const search = new DpllSearch(circuit.nodes);
  const conflict = search.findConflict([TRUE_LITERAL, ...roots, ...circuit.definitions], 0n, 1n);
  const result = conflict !== undefined ? 'unsat' : circuit.isExact ? search.buildModel(circuit) : undefined;
  if (result) chargeSolverSteps(nodeCount * STEPS_PER_NODE);
  return result;
}
