import type { Value } from '../../logic/values/value.js';
import { judgeCall, type CallVerdict } from '../../oracle/judge-call.js';
import { deriveScenarios, getTestCondition } from '../../scenarios/derive.js';
import type { Process } from '../../sofl/specification.js';
import { encodeInputs, getTextInputVariables } from '../../targets/text-binding.js';
import type { ReferenceRun } from '../programs/test-program.js';
import type { IoValue } from '../result.js';
import { decodeProgramOutput, type AnalyzedProgram } from './relations/analyzed-program.js';
import { sampleInputs } from './relations/sample-inputs.js';

const INPUTS_PER_SCENARIO = 12;

/** Returns the violated subterm if `verdict` is a wrong result, and null otherwise. */
function getViolatedCondition(verdict: CallVerdict | undefined): string | null {
  return verdict?.kind === 'fail' ? verdict.fault.violated : null;
}

/** The defining conditions of a process, as an oracle for compiled runs of the program that it describes. */
export class SpecificationOracle {
  /** For each scenario, reference runs on inputs that satisfy its test condition. */
  readonly runs: readonly (readonly ReferenceRun[])[];

  constructor(
    private readonly process: Process,
    analyzedProgram: AnalyzedProgram,
    seed: number,
  ) {
    const form = deriveScenarios(process);
    const evaluateSample = (inputValues: readonly Value[]): ReferenceRun | undefined =>
      analyzedProgram.runReference(encodeInputs(process, inputValues));
    this.runs = form.scenarios.map((scenario) => [
      ...sampleInputs(form.inputVariables, getTestCondition(form, scenario), {
        count: INPUTS_PER_SCENARIO,
        seed,
        evaluateSample,
      }),
    ]);
  }

  /**
   * Describes the defining condition that `actual` violates. Returns undefined if there is none, or if the reference
   * output does not satisfy the specification.
   */
  findViolation({ input, expected }: ReferenceRun, actual: readonly IoValue[]): string | undefined {
    if (this.judgeOutput(input, expected)?.kind !== 'pass') return undefined;
    const verdict = this.judgeOutput(input, actual);
    if (!verdict) return `the output does not fit the results of ${this.process.name}`;
    const violated = getViolatedCondition(verdict);
    return violated === null ? undefined : `${violated} is false`;
  }

  /** Returns the first input among `runs` on which the source program itself violates the specification. */
  findNonconformingInput(runs: readonly ReferenceRun[]): readonly IoValue[] | undefined {
    return runs.find(
      ({ input, expected, stopsAt }) => !stopsAt && getViolatedCondition(this.judgeOutput(input, expected)) !== null,
    )?.input;
  }

  private judgeOutput(input: readonly IoValue[], output: readonly IoValue[]): CallVerdict | undefined {
    const { process } = this;
    const inputValues = decodeProgramOutput(
      { ...process, outputs: getTextInputVariables(process), stores: [], rest: false },
      input,
    );
    const results = decodeProgramOutput(process, output);
    if (!inputValues || !results || process.unlisted.length > 0) return undefined;
    return judgeCall(deriveScenarios(process), { inputValues, outcome: { kind: 'returned', results } });
  }
}
