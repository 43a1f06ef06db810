// Static analysis that collects, for each input node, its range, the constants and nodes it is compared with, and its
// magnitudes.
import { propagateIntervals } from '../../logic/analysis/propagate-intervals.js';
import { findTestedPattern } from '../../logic/patterns/pattern.js';
import { isComparison, isOperation } from '../../logic/terms/build.js';
import { printType } from '../../logic/terms/print.js';
import type { Operation, Term, Variable } from '../../logic/terms/term.js';
import { getFreeVariables, getReachableTerms } from '../../logic/terms/traverse.js';
import { CHAR } from '../../logic/terms/type.js';
import { getItems } from '../../logic/values/items.js';
import { isNum, toDouble } from '../../logic/values/number.js';
import { conformsToType } from '../../logic/values/type-membership.js';
import type { Value } from '../../logic/values/value.js';
import { isPrintable, type Alphabet } from './alphabet.js';
import { MAX_COLLECTION_SIZE, buildInputModel, type InputModel, type InputNode } from './input-node.js';
import { ProvenanceScope } from './provenance-scope.js';
import { walkTerms } from './walk-terms.js';

/** Maximum number of calling contexts in which one term is analyzed. */
const MAX_VISITS_PER_TERM = 6;
const MAX_CONSTANT_POOL_SIZE = 128;
/** Up to this magnitude, a double represents every multiple of 0.01 distinctly. */
const MAX_REAL_MAGNITUDE = 1e12;
/** Larger constants and bounds are clamped to this, so that the derived magnitudes are exact in a double. */
const MAX_REFERENCE_MAGNITUDE = 2 ** 50;
/** Ratios of a node's magnitudes to the largest constant or bound that it is compared with. */
const MAGNITUDE_FACTORS = {
  typical: 2,
  max: 4,
  maxSize: 2,
} as const;
/** Lower limit on an inferred typical magnitude of a number. */
const MIN_TYPICAL_MAGNITUDE = 20;
/** Upper limits on the magnitudes of a collection size that are inferred from constants. */
const INFERRED_SIZE_LIMITS = {
  typical: 16,
  max: 100,
} as const;
/** Number of elements by which generated collections may exceed a size that the specification mentions. */
const SIZE_MARGIN = 2;

/** The input nodes and constants that occur as operands of one atomic predicate. */
interface ComparisonOperands {
  readonly nodes: Set<InputNode>;
  readonly constants: Value[];
}

function collectOperands(root: Term, outerScope: ProvenanceScope, operands: ComparisonOperands): void {
  walkTerms(root, outerScope, (term, scope) => {
    if (term.kind === 'constant') operands.constants.push(term.value);
    for (const node of scope.resolveNodes(term)) operands.nodes.add(node);
    if (isOperation(term, 'sum', 'min', 'max')) collectElementOperands(term.args[0]!, scope, operands);
    if (isOperation(term, 'if')) return term.args.slice(1);
    return isOperation(term, '+', '-', '*', '/', 'negate', 'abs', 'div', 'quot', 'mod', 'floor', 'ord', 'textOrder')
      ? term.args
      : [];
  });
}

function collectElementOperands(term: Term, scope: ProvenanceScope, operands: ComparisonOperands): void {
  if (getFreeVariables(term).size === 0)
    operands.constants.push(...getItems(scope.evaluateTerm(term)).slice(0, MAX_CONSTANT_POOL_SIZE));
  if (isOperation(term, 'set', 'seq', 'setRange')) for (const arg of term.args) collectOperands(arg, scope, operands);
  for (const node of scope.resolveElementNodes(term)) operands.nodes.add(node);
}

function getComparisonOperands(term: Operation, scope: ProvenanceScope): ComparisonOperands {
  const operands: ComparisonOperands = { nodes: new Set(), constants: [] };
  if (isComparison(term)) for (const arg of term.args) collectOperands(arg, scope, operands);
  if (isOperation(term, 'inset', 'lookup', 'count')) {
    const [member, collection] = term.op === 'inset' ? term.args : term.args.toReversed();
    collectOperands(member!, scope, operands);
    collectElementOperands(collection!, scope, operands);
  }
  if (isOperation(term, 'subset', 'psubset', 'union', 'inter', 'diff', 'domrt', 'domrb', 'override', '=', '<>')) {
    for (const arg of term.args) collectElementOperands(arg, scope, operands);
  }
  return operands;
}

function getMagnitude(value: Value): number {
  return isNum(value) ? Math.abs(toDouble(value)) : 0;
}

export function getMaxConstantMagnitude(terms: readonly Term[]): number {
  let largest = 0;
  for (const term of getReachableTerms(...terms)) {
    if (term.kind === 'constant') largest = Math.max(largest, getMagnitude(term.value));
  }
  return largest;
}

/** Returns the character constants in `terms`, including those inside string and set constants. */
function findCharacterConstants(terms: readonly Term[]): Value[] {
  const constants = [...getReachableTerms(...terms)].flatMap((term) =>
    term.kind === 'constant' ? [term.value, ...getItems(term.value)] : [],
  );
  return [...new Set(constants.filter((value) => conformsToType(value, CHAR)))].slice(0, MAX_CONSTANT_POOL_SIZE);
}

