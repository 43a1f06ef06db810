// Boundary value analysis: derives, for each atomic predicate, the conditions that put it on or next to its boundary.
import {
  and,
  arithmetic,
  compare,
  constant,
  createQuantifier,
  getConjuncts,
  isComparison,
  isOperation,
  not,
  numeral,
  operation,
  reference,
} from '../../logic/terms/build.js';
import type { Comparison, Func, Operation, Term, Variable } from '../../logic/terms/term.js';
import { getChildren, getFreeVariables, mapChildren, substituteVariables } from '../../logic/terms/traverse.js';
import { BOOL, REAL, getElementType, isNumeric } from '../../logic/terms/type.js';
import { BUILTINS } from '../../logic/values/builtins.js';
import { combineHashes, hashTerm } from '../../logic/values/hash.js';
import { getItems } from '../../logic/values/items.js';
import { createRatio, multiply } from '../../logic/values/number.js';
import type { Value } from '../../logic/values/value.js';
import { isPrintable } from '../../solving/input-model/alphabet.js';
import { ProvenanceScope } from '../../solving/input-model/provenance-scope.js';
import { REAL_SCALE } from '../../solving/input-model/round-number.js';
import { getPatternBoundaryConditions } from './pattern-boundaries.js';

const MAX_VISITS = 4000;
/** Maximum number of path conditions under which one boundary condition becomes a goal. */
const MAX_CONTEXTS_PER_GOAL = 10;
/**
 * Membership in a constant set of at most this size is expanded into one equation per member, each with its own
 * boundary.
 */
const MAX_EXPANDED_SET_SIZE = 16;
/** Below this call depth, a recursive call is expanded once. */
const MAX_RECURSIVE_CALL_DEPTH = 3;
/** The second offset from a real boundary, which a goal must reach within `TINY_REAL_TOLERANCE`. */
const TINY_REAL_OFFSET = createRatio(5, 100_000);
const TINY_REAL_TOLERANCE = createRatio(4, 100_000);

/** A conjunction of conditions for a case to satisfy. */
export interface BoundaryGoal {
  readonly conditions: readonly Term[];
  /**
   * Hash of the boundary condition without its path condition, shared by the goals for that boundary in different
   * contexts.
   */
  readonly goalKey: number;
}

interface TraversalContext {
  /** Conjoins `target` with the condition under which the current term determines the outcome. */
  readonly addPathCondition: (target: Term) => Term;
  /** The truth value of the current term in every valid case, or `undefined` if it may have either. */
  readonly requiredTruth: boolean | undefined;
  /** Returns the enclosing atom or result subterm with the current term replaced by `replacement`. */
  readonly replaceInParent: (replacement: Term) => Term;
  readonly callStack: readonly Func[];
}

function extendPathCondition(context: TraversalContext, ...conditions: Term[]): TraversalContext {
  return { ...context, addPathCondition: (target) => context.addPathCondition(and(...conditions, target)) };
}

function createDisequality(a: Term, b: Term): Term {
  return a.type.kind === 'bool' ? not(operation('<=>', BOOL, a, b)) : compare('<>', a, b);
}

const identity = (term: Term): Term => term;
const ROOT_CONTEXT: TraversalContext = {
  addPathCondition: identity,
  requiredTruth: undefined,
  replaceInParent: identity,
  callStack: [],
};

/** Returns true if `term` is a numeric field access, element access or call, whose value has boundaries of its own. */
export function isNumericAccess(term: Term): boolean {
  return (
    isNumeric(term.type) &&
    (term.kind === 'field' || term.kind === 'call' || isOperation(term, 'lookup', 'index', 'hd'))
  );
}

/** Returns the comparisons that are implicit in `term`, such as `x < 0` in `abs(x)`. */
function getImplicitAtoms(term: Operation): Term[] {
  const [left, right] = term.args as [Term, Term];
  if (term.op === 'abs') return [compare('<', left, numeral(0))];
  if (term.op === 'div' || term.op === 'quot') return getImplicitAtoms({ ...term, op: 'mod' });
  if (term.op === 'mod') return [numeral(0), arithmetic('-', right, numeral(1))].map((end) => compare('=', term, end));
  if (term.op !== 'inset') return [];
  if (isOperation(right, 'setRange')) return [compare('>=', left, right.args[0]!), compare('<=', left, right.args[1]!)];
  const members =
    right.kind === 'constant'
      ? getItems(right.value).map((item) => constant(item, left.type))
      : isOperation(right, 'set')
        ? right.args
        : [];
  return members.length <= MAX_EXPANDED_SET_SIZE ? members.map((item) => compare('=', left, item)) : [];
}

/**
 * Returns the first and last member of each range of consecutive characters or integers in `set`, and the adjacent
 * non-members.
 */
