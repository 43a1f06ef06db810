import { compileTerm } from '../../logic/evaluate.js';
import { EvaluationLimitError, meter, runWithStepBudget } from '../../logic/limits.js';
import { isComparison, isOperation } from '../../logic/terms/build.js';
import type { Builtin, Comparison, Func, Operation, Term } from '../../logic/terms/term.js';
import { getFreeVariables } from '../../logic/terms/traverse.js';
import { isNumeric } from '../../logic/terms/type.js';
import { BUILTINS } from '../../logic/values/builtins.js';
import { combineHashes, hashTerm, hashValue } from '../../logic/values/hash.js';
import { getItems } from '../../logic/values/items.js';
import { isNum, subtract, toDouble } from '../../logic/values/number.js';
import { binarySearch, type Value } from '../../logic/values/value.js';
import { isNumericAccess } from '../boundaries/boundary-goals.js';
import { countMissingMembers, getDistance } from '../distance.js';
import type { InputSpace } from '../model/input-space.js';
import { createTermInstrumenter } from '../model/instrument-terms.js';

/**
 * The side of its boundary on which one evaluation of a predicate lies. A non-numeric predicate is `AT_BOUNDARY` when
 * true, and above when false.
 */
export const FAR_BELOW = 0;
const JUST_BELOW = 1;
export const AT_BOUNDARY = 2;
const JUST_ABOVE = 3;
export const FAR_ABOVE = 4;
/** Upper limit on the distance of a value from the nearest member of a set. */
const MAX_MEMBERSHIP_DISTANCE = 99;
/** Maximum distance of a real from a boundary that counts as next to it: 0.01, plus a rounding margin. */
const REAL_BOUNDARY_WIDTH = 0.0101;
/** The distance of a false predicate that has no distance measure. It is classified as `FAR_ABOVE`. */
const FALSE_PREDICATE_DISTANCE = 2;
/** A forced predicate can make a recursion diverge, so its steps are limited relative to those of the traced case. */
const FORCED_STEPS = { base: 500, factor: 4 } as const;
/** No predicate is forced in a case that takes more steps than this. */
const MAX_STEPS_FOR_FORCING = 50_000;

export function getSideSign(side: number): number {
  return Math.sign(side - AT_BOUNDARY);
}

/**
 * One atomic predicate, with the statistics of the last traced case. Comparisons of the same operands, in either order,
 * share a site.
 */
export class PredicateSite {
  /** For each sign of the distance (-1, 0, 1), a bit mask of the site's comparisons that are true. */
  readonly truthMasks: number[] = [0, 0, 0];
  sideMask: number = 0;
  /** The signed distance nearest to zero. */
  nearestDistance: number = Infinity;
  /** The numeric operands of the evaluation with `nearestDistance`. */
  left: number = 0;
  right: number = 0;
  evaluationCount: number = 0;
  /** Number of evaluations with a positive distance. `zeroCount` counts those with distance 0. */
  positiveCount: number = 0;
  zeroCount: number = 0;
  /**
   * For a membership test, the position of the element in the set: 0 interior, 1 first, 2 last, 3 both. Otherwise -1.
   */
  memberPosition: number = -1;

  constructor(
    readonly id: number,
    readonly isNumeric: boolean,
  ) {}
}

const COMPARISON_BIT_ORDER: readonly Comparison[] = ['=', '<>', '<', '<=', '>', '>='];

type CompiledTerm = (values: readonly Value[]) => Value | undefined;

/**
 * Evaluates a space with every atomic predicate instrumented. `hashForcedOutcome` forces the result of one predicate,
 * to test whether it independently affects the outcome (as in MC/DC).
 */
export class PredicateProbes {
  /** The sites evaluated by the last call of `traceOutcome`. */
  readonly reachedSites: PredicateSite[] = [];
  private readonly sites = new Map<number, PredicateSite>();
  private readonly condition: CompiledTerm;
  private readonly partitions: readonly {
    guard: CompiledTerm;
    resultSubterms: readonly CompiledTerm[];
    salt: number;
  }[];
  private tracedOutcome = { hash: 0, stepCount: 0 };
  private forcedOutcome: { site: PredicateSite; side: number; sign: number } | undefined;

