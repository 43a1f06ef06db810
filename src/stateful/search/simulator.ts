import { createTermInstrumenter } from '../../generation/model/instrument-terms.js';
import { compilePredicate } from '../../logic/evaluate.js';
import { and, createTypeTest, isComparison, isOperation, reference } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import { memoizeByIdentity } from '../../logic/terms/traverse.js';
import { BOOL, isNumeric } from '../../logic/terms/type.js';
import { BUILTINS } from '../../logic/values/builtins.js';
import { combineHashes } from '../../logic/values/hash.js';
import { isNum, toDouble } from '../../logic/values/number.js';
import type { Value } from '../../logic/values/value.js';
import type { Scenario } from '../../scenarios/scenario.js';
import { applyWrites, toInputValues, type ModelState, type Operation } from '../model/system-model.js';
import { createResultPredictor } from './result-predictor.js';

/** Comparisons beyond this many in one call are not recorded. */
const MAX_COMPARISONS = 48;

export interface Prediction {
  readonly scenarioIndex: number;
  readonly outputs: readonly Value[];
  /** Undefined if no result was found. */
  readonly state: ModelState | undefined;
  /** A hash of the set of branches taken and of comparison outcomes, outside the precondition. */
  readonly pathHash: number;
  /** Flat pairs of a site id and the difference of the operands, for the numeric comparisons that were evaluated. */
  readonly comparisons: readonly number[];
  /** The left operand of each pair in `comparisons`. The next prediction overwrites it. */
  readonly operands: readonly number[];
  /** The number of leading elements of `comparisons` that belong to the precondition. */
  readonly preconditionLength: number;
}

/** Executes calls on an instrumented copy of the specification, taking the first allowed result. It gives no verdict. */
export class Simulator {
  private siteCount = 0;
  private comparisons: number[] = [];
  private readonly operands: number[] = [];
  /** The outcome of each pair in `comparisons`. */
  private readonly truths: boolean[] = [];
  private readonly branches = new Set<number>();
  private readonly instrumentTerm = createTermInstrumenter((term) => this.insertProbe(term));

  private insertProbe(term: Term): Term {
    if (isOperation(term, 'if')) {
      const site = this.siteCount++;
      const run = (truth: Value): Value => (this.branches.add(2 * site + Number(truth)), truth);
      return { ...term, args: term.args.with(0, { kind: 'hook', run, args: [term.args[0]!], type: BOOL }) };
    }
    if (!isComparison(term) || !term.args.every(({ type }) => isNumeric(type))) return term;
    const site = this.siteCount++;
    const compareOperands = BUILTINS[term.op];
    const run = (left: Value, right: Value): Value | undefined => {
      const truth = compareOperands(left, right);
      if (this.comparisons.length < 2 * MAX_COMPARISONS && isNum(left) && isNum(right)) {
        this.operands[this.comparisons.length / 2] = toDouble(left);
        this.truths[this.comparisons.length / 2] = truth === true;
        this.comparisons.push(site, toDouble(left) - toDouble(right));
      }
      return truth;
    };
    return { kind: 'hook', run, args: term.args, type: BOOL };
  }

  private readonly compileOperation = memoizeByIdentity(({ form }: Operation) => {
    const { process, inputVariables, assumption, pre, scenarios } = form;
    const typed = process.inputs.map((input) => createTypeTest(reference(input), input.type));
    return {
      isValid: compilePredicate(and(...typed, assumption, this.instrumentTerm(pre)), inputVariables),
      guards: scenarios.map(({ guard }) => compilePredicate(this.instrumentTerm(guard), inputVariables)),
      getPredictor: memoizeByIdentity((scenario: Scenario) =>
        createResultPredictor(form, scenario, this.instrumentTerm),
      ),
    };
  });

  /** Returns undefined if the call satisfies no test condition in `state`. */
  predictCall(
    state: ModelState,
    operation: Operation,
    inputs: readonly Value[],
    callNumber: number,
  ): Prediction | undefined {
    const { isValid, guards, getPredictor } = this.compileOperation(operation);
    const inputValues = toInputValues(operation, inputs, state);
    this.comparisons = [];
    this.branches.clear();
    if (!isValid(inputValues)) return undefined;
    const preconditionLength = this.comparisons.length;
    const scenarioIndex = guards.findIndex((guard) => {
      this.comparisons.length = preconditionLength;
      return guard(inputValues);
    });
    if (scenarioIndex < 0) return undefined;
    const results = getPredictor(operation.form.scenarios[scenarioIndex]!)(inputValues, callNumber);
    const outputs = results?.slice(0, operation.process.outputs.length) ?? [];
    const nextState = results && applyWrites(operation, state, results, outputs.length);
    let pathHash = 0;
    for (let i = preconditionLength; i < this.comparisons.length; i += 2)
      this.branches.add(2 * this.comparisons[i]! + Number(this.truths[i / 2]));
    for (const branch of this.branches) pathHash ^= combineHashes(1, branch);
    return {
      scenarioIndex,
      outputs,
      state: nextState,
      pathHash,
      comparisons: this.comparisons,
      operands: this.operands,
      preconditionLength,
    };
  }
}
