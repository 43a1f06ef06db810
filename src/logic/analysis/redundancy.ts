import { isComparison, SWAPPED_COMPARISONS, not } from '../terms/build.js';
import { BUILTINS } from '../values/builtins.js';
import { isIntegral, scaleLinearForm, type LinearForms } from './linear.js';
import { add, ceiling, compareNumbers, divide, floor, negate, subtract, type Num } from '../values/number.js';
import type { Comparison, Term } from '../terms/term.js';
import { memoizeByIdentity } from '../terms/traverse.js';
import { getValueKey, type Value } from '../values/value.js';

/** An atom in the form `subject op value`. Atoms with the same `subjectKey` are either all defined or all undefined. */
interface AtomBound {
  readonly atom: Term;
  readonly subjectKey: string;
  readonly op: Comparison;
  readonly value: Value;
}

function toAtomBound(atom: Term, forms: LinearForms): AtomBound | undefined {
  if (!isComparison(atom)) return undefined;
  const [left, right] = atom.args as [Term, Term];
  const difference = forms.getDifference(left, right);
  if (!difference) {
    const [subject, value] = left.kind === 'constant' ? [right, left] : [left, right];
    if (value.kind !== 'constant' || (atom.op !== '=' && atom.op !== '<>')) return undefined;
    return { atom, subjectKey: `is ${forms.interner.getId(subject)}`, op: atom.op, value: value.value };
  }
  const keys = [...difference.summands.keys()].sort((a, b) => a - b);
  const leadingFactor = keys.map((key) => difference.summands.get(key)!.factor).find((factor) => factor !== 0);
  if (leadingFactor === undefined) return undefined;
  const form = scaleLinearForm(difference, divide(1, leadingFactor)!);
  const subjectKey = keys.map((key) => `${getValueKey(form.summands.get(key)!.factor)}*${key}`).join();
  const op = compareNumbers(leadingFactor, 0) > 0 ? atom.op : SWAPPED_COMPARISONS[atom.op];
  const value = negate(form.constant);
  if (!isIntegral(form) || op === '=' || op === '<>') return { atom, subjectKey, op, value };
  const inclusiveBounds = {
    '<': subtract(ceiling(value), 1),
    '<=': floor(value),
    '>': add(floor(value), 1),
    '>=': ceiling(value),
  };
  return { atom, subjectKey, op: op.startsWith('<') ? '<=' : '>=', value: inclusiveBounds[op] };
}

function isSatisfiedBy({ op, value }: AtomBound, candidate: Value): boolean {
  return BUILTINS[op](candidate, value) === true;
}

function findTightestBound(bounds: readonly AtomBound[], ...ops: Comparison[]): AtomBound | undefined {
  const sameSideBounds = bounds.filter(({ op }) => ops.includes(op));
  return sameSideBounds.reduce<AtomBound | undefined>(
    (best, bound) =>
      isSatisfiedBy(bound, best!.value) || (bound.value === best!.value && bound.op === best!.op) ? best : bound,
    sameSideBounds[0],
  );
}

/**
 * Returns the non-redundant subset of `bounds`, which have the same subject, or `undefined` if they are contradictory.
 */
function selectNecessaryBounds(bounds: readonly AtomBound[]): AtomBound[] | undefined {
  const equation = bounds.find(({ op }) => op === '=');
  if (equation) return bounds.every((bound) => isSatisfiedBy(bound, equation.value)) ? [equation] : undefined;
  const [low, high] = [findTightestBound(bounds, '>', '>='), findTightestBound(bounds, '<', '<=')];
  const endpoints = [low ?? [], high ?? []].flat();
  const exclusions = bounds.filter(
    ({ op, value }) => op === '<>' && endpoints.every((endpoint) => isSatisfiedBy(endpoint, value)),
  );
  const order = low && high ? compareNumbers(low.value as Num, high.value as Num) : -1;
  return order > 0 || (order === 0 && !bounds.every((bound) => isSatisfiedBy(bound, low!.value)))
    ? undefined
    : [...endpoints, ...exclusions];
}

/** Caches the negation id and the bound of each atom, because one atom occurs in many guards. */
const getAtomAnalyzer = memoizeByIdentity((forms: LinearForms) =>
  memoizeByIdentity((atom: Term) => ({ negationId: forms.interner.getId(not(atom)), bound: toAtomBound(atom, forms) })),
);

/** Returns `conjuncts` without those that the others imply, or `undefined` if they are contradictory. */
export function removeRedundantConjuncts(conjuncts: readonly Term[], forms: LinearForms): Term[] | undefined {
  const { interner } = forms;
  const analyzeAtom = getAtomAnalyzer(forms);
  const distinct = new Map<number, Term>();
  for (const atom of conjuncts) distinct.getOrInsert(interner.getId(atom), atom);
  if (conjuncts.some((atom) => distinct.has(analyzeAtom(atom).negationId))) return undefined;
  const groups = Map.groupBy(
    [...distinct.values()].flatMap((atom) => analyzeAtom(atom).bound ?? []),
    ({ subjectKey }) => subjectKey,
  );
  const implied = new Set<Term>();
  for (const bounds of groups.values()) {
    const kept = selectNecessaryBounds(bounds);
    if (!kept) return undefined;
    for (const { atom } of bounds) implied.add(atom);
    for (const { atom } of kept) implied.delete(atom);
  }
  return [...distinct.values()].filter((atom) => !implied.has(atom));
}
