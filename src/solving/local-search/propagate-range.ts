import { isInExactInterval, type ExactInterval } from '../../logic/analysis/interval.js';
import type { Operation, Term } from '../../logic/terms/term.js';
import { NAT0 } from '../../logic/terms/type.js';
import { BUILTINS } from '../../logic/values/builtins.js';
import {
  add,
  ceiling,
  divide,
  floor,
  fromDouble,
  isInteger,
  isNum,
  multiply,
  negate,
  subtract,
  toDouble,
  type Num,
} from '../../logic/values/number.js';
import type { Value } from '../../logic/values/value.js';
import { DEFAULT_MAGNITUDES, MAX_COLLECTION_SIZE, buildInputModel, type InputNode } from '../input-model/input-node.js';
import type { ProvenanceScope } from '../input-model/provenance-scope.js';
import { roundToScale } from '../input-model/round-number.js';
import { propagateLibraryRange } from './propagate-library.js';
import { propagateDefinedness, propagateThroughIf } from './propagate-truth.js';
import { tryInRandomOrder, type RepairContext } from './repair-context.js';

/** Above this magnitude, doubles are too imprecise to locate a range, so the goal is left to the SMT solver. */
const MAX_TARGET_MAGNITUDE = 2 ** 80;
/** Probability of choosing the endpoint of the target range that is nearest to the current value. */
const ENDPOINT_PROBABILITY = 0.3;
/** Probability of otherwise choosing a value at a log-uniform distance from that endpoint. */
const NEAR_ENDPOINT_PROBABILITY = 0.5;
/** The largest fractional part generated for an operand of `floor`. */
const MAX_FRACTIONAL_PART = 0.99;

function mapRange({ low, high }: ExactInterval, map: (end: Num) => Num, isDecreasing: boolean = false): ExactInterval {
  const [from, to] = [low, high].map((end) => (end === undefined ? undefined : map(end)));
  return isDecreasing ? { low: to, high: from } : { low: from, high: to };
}

/** Makes one move toward bringing the value of `term` into `targetRange`. Returns true if a variable changed. */
export function propagateRange(
  context: RepairContext,
  term: Term,
  targetRange: ExactInterval,
  scope: ProvenanceScope,
): boolean {
  const range = term.type.kind === 'int' ? toIntegerRange(targetRange) : targetRange;
  if (term.kind === 'constant' || (range.low !== undefined && !isInExactInterval(range.low, range))) return false;
  const inner = scope.inlineTerm(term);
  if (inner) return context.propagateRange(inner[0], range, inner[1]);
  if (term.kind === 'operation') {
    const moved = invertOperation(context, term, range, scope) ?? propagateLibraryRange(context, term, range, scope);
    if (moved !== undefined) return moved;
  }
  const value = chooseNumber(
    context,
    scope.resolveNodes(term).find(({ isNumeric }) => isNumeric) ?? createNumberNode(term),
    range,
    scope.evaluateTerm(term),
  );
  if (value === undefined) return false;
  if (term.kind === 'operation' && (term.op === 'len' || term.op === 'card')) {
    return (
      typeof value === 'number' && value <= MAX_COLLECTION_SIZE && context.propagateSize(term.args[0]!, value, scope)
    );
  }
  return context.propagateValue(term, value, scope);
}

function toIntegerRange({ low, high }: ExactInterval): ExactInterval {
  return { low: low === undefined ? low : ceiling(low), high: high === undefined ? high : floor(high) };
}

function createNumberNode(term: Term): InputNode {
  const node = buildInputModel([term.type.kind === 'real' ? term.type : NAT0]).roots[0]!;
  const isSize = term.kind === 'operation' && (term.op === 'len' || term.op === 'card');
  if (isSize) node.setMagnitudes(DEFAULT_MAGNITUDES.nestedCollectionSize);
  else if (term.type.kind === 'int') node.low = term.type.min ?? -Infinity;
  return node;
}

/**
 * Returns a value of `node` in `targetRange`. It is biased toward the endpoint nearest to `current`, which is the
 * smallest change.
 */
function chooseNumber(
  context: RepairContext,
  node: InputNode,
  targetRange: ExactInterval,
  current: Value | undefined,
): Num | undefined {
  const { random } = context;
  const range = node.kind === 'int' ? toIntegerRange(targetRange) : targetRange;
  const options = node.choices?.filter((choice) => isInExactInterval(choice as Num, range));
  if (options) return random.pickElement(options) as Num | undefined;
  const low = Math.max(node.low, range.low === undefined ? -Infinity : toDouble(range.low));
  const high = Math.min(node.high, range.high === undefined ? Infinity : toDouble(range.high));
  if (low > high || low > MAX_TARGET_MAGNITUDE || high < -MAX_TARGET_MAGNITUDE) return undefined;
  const isBelowRange = isNum(current) && toDouble(current) < low;
  const nearest = isBelowRange ? range.low : (range.high ?? range.low);
  const endpoint = nearest !== undefined && toDouble(nearest) >= low && toDouble(nearest) <= high ? nearest : undefined;
  if (endpoint !== undefined && (low === high || random.nextBoolean(ENDPOINT_PROBABILITY)))
    return roundToScale(endpoint);
  if (endpoint !== undefined && random.nextBoolean(NEAR_ENDPOINT_PROBABILITY)) {
    const nearEndpoint = add(
      endpoint,
      (endpoint === range.low ? 1 : -1) *
        random.nextLogUniform(Math.floor(Math.min(high - low, node.typicalMagnitude))),
    );
    return roundToScale(nearEndpoint);
  }
  const drawn = context.mutator.drawNumber(node, low, high);
  return isInExactInterval(drawn, range) ? drawn : endpoint;
}