function getSetEdges(set: Term): Value[] {
  const members =
    getFreeVariables(set).size === 0 ? getItems(ProvenanceScope.fromInputs([], []).evaluateTerm(set) ?? []) : [];
  const isCharacterSet = getElementType(set.type).kind === 'char';
  const codes = new Set(members.map((member) => (isCharacterSet ? (member as string).codePointAt(0) : member)));
  const edges = new Set<number>();
  for (const code of codes) {
    if (typeof code !== 'number') continue;
    for (const next of [code - 1, code + 1]) if (!codes.has(next)) edges.add(code).add(next);
  }
  const limitedEdges = [...edges].slice(0, 2 * MAX_EXPANDED_SET_SIZE);
  return isCharacterSet ? limitedEdges.filter(isPrintable).map((code) => String.fromCodePoint(code)) : limitedEdges;
}

/**
 * For a membership or subset test against a constant set, returns conditions under which one edge value determines its
 * result.
 */
function getSetEdgeConditions(term: Term): Term[] {
  if (!isOperation(term, 'inset', 'subset')) return [];
  const [left, right] = term.args as [Term, Term];
  return getSetEdges(right).map((value) => {
    const edge = constant(value, getElementType(right.type));
    if (term.op === 'inset') return compare('=', left, edge);
    const widened = operation('union', right.type, right, operation('set', right.type, edge));
    return and(operation('inset', BOOL, edge, left), operation('subset', BOOL, left, widened));
  });
}

/**
 * Collects, for each atomic predicate, the goals that put its operands at equality and at the minimum distance on each
 * side.
 */
export class BoundaryGoalCollector {
  readonly goals: BoundaryGoal[] = [];
  private readonly goalHashes = new Set<number>();
  private readonly contextCounts = new Map<number, number>();
  private visitCount: number = 0;

  /**
   * Collects the goals of `term` under `pathCondition`. `requiredTruth` is the value of `term` in every valid case, if
   * it is fixed.
   */
  collectGoals(term: Term, requiredTruth: boolean | undefined, pathCondition: Term): void {
    this.visitCount = 0;
    this.visitTerm(term, { ...ROOT_CONTEXT, addPathCondition: (target) => and(pathCondition, target), requiredTruth });
  }

  /**
   * Adds one goal that reaches all size limits in `conditions` at once, and one that reaches all their upper limits at
   * once.
   */
  addCornerGoals(conditions: readonly Term[]): void {
    const limits = conditions.filter(
      (term) =>
        isOperation(term, '<=', '<') && isNumeric(term.args[0]!.type) && getFreeVariables(term.args[1]!).size === 0,
    ) as Operation[];
    for (const selectedLimits of [limits.filter(({ args }) => isOperation(args[0]!, 'len', 'card')), limits]) {
      const equations = selectedLimits.map(
        ({ op, args }) => getBoundaryConditions(args[0]!, args[1]!, op === '<' ? -1 : 0)[0]!,
      );
      if (equations.length > 1) this.addGoal(and(...equations), ROOT_CONTEXT);
    }
  }

  /** Adds goals that set each integer variable to `magnitude` and to `-magnitude`. */
  addExtremeGoals(variables: readonly Variable[], magnitude: number): void {
    for (const variable of variables.filter(({ type }) => type.kind === 'int'))
      for (const end of [magnitude, -magnitude])
        this.addGoal(compare('=', reference(variable), numeral(end)), ROOT_CONTEXT);
  }

  private addGoal(target: Term, context: TraversalContext): void {
    const goal = context.addPathCondition(target);
    const goalKey = combineHashes(hashTerm(target), 1);
    const count = this.contextCounts.get(goalKey) ?? 0;
    if (count >= MAX_CONTEXTS_PER_GOAL || goal.kind === 'constant' || this.goalHashes.has(hashTerm(goal))) return;
    this.goalHashes.add(hashTerm(goal));
    this.contextCounts.set(goalKey, count + 1);
    this.goals.push({ conditions: getConjuncts(goal), goalKey });
  }

