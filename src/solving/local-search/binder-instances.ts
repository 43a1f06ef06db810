import { getConjuncts, isOperation } from '../../logic/terms/build.js';
import type { Binding, Bound } from '../../logic/terms/term.js';
import { getItems } from '../../logic/values/items.js';
import { add, isInteger } from '../../logic/values/number.js';
import { SetValue, binarySearch, type Value } from '../../logic/values/value.js';
import { removeEntry } from '../input-model/edit-entries.js';
import { buildInputModel } from '../input-model/input-node.js';
import type { ProvenanceScope } from '../input-model/provenance-scope.js';
import type { RepairContext } from './repair-context.js';

const MAX_INSTANCES = 400;
/** Number of random values tried for a bound variable without a domain. */
const UNBOUNDED_CANDIDATE_COUNT = 4;
/** `findNearestInstance` stops after this many instances if it has found a violating one. */
const NEAREST_INSTANCE_SAMPLE_SIZE = 24;

/** Returns `MAX_INSTANCES` members of a larger range without constructing it: those at each end, and random ones. */
function sampleRange({ random }: RepairContext, low: number, high: number): number[] {
  return Array.from({ length: MAX_INSTANCES / 4 }, (_, i) => [
    low + i,
    high - i,
    random.nextInt(low, high),
    random.nextInt(low, high),
  ]).flat();
}

function getCandidateValues(
  context: RepairContext,
  { variable, domain }: Binding,
  scope: ProvenanceScope,
): readonly Value[] {
  if (domain && isOperation(domain, 'setRange')) {
    const [low, high] = domain.args.map((end) => scope.evaluateTerm(end));
    if (typeof low === 'number' && typeof high === 'number' && high - low > MAX_INSTANCES)
      return sampleRange(context, low, high);
  }
  if (domain) return getItems(scope.evaluateTerm(domain));
  const node = buildInputModel([variable.type]).roots[0]!;
  return node.choices ?? Array.from({ length: UNBOUNDED_CANDIDATE_COUNT }, () => context.mutator.drawValue(node));
}

/** Yields a scope for each assignment of values to `bindings`, in random order, limited by `MAX_INSTANCES`. */
export function* enumerateInstances(
  context: RepairContext,
  bindings: readonly Binding[],
  scope: ProvenanceScope,
): Generator<ProvenanceScope> {
  const [first, ...rest] = bindings;
  if (!first) return yield scope;
  let count = 0;
  for (const value of context.random.toShuffled(getCandidateValues(context, first, scope))) {
    for (const inner of enumerateInstances(context, rest, scope.addBinding(first, value))) {
      yield inner;
      if (++count > MAX_INSTANCES) return;
    }
  }
}

export function findInstance(
  context: RepairContext,
  term: Bound,
  scope: ProvenanceScope,
  predicate: (inner: ProvenanceScope) => boolean,
): ProvenanceScope | undefined {
  for (const inner of enumerateInstances(context, term.bindings, scope)) if (predicate(inner)) return inner;
  return undefined;
}

/**
 * Returns an instance of `term` that violates the fewest conjuncts of its condition, but at least one, so that
 * successive moves repair the same instance.
 */
export function findNearestInstance(
  context: RepairContext,
  term: Bound,
  scope: ProvenanceScope,
): ProvenanceScope | undefined {
  const parts = getConjuncts(term.condition);
  let best: ProvenanceScope | undefined;
  let minViolatedCount = Infinity;
  let instanceCount = 0;
  for (const inner of enumerateInstances(context, term.bindings, scope)) {
    const violatedCount = parts.filter((part) => inner.evaluateTerm(part) !== true).length;
    if (violatedCount > 0 && violatedCount < minViolatedCount) [best, minViolatedCount] = [inner, violatedCount];
    if (minViolatedCount === 1 || (++instanceCount > NEAREST_INSTANCE_SAMPLE_SIZE && best)) break;
  }
  return best;
}

/** Makes one move toward adding an element to the domain of a binding of `term`. */
export function growDomain(context: RepairContext, term: Bound, scope: ProvenanceScope): boolean {
  return context.random.toShuffled(term.bindings).some(({ domain }) => {
    const members = domain && scope.evaluateTerm(domain);
    return members !== undefined && context.propagateSize(domain!, getItems(members).length + 1, scope);
  });
}

/** Removes the value that the instance `inner` binds from the domain of a random binding of `term`. */
export function removeInstance(context: RepairContext, term: Bound, inner: ProvenanceScope): boolean {
  const { variable, domain } = context.random.pickElement(term.bindings);
  if (domain && isOperation(domain, 'setRange')) {
    const [value, endIndex] = [inner.get(variable), context.random.nextInt(0, 1)];
    if (!isInteger(value)) return false;
    // Moves one end of the range past the value.
    const range = endIndex === 0 ? { low: add(value, 1) } : { high: add(value, -1) };
    return context.propagateRange(domain.args[endIndex]!, range, inner);
  }
  const members = domain && inner.evaluateTerm(domain);
  if (!(members instanceof SetValue)) return false;
  const index = binarySearch(members.items, inner.get(variable)!);
  return index >= 0 && context.propagateValue(domain!, removeEntry(members, index), inner);
}
