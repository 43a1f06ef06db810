import { compilePredicate } from '../../../logic/evaluate.js';
import type { Value } from '../../../logic/values/value.js';
import type { CheckedProgram } from '../../../snl/check/ir.js';
import { parseIoToken } from '../../../snl/check/semantics.js';
import { partitionInputs, toInputTokens, type EquivalenceClass } from '../../../snl/paths/equivalence-classes.js';
import { createRunner, type ProgramRunner } from '../../../snl/runtime/run.js';
import type { Signature } from '../../../sofl/specification.js';
import { decodeResults } from '../../../targets/text-binding.js';
import {
  createReferenceRun,
  findUndefinedBehavior,
  isRuntimeCheck,
  runWithLimits,
  type ReferenceRun,
} from '../../programs/test-program.js';
import type { IoValue } from '../../result.js';

/** Each class costs one compilation, and each tuple of classes one solver query. */
const MAX_CLASSES = 16;
const LOOP_BOUND = 8;

/** A program with its equivalence classes and its reference interpreter. */
export class AnalyzedProgram {
  readonly classes: readonly EquivalenceClass[];
  readonly bounds: readonly string[];
  private readonly runner: ProgramRunner;
  private readonly conditions: readonly ((values: readonly Value[]) => boolean)[];

  constructor(
    readonly checked: CheckedProgram,
    maxClasses: number = MAX_CLASSES,
  ) {
    ({ classes: this.classes, bounds: this.bounds } = partitionInputs(checked, {
      seekOverflow: false,
      maxClasses,
      loopBound: LOOP_BOUND,
    }));
    this.runner = createRunner(checked);
    this.conditions = this.classes.map(({ condition, inputs }) =>
      compilePredicate(
        condition,
        inputs.map(({ variable }) => variable),
      ),
    );
  }

  /** Returns undefined if the run on `input` has undefined behaviour. */
  runReference(input: readonly IoValue[]): ReferenceRun | undefined {
    return createReferenceRun(this.runner, input);
  }

  /**
   * Describes the undefined behaviour on the first class's sample input or, if there is no class, the bound that was
   * reached.
   */
  explainUndefinedRuns(): string | undefined {
    const [first] = this.classes;
    if (!first) return this.bounds.at(-1);
    const event = findUndefinedBehavior(runWithLimits(this.runner, toInputTokens(first.inputs, first.values)));
    return event && `on line ${event.line}, ${event.message}`;
  }

  /** Returns the class of the run's `input`, or undefined if it is outside the partition's bounds. */
  findClass({ input }: ReferenceRun): EquivalenceClass | undefined {
    return this.classes.find(({ inputs }, i) => {
      const cells = inputs.map(({ type }, inputIndex) =>
        inputIndex < input.length ? parseIoToken(input[inputIndex]!, type) : undefined,
      );
      return inputs.length === input.length && cells.every((cell) => cell !== undefined) && this.conditions[i]!(cells);
    });
  }
}

/** Returns true if the runs of the class terminate normally or stop at an index or division check. */
export function isTestableClass({ fault }: EquivalenceClass): boolean {
  return !fault || isRuntimeCheck(fault);
}

/** Decodes `output` as the results of `process`. Returns undefined if it does not match the signature. */
export function decodeProgramOutput(process: Signature, output: readonly IoValue[]): readonly Value[] | undefined {
  const outcome = decodeResults(process, output);
  return outcome.kind === 'returned' ? outcome.results : undefined;
}
