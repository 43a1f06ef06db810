import { LinearForms } from '../logic/analysis/linear.js';
import { normalizeHead, inlineHeadLet, inlineCall } from '../logic/analysis/normal-form.js';
import { removeRedundantConjuncts } from '../logic/analysis/redundancy.js';
import {
  and,
  getConjuncts,
  getDisjuncts,
  ifThenElse,
  isComparison,
  isConstant,
  isOperation,
  not,
  or,
} from '../logic/terms/build.js';
import { TermInterner } from '../logic/terms/hash-consing.js';
import type { Term, Variable } from '../logic/terms/term.js';
import { isRecursive, memoizeByIdentity, hasFreeVariable, substituteVariables } from '../logic/terms/traverse.js';
import { getInputVariables, getResultVariables, type Process } from '../sofl/specification.js';
import { isDefinedAssuming } from './definedness.js';
import type { Scenario, ScenarioForm } from './scenario.js';

/**
 * A conjunction of conditionals is expanded to at most this many scenarios. The remaining conjuncts stay in the
 * defining condition.
 */
const MAX_PRODUCT = 64;
/** A subterm of the postcondition that would yield more scenarios than this is not split. */
const MAX_SCENARIOS = 2000;

interface GuardedCase {
  readonly guard: readonly Term[];
  readonly defining: Term;
}

/**
 * Returns the functional scenario form of `process`. If `pre` holds, the postcondition is true exactly if the guard and
 * defining condition of some scenario are.
 */
export const deriveScenarios = memoizeByIdentity((process: Process): ScenarioForm => {
  const results = getResultVariables(process);
  const cases =
    process.declaredScenarios ??
    new Derivation(results, [...process.assumptions, process.pre]).deriveScenarios(process.post);
  return {
    process,
    inputVariables: getInputVariables(process),
    results,
    assumption: and(...process.assumptions),
    pre: process.pre,
    scenarios: cases.map(({ guard, defining }, i) => ({ id: `S${i + 1}`, guard, defining })),
  };
});

export function getTestCondition(form: ScenarioForm, scenario: Scenario): Term {
  return and(form.assumption, form.pre, scenario.guard);
}

/** Returns the conjuncts of a guard, after applying De Morgan's law to `not (a or b)`. */
function getGuardAtoms(term: Term): Term[] {
  const top = isOperation(term, 'not') ? normalizeHead(term) : term;
  return isOperation(top, 'and') ? top.args.flatMap(getGuardAtoms) : getConjuncts(term);
}

class Derivation {
  private readonly forms = new LinearForms(new TermInterner());
  private readonly cache = new Map<Term, GuardedCase[]>();

  constructor(
    private readonly results: readonly Variable[],
    private readonly assumed: readonly Term[],
  ) {}

  deriveScenarios(post: Term): Omit<Scenario, 'id'>[] {
    // A branch with a contradictory guard is kept, so that `check` reports it as dead.
    const simplified = this.getCases(post, []).map(({ guard, defining }) => ({
      guard: removeRedundantConjuncts(guard, this.forms) ?? guard,
      defining,
    }));
    return this.mergeEqualGuards(simplified).map(({ guard, defining }) => ({ guard: and(...guard), defining }));
  }

  /** Splits `term` into guarded cases. The terms of `context` may be assumed true. */
  private getCases(term: Term, context: readonly Term[]): GuardedCase[] {
    if (isConstant(term, false) || isOperation(term, 'undefined')) return [];
    if (this.isInputOnly(term)) return [{ guard: getGuardAtoms(term), defining: and() }];
    // A shared subterm is split once without context on its second visit, and cached. Splitting it for each context
    // could take exponential time.
    const isRevisited = this.cache.has(term);
    if (isRevisited && this.cache.get(term)!.length > 0) return this.cache.get(term)!;
    const split = this.splitTerm(term, isRevisited ? [] : context);
    const cases = split && split.length <= MAX_SCENARIOS ? split : [{ guard: [], defining: term }];
    this.cache.set(term, isRevisited ? cases : []);
    return cases;
  }

  private isInputOnly(term: Term): boolean {
    return !hasFreeVariable(term, this.results);
  }

  private splitTerm(term: Term, context: readonly Term[]): GuardedCase[] | undefined {
    const [a, b, c] = (term.kind === 'operation' ? term.args : []) as [Term, Term, Term];
    if (isOperation(term, 'and')) return this.splitConjunction(getConjuncts(term), context);
    if (isOperation(term, 'or')) return this.splitDisjunction(getDisjuncts(term), context);
    if (isOperation(term, 'if')) return this.isInputOnly(a) ? this.splitConditional(a, b, c, context) : undefined;
    if (isOperation(term, '=>') && this.isInputOnly(a))
      return this.isDefined(a, context) ? this.splitConditional(a, b, and(), context) : undefined;
    if (isOperation(term, '<=>')) {
      const [condition, resultCondition] = this.isInputOnly(a) ? [a, b] : [b, a];
      return this.isInputOnly(condition)
        ? this.splitConditional(condition, resultCondition, not(resultCondition), context)
        : undefined;
    }
    const top =
      term.kind === 'let'
        ? substituteVariables(term.body, new Map([[term.variable, term.value]]))
        : normalizeHead(term);
    const cases = top === term ? this.splitAtom(term, context) : this.getCases(top, context);
    // If splitting produced no guard, keep the term as written, which is more readable.
    return cases && (cases.length !== 1 || cases[0]!.guard.length > 0 || term.kind === 'let') ? cases : undefined;
  }