/** Returns the printable characters adjacent to `characters`, which expose off-by-one errors in range checks. */
function getAdjacentCharacters(characters: readonly string[]): string[] {
  const codes = characters.flatMap((character) => [character.codePointAt(0)! - 1, character.codePointAt(0)! + 1]);
  return [...new Set(codes)]
    .filter(isPrintable)
    .map((code) => String.fromCodePoint(code))
    .filter((adjacent) => !characters.includes(adjacent));
}

/**
 * Sets the typical and maximum magnitude of a numeric `node` from the constants and bounds of itself and its
 * `comparedNodes`.
 */
function inferMagnitudes(node: InputNode, extremes: number | undefined): void {
  const magnitudes = [node, ...node.comparedNodes]
    .flatMap(({ constantPool, low, high }) => [...constantPool.map(getMagnitude), Math.abs(low), Math.abs(high)])
    .filter(Number.isFinite);
  const largest = Math.min(MAX_REFERENCE_MAGNITUDE, Math.ceil(Math.max(0, ...magnitudes)));
  if (node.index < 0) {
    node.typicalMagnitude = Math.max(
      node.typicalMagnitude,
      Math.min(largest + SIZE_MARGIN, INFERRED_SIZE_LIMITS.typical),
    );
    node.maxMagnitude = Math.min(
      MAX_COLLECTION_SIZE,
      Math.max(
        node.maxMagnitude,
        Math.min(MAGNITUDE_FACTORS.maxSize * largest, INFERRED_SIZE_LIMITS.max),
        node.low + SIZE_MARGIN,
      ),
    );
    return;
  }
  if (largest > 1) node.typicalMagnitude = Math.max(MIN_TYPICAL_MAGNITUDE, MAGNITUDE_FACTORS.typical * largest);
  node.maxMagnitude = extremes ?? Math.max(node.maxMagnitude, MAGNITUDE_FACTORS.max * largest);
  if (node.kind === 'real')
    node.maxMagnitude = Math.min(node.maxMagnitude, Math.max(MAX_REAL_MAGNITUDE, MAGNITUDE_FACTORS.max * largest));
  node.typicalMagnitude = Math.min(node.typicalMagnitude, node.maxMagnitude);
}

/**
 * Builds the input model of `variables`. Ranges are inferred from `condition`; constants and compared nodes also from
 * `otherTerms`.
 */
export function inferHints(
  variables: readonly Variable[],
  condition: Term,
  otherTerms: readonly Term[],
  extremes?: number,
  alphabet: Alphabet = 'text',
): InputModel {
  const inputModel = buildInputModel(variables.map(({ type }) => type));
  const scope = ProvenanceScope.fromInputs(variables, inputModel.roots);
  propagateIntervals(condition, scope);
  const comparisons: ComparisonOperands[] = [];
  const visitCounts = new Map<Term, number>();
  for (const root of [condition, ...otherTerms]) {
    walkTerms(root, scope, (term, inner) => {
      if (term.kind !== 'operation') return undefined;
      visitCounts.set(term, (visitCounts.get(term) ?? 0) + 1);
      if (visitCounts.get(term)! > MAX_VISITS_PER_TERM) return [];
      comparisons.push(getComparisonOperands(term, inner));
      const tested = findTestedPattern(term);
      if (tested) for (const node of inner.resolveNodes(tested.text)) node.patterns.push(tested.pattern);
      return undefined;
    });
  }

  const typeKeys = inputModel.nodes.map((node) =>
    node.isNumeric ? 'number' : node.kind === 'char' ? 'char' : printType(node.type),
  );
  const isInterchangeable = (a: InputNode, b: InputNode): boolean => a !== b && typeKeys[a.id] === typeKeys[b.id];
  for (const { nodes, constants } of comparisons) {
    for (const node of nodes) {
      const compatibleConstants = constants.filter((value) =>
        node.isNumeric ? isNum(value) : conformsToType(value, node.type),
      );
      node.constantPool = [...node.constantPool, ...compatibleConstants].slice(0, MAX_CONSTANT_POOL_SIZE);
      node.comparedNodes = [
        ...new Set([...node.comparedNodes, ...[...nodes].filter((other) => isInterchangeable(node, other))]),
      ];
    }
  }
  for (const node of inputModel.nodes) {
    node.sameTypeNodes = inputModel.nodes.filter(
      (other) => isInterchangeable(node, other) && other.index < 0 === node.index < 0,
    );
    if (node.isNumeric) inferMagnitudes(node, extremes);
    if (node.kind === 'char' && !node.choices) {
      node.alphabet = alphabet;
      // A character may be compared only through a bound variable or an output, so fall back to all character
      // constants.
      if (node.constantPool.length === 0) node.constantPool = findCharacterConstants([condition, ...otherTerms]);
      node.constantPool.push(...getAdjacentCharacters(node.constantPool as string[]));
    }
    if (node.choices)
      node.constantPool = node.constantPool.filter((constantValue) => node.choices!.includes(constantValue));
  }
  return inputModel;
}
