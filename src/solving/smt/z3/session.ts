import { VibratoError } from '../../../source/vibrato-error.js';
import { collectNodes, type Expr, isNonlinear, SMT_FALSE, SMT_TRUE } from '../formulas/formula.js';
import { presolveFormulas } from '../presolver/presolve.js';
import { Z3Context } from './context.js';
import { type Model, parseModel } from './model-parser.js';
import { getNonlinearSettings } from './nonlinear-settings.js';
import { ARITHMETIC_PRINTER, printAssertion, printDeclaration, type TheoryPrinter } from './smtlib-printer.js';
import { chargeSolverSteps } from './step-counter.js';

export type CheckSatResult =
  | { readonly kind: 'sat'; readonly model: Model }
  | { readonly kind: 'unsat' }
  | { readonly kind: 'unknown'; readonly reason: string };

/** Tactics are explicit because Z3's default strategy runs some under a timeout, which is nondeterministic. */
const CHECK_SAT_COMMANDS = {
  /** Retains the clauses learned from the base formula between queries. */
  incremental: '(check-sat)',
  search: '(check-sat-using (then simplify propagate-values solve-eqs smt))',
  /** Instantiates quantifiers by E-matching only (no MBQI), so it returns `unknown` early if there is no proof. */
  proof: '(check-sat-using (then simplify propagate-values solve-eqs (! smt :mbqi false :auto_config false)))',
  /** A decision procedure for quantified linear arithmetic without uninterpreted functions. */
  quantified: '(check-sat-using (then simplify qe-light qsat))',
  bits: '(check-sat-using (then simplify propagate-values solve-eqs simplify bit-blast sat))',
};

/** Fixed overhead of a query, added to the steps that Z3 reports. */
const STEPS_PER_QUERY = 500;
/** A Z3 step takes about 1 µs. Exceeding this timeout means that Z3 is in code that does not count steps. */
const BASE_TIMEOUT_MS = 60_000;
const TIMEOUT_MS_PER_STEP = 0.02;

export const STEP_LIMIT_REASON = 'the solver exceeded its step limit';

/** A sequence of queries that share the formula `base`, in a Z3 context that is created on first need. */
export class Z3Session implements Disposable {
  private readonly context = new Z3Context();
  private readonly baseUnknowns: ReadonlyMap<string, Expr>;
  private chargedSteps = 0;
  private isPushed = false;

  constructor(
    private readonly base: Expr,
    private readonly method: keyof typeof CHECK_SAT_COMMANDS,
    private readonly printer: TheoryPrinter = ARITHMETIC_PRINTER,
  ) {
    this.baseUnknowns = collectUnknowns(base);
  }

  checkSat(extra: Expr, steps: number): CheckSatResult {
    if (this.base === SMT_FALSE || extra === SMT_FALSE) return { kind: 'unsat' };
    if (this.base === SMT_TRUE && extra === SMT_TRUE) return { kind: 'sat', model: new Map() };
    const { stepWeight, options, changesSolver } = getNonlinearSettings([this.base, extra]);
    if (steps < 1 || (changesSolver && this.method === 'incremental'))
      return { kind: 'unknown', reason: STEP_LIMIT_REASON };
    // Once the context exists, a further query in it is about as cheap as the presolver.
    const { isFresh } = this.context;
    const presolved = isFresh && this.method !== 'bits' ? presolveFormulas([this.base, extra]) : undefined;
    if (presolved) {
      chargeSolverSteps(STEPS_PER_QUERY);
      return presolved === 'unsat' ? { kind: 'unsat' } : { kind: 'sat', model: presolved };
    }
    const added = [...collectUnknowns(extra).values()].filter(({ name }) => !this.baseUnknowns.has(name));
    const modelUnknowns = [...this.baseUnknowns.values(), ...added].filter(({ args }) => args.length === 0);
    if (isFresh) this.chargedSteps = 0;
    const prelude = isFresh
      ? this.printAssertionScript(this.baseUnknowns.values(), this.base)
      : this.isPushed
        ? '(pop)'
        : '';
    // The first `(push)` initializes the incremental solver, which costs more than most queries, so it is avoided if
    // possible.
    this.isPushed = extra !== SMT_TRUE || this.method === 'incremental';
    // `:rlimit` is global and would also interrupt later commands, so it is reset directly after the query.
    const script = `${options}${prelude}${this.isPushed ? `(push)${this.printAssertionScript(added, extra)}` : ''}
      (set-option :rlimit ${Math.ceil(steps / stepWeight)})${CHECK_SAT_COMMANDS[this.method]}(set-option :rlimit 0)(get-info :rlimit)`;
    const scriptIfSat =
      modelUnknowns.length > 0 ? `(get-value (${modelUnknowns.map(({ name }) => name).join(' ')}))` : '';
    const timeoutMs = Math.ceil(BASE_TIMEOUT_MS + steps * TIMEOUT_MS_PER_STEP);
    const output = this.context.evaluateScript(script, scriptIfSat, timeoutMs);
    if (output !== undefined) return this.parseReply(output, stepWeight);
    chargeSolverSteps(steps);
    return { kind: 'unknown', reason: `Z3 did not respond within ${timeoutMs} ms` };
  }

  [Symbol.dispose](): void {
    this.context[Symbol.dispose]();
  }

  private printAssertionScript(unknowns: Iterable<Expr>, formula: Expr): string {
    const declarations = Array.from(unknowns, (unknown) => printDeclaration(unknown, this.printer));
    return declarations.join('') + printAssertion(formula, this.printer);
  }

  /** Parses `output` strictly, because Z3 continues a script after an error and can still print `sat`. */
  private parseReply(output: string, weight: number): CheckSatResult {
    const [, verdict, total, values = ''] = /^(sat|unsat|unknown)\s+\(:rlimit (\d+)\)\s*([^]*)$/.exec(output) ?? [];
    if (verdict === undefined || values.includes('(error'))
      throw new VibratoError('solver-error', `the solver rejected a query: ${output.split('\n', 2).join(' ')}`);
    chargeSolverSteps(STEPS_PER_QUERY + Math.ceil((Number(total) - this.chargedSteps) * weight));
    this.chargedSteps = Number(total);
    if (verdict === 'sat') return { kind: 'sat', model: parseModel(values) };
    return verdict === 'unsat' ? { kind: 'unsat' } : { kind: 'unknown', reason: STEP_LIMIT_REASON };
  }
}

/** Creates a session for `formula`, with the quantifier tactic if that is a decision procedure for it. */
export function createSearchSession(formula: Expr): Z3Session {
  const nodes = collectNodes([formula]);
  const hasFunctions = nodes.some(({ kind, args }) => kind === 'unknown' && args.length > 0);
  const isDecidable = nodes.some(({ kind }) => kind === 'bound') && !hasFunctions && !nodes.some(isNonlinear);
  return new Z3Session(formula, isDecidable ? 'quantified' : 'search');
}

/** Checks the base formula of `session` within `steps`, and disposes of the session. */
export function checkSatOnce(session: Z3Session, steps: number): CheckSatResult {
  using disposableSession = session;
  return disposableSession.checkSat(SMT_TRUE, steps);
}

function collectUnknowns(formula: Expr): Map<string, Expr> {
  return new Map(collectNodes([formula]).flatMap((expr) => (expr.kind === 'unknown' ? [[expr.name, expr]] : [])));
}
