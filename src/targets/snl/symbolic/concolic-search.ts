import { and } from '../../../logic/terms/build.js';
import type { Value } from '../../../logic/values/value.js';
import { parseIoToken } from '../../../snl/check/semantics.js';
import type { ConcolicRun, InputSource } from '../../../snl/symbolic/concolic.js';
import { createConstantInteger, SYMBOLIC_TRUE } from '../../../snl/symbolic/expression-builder.js';
import { createRangeConstraint, searchPaths } from '../../../snl/symbolic/path-search.js';
import type { CheckSat } from '../../../solving/smt/solve.js';
import type { SolverResult } from '../../../solving/solver-result.js';
import { encodeInputs, getTextInputVariables } from '../../text-binding.js';
import { type CollectionSizes, getCollectionSizes } from './collection-sizes.js';
import type { ExplorationContext } from './exploration-context.js';
import { FixedSizeInputs } from './fixed-size-inputs.js';
import { encodeViolation } from './violation.js';

const STEPS_PER_RUN = 12_000;
const MAX_SIZE_GROUPS = 6;
/** Maximum number of concolic runs, if uncovered paths remain and if only failures are searched for. */
const MAX_RUNS = { forPaths: 48, forFailures: 18 };
const LOOP_BOUND = 8;

function checkRun(
  context: ExplorationContext,
  symbolicInputs: FixedSizeInputs,
  run: ConcolicRun,
  checkSat: CheckSat,
): void {
  const { builder, inputs, values, decisions, outputs, fault } = run;
  // The solver assigns the inputs that the run did not read.
  const inputBindings = inputs.map(({ variable }, i) =>
    createRangeConstraint({ variable, low: values[i]!, high: values[i]! }),
  );
  const completeModel: SolverResult =
    inputs.length === symbolicInputs.variables.length
      ? { kind: 'sat', values }
      : context.runQuery(checkSat, () => and(...inputBindings));
  if (completeModel.kind === 'sat') context.executeModel(symbolicInputs, completeModel.values);
  if (fault) return;
  const output = outputs.map(({ value, type }, i) => ({
    present: SYMBOLIC_TRUE,
    position: createConstantInteger(i),
    value,
    type,
  }));
  const post = symbolicInputs.substituteInputs(context.contract.post);
  context.searchForFailure(symbolicInputs, checkSat, 'result', () => {
    const violationCondition = encodeViolation(
      builder,
      context.subject.signature,
      post,
      output,
      createConstantInteger(output.length),
    );
    return and(...decisions.map(({ term }) => term), violationCondition);
  });
}

/**
 * Runs dynamic symbolic execution from `seedInputs`, except those whose sizes are in `decidedSizes`. No unrolling bound
 * applies.
 */
export function runConcolicSearch(
  context: ExplorationContext,
  seedInputs: readonly (readonly Value[])[],
  decidedSizes: readonly CollectionSizes[],
  hasUndecidedPaths: boolean,
): void {
  const { program, signature } = context.subject;
  const skipped = new Set(decidedSizes.map(String));
  const groups = new Map<string, { readonly sizes: CollectionSizes; readonly members: (readonly Value[])[] }>();
  for (const inputValues of seedInputs) {
    const sizes = getCollectionSizes(inputValues.slice(0, getTextInputVariables(signature).length));
    const key = String(sizes);
    if (!skipped.has(key) && !groups.has(key) && groups.size < MAX_SIZE_GROUPS) groups.set(key, { sizes, members: [] });
    groups.get(key)?.members.push(inputValues);
  }
  const runsPerGroup = (hasUndecidedPaths ? MAX_RUNS.forPaths : MAX_RUNS.forFailures) / groups.size;
  const limits = {
    maxClasses: runsPerGroup,
    loopBound: LOOP_BOUND,
    searchOverflow: false,
    minimizeClasses: false,
    solverSteps: runsPerGroup * STEPS_PER_RUN,
  };
  for (const { sizes, members } of groups.values()) {
    const symbolicInputs = new FixedSizeInputs(signature, context.contract.pre, sizes);
    const seeds = members
      .slice(0, limits.maxClasses / 2)
      .map((inputValues) =>
        encodeInputs(signature, inputValues).map((token, i) => parseIoToken(token, symbolicInputs.inputs[i]!.type)!),
      );
    const source: InputSource = (position, type) =>
      symbolicInputs.inputs[position]?.type === type ? symbolicInputs.inputs[position] : undefined;
    context.resetBudget(limits.solverSteps);
    searchPaths(
      program,
      { source, getSolverScope: () => [symbolicInputs.variables, symbolicInputs.pre] },
      seeds,
      limits,
      (run, checkSat) => checkRun(context, symbolicInputs, run, checkSat),
    );
  }
}
