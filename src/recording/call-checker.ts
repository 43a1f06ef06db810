import type { CaseVerdict } from '../conformance/property.js';
import type { Case } from '../generation/case-generator.js';
import type { Value } from '../logic/values/value.js';
import { ExpectedResultFinder } from '../oracle/expected-result-finder.js';
import { judgeCall, type CompletedCall } from '../oracle/judge-call.js';
import { deriveScenarios } from '../scenarios/derive.js';
import type { ScenarioForm } from '../scenarios/scenario.js';
import type { Process, Signature } from '../sofl/specification.js';
import { trackCall } from '../stateful/model/state-tracker.js';
import { isInitProcess, type SystemModel } from '../stateful/model/system-model.js';
import { createInputClassifier, findTypeViolation } from '../suites/classify-case.js';

/** The outputs of a call, and those of its stores that were observed after it, in the order of their input values. */
export interface PartialOutcome {
  readonly kind: 'partial';
  readonly outputs: readonly Value[];
  readonly observed: readonly (Value | undefined)[];
}

export type RecordedOutcome = CompletedCall['outcome'] | PartialOutcome;

/** Returns a model with `form` as its only operation, and its pre-state variables as the stores. */
function createProcessModel(form: ScenarioForm, tolerance: number = 0): SystemModel {
  const { process } = form;
  const stores = [...process.stores.map(({ name, before }) => ({ ...before, name })), ...process.unlisted];
  const readIndexes = stores.map((_, i) => i);
  const writeIndexes = process.stores.flatMap(({ after }, i) => (after ? i : []));
  const operation = { index: 0, process, form, readIndexes, writeIndexes, firstScenarioNumber: 0 };
  return { stores, operations: [operation], scenarioCount: form.scenarios.length, tolerance };
}

/** Classifies and judges the calls of one process that were made elsewhere. */
export class CallChecker {
  readonly form: ScenarioForm;
  /** The signature of the process without its stores. */
  readonly statelessSignature: Signature;
  /** The stores of the pre-state, in the order of their input values. */
  readonly stores: SystemModel['stores'];
  private readonly model: SystemModel;
  private readonly classifyTypedInputs: ReturnType<typeof createInputClassifier>;
  private readonly resultFinder: ExpectedResultFinder | undefined;

  constructor(
    readonly process: Process,
    private readonly options: { readonly tolerance?: number | undefined; readonly avoidsSolver: boolean },
  ) {
    this.form = deriveScenarios(process);
    this.statelessSignature = { ...process, stores: [], unlisted: [], frameStores: [] };
    this.model = createProcessModel(this.form, options.tolerance);
    this.stores = this.model.stores;
    this.classifyTypedInputs = createInputClassifier(this.form);
    this.resultFinder = options.avoidsSolver ? undefined : new ExpectedResultFinder(this.form);
  }

  /** Returns the case of `inputValues`, or the reason why they are outside their types or the invariants. */
  classifyInputs(inputValues: readonly Value[]): Case | string {
    const { form, process } = this;
    // Before `Init` every store is nil, whatever its type.
    const typedForm = isInitProcess(process) ? { ...form, inputVariables: process.inputs } : form;
    return findTypeViolation(typedForm, inputValues) ?? this.classifyTypedInputs(inputValues);
  }

  /** A case outside every scenario passes. A partial outcome passes if some post-state completes it. */
  judgeOutcome({ scenario, inputValues }: Case, outcome: RecordedOutcome): CaseVerdict {
    if (!scenario) return { kind: 'pass' };
    const { model, options } = this;
    const inputCount = this.process.inputs.length;
    const verdict =
      outcome.kind === 'partial'
        ? trackCall(model, [inputValues.slice(inputCount)], {
            operation: model.operations[0]!,
            inputs: inputValues.slice(0, inputCount),
            outputs: outcome.outputs,
            observed: outcome.observed,
            avoidsSolver: options.avoidsSolver,
          })
        : judgeCall(this.form, { inputValues, outcome, scenario }, this.resultFinder, options.tolerance);
    return verdict.kind === 'fail' || verdict.kind === 'inconclusive' ? verdict : { kind: 'pass' };
  }
}