/** Propagates `range` to an operand of `term`. Returns `undefined` if the operator is neither arithmetic nor `if`. */
function invertOperation(
  context: RepairContext,
  term: Operation,
  range: ExactInterval,
  scope: ProvenanceScope,
): boolean | undefined {
  const { random } = context;
  if (term.op === 'if')
    return propagateThroughIf(context, term, scope, (arm) => context.propagateRange(arm, range, scope));
  if (!ARITHMETIC_OPERATORS.has(term.op)) return undefined;
  const [left, right = left] = term.args as [Term, Term?];
  const [a, b] = [scope.evaluateTerm(left), scope.evaluateTerm(right)];
  if (!isNum(a) || !isNum(b)) return propagateDefinedness(context, isNum(a) ? right : left, scope);
  const createMove = (operand: Term, operandRange: ExactInterval | undefined) => (): boolean =>
    operandRange !== undefined && context.propagateRange(operand, operandRange, scope);
  const divideRange = (divisor: Num): ExactInterval | undefined =>
    divisor === 0 ? undefined : mapRange(range, (end) => divide(end, divisor)!, toDouble(divisor) < 0);
  // If no single operand can reach the range, perturb one at random; the next round retries.
  const tryMovesOrPerturb = (...moves: (() => boolean)[]): boolean =>
    tryInRandomOrder(random, ...moves) ||
    tryInRandomOrder(
      random,
      () => context.perturbValue(left, scope),
      () => context.perturbValue(right, scope),
    );
  switch (term.op) {
    case '+':
      return tryMovesOrPerturb(
        createMove(
          left,
          mapRange(range, (end) => subtract(end, b)),
        ),
        createMove(
          right,
          mapRange(range, (end) => subtract(end, a)),
        ),
      );
    case '-':
      return tryMovesOrPerturb(
        createMove(
          left,
          mapRange(range, (end) => add(end, b)),
        ),
        createMove(
          right,
          mapRange(range, (end) => subtract(a, end), true),
        ),
      );
    case '*':
      if (isSameVariable(left, right)) return createMove(left, getRootRange(range, 2))();
      return tryMovesOrPerturb(createMove(left, divideRange(b)), createMove(right, divideRange(a)));
    case '/':
      return tryMovesOrPerturb(
        createMove(
          left,
          mapRange(range, (end) => multiply(end, b), toDouble(b) < 0),
        ),
      );
    case '**':
      return toDouble(b) > 0 && right.kind === 'constant'
        ? createMove(left, getRootRange(range, toDouble(b)))()
        : tryMovesOrPerturb();
    case 'negate':
      return createMove(left, mapRange(range, negate, true))();
    case 'abs': {
      const magnitudeRange = {
        low: range.low === undefined || toDouble(range.low) < 0 ? 0 : range.low,
        high: range.high,
      };
      return tryInRandomOrder(
        random,
        createMove(left, magnitudeRange),
        createMove(left, mapRange(magnitudeRange, negate, true)),
      );
    }
    case 'floor':
      return createMove(left, {
        low: range.low,
        high: range.high === undefined ? undefined : add(range.high, fromDouble(MAX_FRACTIONAL_PART)),
      })();
    case 'mod':
      return tryMovesOrPerturb(() => propagateRemainderRange(context, term, range, a, b, scope));
    default: {
      const { low, high } = mapRange(range, (end) => multiply(end, b));
      return tryMovesOrPerturb(
        createMove(
          left,
          toDouble(b) > 0 ? { low, high: high === undefined ? high : add(high, subtract(b, 1)) } : undefined,
        ),
      );
    }
  }
}

const ARITHMETIC_OPERATORS = new Set(['+', '-', '*', '/', '**', 'negate', 'abs', 'floor', 'mod', 'div', 'quot']);

function isSameVariable(a: Term, b: Term): boolean {
  return a === b || (a.kind === 'variable' && b.kind === 'variable' && a.variable === b.variable);
}

function getRootRange(range: ExactInterval, degree: number): ExactInterval {
  return mapRange({ low: range.low ?? 0, high: range.high }, (end) =>
    roundToScale(fromDouble(Math.min(MAX_TARGET_MAGNITUDE, Math.max(0, toDouble(end))) ** (1 / degree))),
  );
}

function propagateRemainderRange(
  context: RepairContext,
  term: Operation,
  range: ExactInterval,
  dividend: Num,
  divisor: Num,
  scope: ProvenanceScope,
): boolean {
  const modulus = Math.abs(toDouble(divisor));
  const low = Math.max(0, toDouble(range.low ?? 0));
  const high = Math.min(modulus - 1, toDouble(range.high ?? modulus));
  if (low > high || !isInteger(dividend)) return false;
  const base = add(subtract(dividend, BUILTINS.mod(dividend, divisor) as Num), context.random.nextInt(low, high));
  return [0, ...context.random.toShuffled([1, -1])].some((multiple) => {
    const value = add(base, multiple * modulus);
    return context.propagateRange(term.args[0]!, { low: value, high: value }, scope);
  });
}
