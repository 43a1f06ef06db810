import type { Variable } from '../../logic/terms/term.js';
import type { Assertion } from './assertion.js';
import { Encoder, type EncoderOptions } from './encoding/encoder.js';
import { isDefined, isTrue } from './encoding/symbolic-value.js';
import {
  and,
  conjoinAll,
  EncodingError,
  type Expr,
  not,
  or,
  runInWorkspace,
  SMT_FALSE,
  Workspace,
} from './formulas/formula.js';
import { chargeSolverSteps } from './z3/step-counter.js';

/** Cost of creating one formula node, in Z3 steps. */
const STEPS_PER_NODE = 2;
/** Maximum number of nodes per encoding, regardless of the step budget. It bounds memory use. */
const MAX_NODES = 1_500_000;

/**
 * `underApproximation` implies the assertions, and the assertions imply `overApproximation`. They differ if the
 * encoding of a term was truncated.
 */
export interface Approximations {
  readonly underApproximation: Expr;
  readonly overApproximation: Expr;
}

/** The encoding of `variables` at one size bound, over which assertions can be encoded. */
export class EncodedProblem {
  private readonly workspace = new Workspace(0);
  private cachedEncoder: Encoder | undefined;

  constructor(
    private readonly variables: readonly Variable[],
    private readonly usedVariables: ReadonlySet<Variable>,
    private readonly options: EncoderOptions,
  ) {}

  /** Must be read inside `buildNodes`, because constructing the encoder creates nodes. */
  get encoder(): Encoder {
    return (this.cachedEncoder ??= new Encoder(this.variables, this.usedVariables, this.options));
  }

  /** True if the encoding omits some values of the variables, so that an unsatisfiable formula is not a proof. */
  get isTruncated(): boolean {
    return this.cachedEncoder!.freshValues.isTruncated;
  }

  /** The largest size for which an unsatisfiable formula excludes all values, or -1 if there is no such size. */
  get coveredSize(): number {
    return Math.min(this.options.sizeBound, this.cachedEncoder!.freshValues.coveredSize);
  }

  /** Calls `createNodes` in this problem's workspace. Throws `EncodingError` if it costs more than `steps`. */
  buildNodes<T>(steps: number, createNodes: () => T): T {
    const { workspace } = this;
    workspace.steps = 0;
    workspace.stepLimit = Math.min(steps / STEPS_PER_NODE, MAX_NODES);
    try {
      return runInWorkspace(workspace, createNodes);
    } catch (error) {
      throw error instanceof RangeError ? new EncodingError('the condition nests too deeply for the solver') : error;
    } finally {
      chargeSolverSteps(workspace.steps * STEPS_PER_NODE);
    }
  }

  conjoinFormulas(a: Expr, b: Expr): Expr {
    return this.buildNodes(Infinity, () => and(a, b));
  }

  encodeAssertions(assertions: readonly Assertion[], steps: number): Approximations {
    return this.buildNodes(steps, () => {
      const { encoder } = this;
      const parts = assertions.map(({ term, is }): Approximations => {
        const value = encoder.encodeTerm(term);
        const cutoff = value.cutoff ?? SMT_FALSE;
        if (is === 'true') return { underApproximation: isTrue(value), overApproximation: or(isTrue(value), cutoff) };
        const overApproximation = not(is === 'untrue' ? isTrue(value) : isDefined(value));
        return { underApproximation: and(overApproximation, not(cutoff)), overApproximation };
      });
      // A cached value can contain a bound variable that it does not depend on, outside the scope of its quantifier.
      if (
        parts.some(
          ({ underApproximation, overApproximation }) =>
            underApproximation.freeVariables.length + overApproximation.freeVariables.length > 0,
        )
      )
        throw new EncodingError('the quantifiers of the condition are beyond the solver');
      const { axioms } = this.workspace;
      return {
        underApproximation: conjoinAll([...parts.map(({ underApproximation }) => underApproximation), ...axioms]),
        overApproximation: conjoinAll([...parts.map(({ overApproximation }) => overApproximation), ...axioms]),
      };
    });
  }
}