  /** Splits a non-recursive call by inlining it, or a comparison by lifting a conditional operand. */
  private splitAtom(atom: Term, context: readonly Term[]): GuardedCase[] | undefined {
    const call = isOperation(atom, 'not') ? atom.args[0]! : atom;
    if (call.kind === 'call' && !isRecursive(call.func) && !call.func.result.invariants?.length) {
      const cases = this.getCases(
        inlineCall(call, (body) => (call === atom ? body : not(body))),
        context,
      );
      return cases.length > 1 ? cases : undefined;
    }
    if (!isComparison(atom)) return undefined;
    if (atom.args.some((arg) => isOperation(arg, 'undefined'))) return [];
    const sides = atom.args.map((arg) => (arg.kind === 'let' ? inlineHeadLet(arg) : arg));
    const conditionalIndex = sides.findIndex((side) => isOperation(side, 'if') && this.isInputOnly(side.args[0]!));
    const conditional = sides[conditionalIndex];
    if (conditional?.kind !== 'operation') return undefined;
    const [whenTrue, whenFalse] = conditional.args
      .slice(1)
      .map((arm): Term => ({ ...atom, args: atom.args.with(conditionalIndex, arm) }));
    return this.getCases(ifThenElse(conditional.args[0]!, whenTrue!, whenFalse!), context);
  }

  private isDefined(condition: Term, context: readonly Term[]): boolean {
    return isDefinedAssuming(condition, [...this.assumed, ...context], this.forms);
  }

  private getCasesUnder(condition: Term, term: Term, context: readonly Term[]): GuardedCase[] {
    const atoms = getGuardAtoms(condition);
    return this.getCases(term, [...context, ...atoms]).map(({ guard, defining }) => ({
      guard: atoms.concat(guard),
      defining,
    }));
  }

  private splitConditional(condition: Term, whenTrue: Term, whenFalse: Term, context: readonly Term[]): GuardedCase[] {
    return [
      ...this.getCasesUnder(condition, whenTrue, context),
      ...this.getCasesUnder(not(condition), whenFalse, context),
    ];
  }

  private splitDisjunction(terms: readonly Term[], context: readonly Term[]): GuardedCase[] | undefined {
    const [inputs, others] = [
      terms.filter((term) => this.isInputOnly(term)),
      terms.filter((term) => !this.isInputOnly(term)),
    ];
    const inputCondition = or(...inputs);
    if (inputs.length > 0 && this.isDefined(inputCondition, context)) {
      return this.mergeEqualGuards(this.splitConditional(inputCondition, and(), or(...others), context));
    }
    return this.mergeEqualGuards([inputCondition, ...others].flatMap((term) => this.getCases(term, context)));
  }

  private mergeEqualGuards(cases: readonly GuardedCase[]): GuardedCase[] {
    const byGuard = new Map<string, GuardedCase>();
    for (const { guard, defining } of cases) {
      const key = [...new Set(guard.map((atom) => this.forms.interner.getId(atom)))].sort((a, b) => a - b).join();
      const earlier = byGuard.get(key);
      byGuard.set(
        key,
        earlier ? { guard: earlier.guard, defining: or(earlier.defining, defining) } : { guard, defining },
      );
    }
    return [...byGuard.values()];
  }

  private splitConjunction(terms: readonly Term[], context: readonly Term[]): GuardedCase[] {
    const inner = [...context, ...terms.filter((term) => this.isInputOnly(term))];
    let product: GuardedCase[] = [{ guard: [], defining: and() }];
    for (const term of terms) {
      const factor = this.getCases(term, inner);
      // Contradictory combinations of guards are artifacts of the expansion and not of the specification, so they are
      // dropped.
      const combining = product.length > 1 && factor.length > 1;
      const next = product.flatMap((left) =>
        factor.flatMap((right) => {
          const all = [...left.guard, ...right.guard];
          const guard = combining ? removeRedundantConjuncts(all, this.forms) : all;
          return guard ? { guard, defining: and(left.defining, right.defining) } : [];
        }),
      );
      const tooMany = combining && next.length > Math.max(MAX_PRODUCT, product.length, factor.length);
      product = tooMany ? product.map(({ guard, defining }) => ({ guard, defining: and(defining, term) })) : next;
    }
    return this.mergeEqualGuards(product);
  }
}