  private visitTerm(term: Term, context: TraversalContext): void {
    if (++this.visitCount > MAX_VISITS || getFreeVariables(term).size === 0) return;
    const unconstrainedContext = { ...context, requiredTruth: undefined };
    if (term.kind === 'let')
      return this.visitTerm(substituteVariables(term.body, new Map([[term.variable, term.value]])), context);
    if (term.kind === 'call') {
      const { func, args } = term;
      if (
        context.callStack.filter((called) => called === func).length >
        (context.callStack.length < MAX_RECURSIVE_CALL_DEPTH ? 1 : 0)
      )
        return;
      const body = substituteVariables(
        func.body,
        new Map(func.parameters.map((parameter, i) => [parameter, args[i]!])),
      );
      return this.visitTerm(body, { ...context, callStack: [...context.callStack, func] });
    }
    if (term.kind === 'bound') {
      const requiredTruth =
        term.binder === (context.requiredTruth ? 'forall' : 'exists') ? context.requiredTruth : undefined;
      const addPathCondition = (target: Term): Term =>
        context.addPathCondition(createQuantifier('exists', term.bindings, target));
      const inner = { ...context, addPathCondition, requiredTruth, replaceInParent: identity };
      if (term.binder !== 'choose') this.visitTerm(term.condition, inner);
      if (isComparison(term.condition))
        this.addGoal(createQuantifier('forall', term.bindings, { ...term.condition, op: '=' }), context);
      for (const head of term.yields)
        this.visitTerm(head, extendPathCondition({ ...inner, requiredTruth: undefined }, term.condition));
      const domain = term.bindings[0]?.domain;
      return domain && this.visitTerm(domain, { ...unconstrainedContext, replaceInParent: identity });
    }
    if (isOperation(term, 'and', 'or', 'not', '=>', '<=>', 'if')) return this.visitConnective(term, context);
    if (term.type.kind === 'bool') this.addAtomGoals(term, context);
    for (const condition of getPatternBoundaryConditions(term, context.requiredTruth)) this.addGoal(condition, context);
    if (isNumericAccess(term))
      this.addGoal(compare('=', term, numeral(term.type.kind === 'int' ? (term.type.min ?? 0) : 0)), context);
    // `floor` steps where its operand is an integer. In `floor(x + 0.5)` that is the tie, where rounding modes differ.
    if (isOperation(term, 'floor')) this.addGoal(compare('=', term.args[0]!, term), context);
    if (term.kind === 'operation')
      for (const atom of getImplicitAtoms(term)) this.addAtomGoals(atom, unconstrainedContext);
    for (const child of getChildren(term)) {
      const replaceInParent = term.type.kind === 'bool' ? identity : context.replaceInParent;
      this.visitTerm(child, {
        ...unconstrainedContext,
        replaceInParent: (other) => replaceInParent(mapChildren(term, (old) => (old === child ? other : old))),
      });
    }
  }

  private visitConnective(term: Operation, context: TraversalContext): void {
    const [first, second, third] = term.args as [Term, Term, Term];
    const operandContext = { ...context, replaceInParent: identity, requiredTruth: undefined };
    switch (term.op) {
      case 'not':
        return this.visitTerm(first, {
          ...operandContext,
          requiredTruth: context.requiredTruth === undefined ? undefined : !context.requiredTruth,
        });
      case '=>':
        return this.visitTerm(operation('or', BOOL, not(first), second), context);
      case 'if':
        this.visitTerm(first, operandContext);
        this.visitTerm(
          first,
          extendPathCondition(
            operandContext,
            createDisequality(context.replaceInParent(second), context.replaceInParent(third)),
          ),
        );
        this.visitTerm(second, extendPathCondition(context, first));
        return this.visitTerm(third, extendPathCondition(context, not(first)));
      case '<=>':
        return term.args.forEach((arg) => this.visitTerm(arg, operandContext));
      default: {
        const identityValue = term.op === 'and';
        const requiredTruth = context.requiredTruth === identityValue ? identityValue : undefined;
        for (const arg of term.args) {
          const others = term.args
            .filter((other) => other !== arg)
            .map((other) => (identityValue ? other : not(other)));
          this.visitTerm(arg, extendPathCondition({ ...operandContext, requiredTruth }, ...others));
        }
      }
    }
  }

  private addAtomGoals(term: Term, context: TraversalContext): void {
    if (!isComparison(term) || !term.args.every(({ type }) => isNumeric(type))) {
      if (context.requiredTruth !== false) this.addGoal(term, context);
      if (context.requiredTruth !== true) this.addGoal(not(term), context);
      if (context.requiredTruth === undefined)
        for (const target of getSetEdgeConditions(term)) this.addGoal(target, context);
      return;
    }
    const [left, right] = term.args as [Term, Term];
    for (const side of [0, -1, 1]) {
      if (context.requiredTruth === !BUILTINS[term.op as Comparison](side, 0)) continue;
      for (const target of getBoundaryConditions(left, right, side)) this.addGoal(target, context);
    }
  }
}

/**
 * Returns conditions that put `left` just below, at or just above `right`, for `side` -1, 0 or 1. Reals get two
 * offsets: 0.01, and one below 0.0001.
 */
function getBoundaryConditions(left: Term, right: Term, side: number): Term[] {
  const offsetRight = (offset: Term): Term => arithmetic('+', right, offset);
  if (side === 0) return [compare('=', left, right)];
  if (left.type.kind === 'int' && right.type.kind === 'int') return [compare('=', left, offsetRight(numeral(side)))];
  const error = operation('abs', REAL, arithmetic('-', left, offsetRight(numeral(multiply(side, TINY_REAL_OFFSET)))));
  return [
    compare('=', left, offsetRight(numeral(createRatio(side, REAL_SCALE)))),
    compare('<=', error, numeral(TINY_REAL_TOLERANCE)),
  ];
}