  constructor({ variables, partitions }: InputSpace, condition: Term) {
    const instrument = createTermInstrumenter((term, original, enclosingFunction) =>
      this.insertProbe(term, original, enclosingFunction),
    );
    const compileInstrumented = (term: Term): CompiledTerm => compileTerm(instrument(term), variables);
    this.condition = compileInstrumented(condition);
    this.partitions = partitions.map(({ guard, resultSubterms, isDeterministic }, i) => ({
      guard: compileInstrumented(guard),
      resultSubterms: resultSubterms.map(compileInstrumented),
      salt: isDeterministic ? 0 : i + 1,
    }));
  }

  /** Returns a hash of the expected outcome for `values`, and records the evaluated predicates in `reachedSites`. */
  traceOutcome(values: readonly Value[]): number {
    for (const site of this.reachedSites) site.sideMask = 0;
    this.reachedSites.length = 0;
    const { steps } = meter;
    const hash = this.hashOutcome(values);
    this.tracedOutcome = { hash, stepCount: meter.steps - steps };
    return hash;
  }

  /**
   * Returns the outcome hash for the traced `values` when the evaluations of `site` on `side` are forced to have the distance sign
   * `sign`.
   */
  hashForcedOutcome(values: readonly Value[], site: PredicateSite, side: number, sign: number): number {
    const { hash, stepCount } = this.tracedOutcome;
    if (stepCount > MAX_STEPS_FOR_FORCING) return hash;
    this.forcedOutcome = { site, side, sign };
    const outcomeHash = runWithStepBudget(FORCED_STEPS.base + FORCED_STEPS.factor * stepCount, () =>
      this.hashOutcome(values),
    );
    this.forcedOutcome = undefined;
    return outcomeHash;
  }

  private hashOutcome(values: readonly Value[]): number {
    try {
      if (this.condition(values) !== true) return 0;
      let outcomeHash = 0;
      for (const { guard, resultSubterms, salt } of this.partitions) {
        if (guard(values) !== true) continue;
        let digest = salt;
        for (const subterm of resultSubterms) digest = combineHashes(digest, hashValue(subterm(values) ?? null));
        outcomeHash |= digest;
      }
      return outcomeHash;
    } catch (error) {
      if (error instanceof EvaluationLimitError) return 0;
      throw error;
    }
  }

  /** Returns true if a site other than `site` is forced, in which case the distance at `site` need not be computed. */
  private isOtherSiteForced(site: PredicateSite): boolean {
    return this.forcedOutcome !== undefined && this.forcedOutcome.site !== site;
  }

  /** Records `signedDistance` for `site` and returns its sign, or the forced sign if this evaluation is forced. */
  private recordDistance(
    site: PredicateSite,
    signedDistance: number,
    unit: number,
    left: number = 0,
    right: number = 0,
  ): number {
    const side =
      signedDistance === 0
        ? AT_BOUNDARY
        : signedDistance < 0
          ? signedDistance < -unit
            ? FAR_BELOW
            : JUST_BELOW
          : signedDistance > unit
            ? FAR_ABOVE
            : JUST_ABOVE;
    const { forcedOutcome } = this;
    if (forcedOutcome)
      return forcedOutcome.site === site && forcedOutcome.side === side
        ? forcedOutcome.sign
        : Math.sign(signedDistance);
    if (site.sideMask === 0) {
      this.reachedSites.push(site);
      site.evaluationCount = site.positiveCount = site.zeroCount = 0;
    }
    if (site.sideMask === 0 || Math.abs(signedDistance) < Math.abs(site.nearestDistance)) {
      site.nearestDistance = signedDistance;
      site.left = left;
      site.right = right;
    }
    site.sideMask |= 1 << side;
    site.evaluationCount++;
    if (signedDistance > 0) site.positiveCount++;
    if (signedDistance === 0) site.zeroCount++;
    return Math.sign(signedDistance);
  }

  private getOrCreateSite(key: number, enclosingFunction: Func | undefined, isNumericSite: boolean): PredicateSite {
    const id = combineHashes(key, hashValue(enclosingFunction?.name ?? null));
    if (!this.sites.has(id)) this.sites.set(id, new PredicateSite(id, isNumericSite));
    return this.sites.get(id)!;
  }

  private insertProbe(term: Term, original: Term, enclosingFunction: Func | undefined): Term {
    if (getFreeVariables(term).size === 0) return term;
    if (term.type.kind !== 'bool')
      return isNumericAccess(term) ? this.probeNumericAccess(term, original, enclosingFunction) : term;
    if (isComparison(term) && isComparison(original)) return this.probeComparison(term, original, enclosingFunction);
    const isSetPredicate = isOperation(term, 'inset', 'subset', 'psubset');
    if (
      !isSetPredicate &&
      term.kind !== 'variable' &&
      term.kind !== 'field' &&
      term.kind !== 'is' &&
      !isOperation(term, 'index', 'lookup')
    )
      return term;
    const site = this.getOrCreateSite(hashTerm(original), enclosingFunction, false);
    site.truthMasks[1] = 1;
    if (!isSetPredicate || !term.args.every(isEnumerable)) {
      return {
        kind: 'hook',
        type: term.type,
        args: [term],
        run: (truth) => this.recordDistance(site, truth ? 0 : FALSE_PREDICATE_DISTANCE, 1) === 0,
      };
    }
    const run = (a: Value, b: Value): Value | undefined => {
      const truth = BUILTINS[term.op](a, b);
      if (truth === undefined || this.isOtherSiteForced(site)) return truth;
      const items = getItems(b);
      if (term.op !== 'inset')
        return this.recordDistance(site, truth ? 0 : countMissingMembers(getItems(a), items) || 1, 1) === 0;
      const searchResult = binarySearch(items, a);
      const adjacentMembers = items.slice(Math.max(0, ~searchResult - 1), ~searchResult + 1);
      const index = truth ? searchResult : ~searchResult;
      if (!this.forcedOutcome)
        site.memberPosition = (index === 0 ? 1 : 0) + (index >= items.length - (truth ? 1 : 0) ? 2 : 0);
      return (
        this.recordDistance(
          site,
          truth ? 0 : Math.min(MAX_MEMBERSHIP_DISTANCE, ...adjacentMembers.map((item) => getDistance(a, item))),
          1,
        ) === 0
      );
    };
    return { kind: 'hook', type: term.type, args: term.args, run };
  }

  /** Instruments a numeric field access, element access or call to record its value as a distance from 0. */
  private probeNumericAccess(term: Term, original: Term, enclosingFunction: Func | undefined): Term {
    const site = this.getOrCreateSite(hashTerm(original), enclosingFunction, false);
    const run = (value: Value): Value => {
      if (!this.forcedOutcome && isNum(value)) this.recordDistance(site, toDouble(value), 1);
      return value;
    };
    return { kind: 'hook', type: term.type, args: [term], run };
  }

  private probeComparison(term: Operation, original: Operation, enclosingFunction: Func | undefined): Term {
    if (!term.args.every(isEnumerable)) return term;
    const [left, right] = original.args as [Term, Term];
    const isNumericComparison =
      (term.op !== '=' && term.op !== '<>') || (isNumeric(left.type) && isNumeric(right.type));
    const keys = [hashTerm(left), hashTerm(right)] as const;
    const direction = isNumericComparison && keys[0] > keys[1] ? -1 : 1;
    const site = this.getOrCreateSite(
      combineHashes(Math.min(...keys), Math.max(...keys)),
      enclosingFunction,
      isNumericComparison,
    );
    const builtin = BUILTINS[term.op as Builtin];
    const truths = [-1, 0, 1].map((sign) => builtin(sign * direction, 0) as boolean);
    truths.forEach(
      (truth, i) =>
        (site.truthMasks[i]! |= truth
          ? 1 <<
            (COMPARISON_BIT_ORDER.indexOf(term.op as Comparison) + (direction < 0 ? COMPARISON_BIT_ORDER.length : 0))
          : 0),
    );
    const unit = left.type.kind === 'real' || right.type.kind === 'real' ? REAL_BOUNDARY_WIDTH : 1;
    const run = (a: Value, b: Value): Value | undefined => {
      if (this.isOtherSiteForced(site)) return builtin(a, b);
      if (!isNumericComparison) return truths[this.recordDistance(site, getDistance(a, b, left.type), 1) + 1];
      if (!isNum(a) || !isNum(b)) return builtin(a, b);
      const signedDistance = direction * toDouble(subtract(a, b));
      return truths[
        this.recordDistance(
          site,
          signedDistance,
          unit,
          toDouble(direction > 0 ? a : b),
          toDouble(direction > 0 ? b : a),
        ) + 1
      ];
    };
    return { kind: 'hook', type: term.type, args: term.args, run };
  }
}

/** Returns false for a set that is only tested for membership and may be too large to construct. */
function isEnumerable(term: Term): boolean {
  return (
    !isOperation(term, 'setRange', 'power') && !(term.kind === 'bound' && term.bindings.some(({ domain }) => !domain))
  );
}
