import { compilePredicate } from '../logic/evaluate.js';
import type { Term, Variable } from '../logic/terms/term.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import type { Value } from '../logic/values/value.js';
import { toFault } from '../oracle/judge-call.js';
import { createPredicateOracle } from '../oracle/oracle.js';
import { inputsToJson } from '../scenarios/case-json.js';
import { createChainedInputResolver, type ChainedInputResolver } from '../scenarios/chained-runs.js';
import { deriveScenarios } from '../scenarios/derive.js';
import { spansMultipleProcesses, type Process, type Relation } from '../sofl/specification.js';
import type { Execution, Target } from '../targets/target.js';
import { PostconditionProperty } from './postcondition-property.js';
import { PASS, getActualResult, type Property, type CaseVerdict } from './property.js';

/** Returns a function that applies to one run the check that precedes a case of the postcondition of `process`. */
const getRunCheck = memoizeByIdentity((process: Process) => {
  const form = deriveScenarios(process);
  const postcondition = new PostconditionProperty(form, undefined, false);
  const guards = form.scenarios.map(({ guard }) => compilePredicate(guard, form.inputVariables));
  return (target: Target, inputValues: readonly Value[]): string | undefined =>
    postcondition.findRepresentationError(
      target,
      inputValues,
      form.scenarios.find((_, i) => guards[i]!(inputValues)),
    );
});

/** The property that runs whose inputs satisfy the input relation return results that satisfy the output relation. */
export class MetamorphicProperty implements Property {
  readonly relation: string;
  readonly variables: readonly Variable[];
  readonly runChainedCases: Property['runChainedCases'];
  private readonly resolveChainedInputs: ChainedInputResolver;
  private readonly checkOutputRelation: ReturnType<typeof createPredicateOracle>;

  /** `otherTargets` has a target for each process of the runs, except `declared.process`. */
  constructor(
    readonly declared: Relation,
    tolerance: number | undefined,
    private readonly otherTargets: ReadonlyMap<Process, Target>,
  ) {
    this.relation = declared.name;
    this.variables = declared.runs.flatMap(({ inputVariables }) => inputVariables);
    this.resolveChainedInputs = createChainedInputResolver(declared);
    if (declared.runs.some(({ chain }) => chain) || spansMultipleProcesses(declared))
      this.runChainedCases = this.runInStages.bind(this);
    this.checkOutputRelation = createPredicateOracle(
      declared.post,
      this.variables,
      declared.runs.flatMap(({ resultVariables }) => resultVariables),
      tolerance,
    );
  }

  getRunInputs(values: readonly Value[]): readonly (readonly Value[])[] {
    let offset = 0;
    return this.declared.runs.map(({ inputVariables }) => values.slice(offset, (offset += inputVariables.length)));
  }

  /** Returns the target of run `runIndex`, where `target` implements the process of the first run. */
  private getRunTarget(target: Target, runIndex: number): Target {
    const { process } = this.declared.runs[runIndex]!;
    return process === this.declared.process ? target : this.otherTargets.get(process)!;
  }

  /**
   * Computes the chained inputs from `executions`, up to the first run that has not returned. `runCount` is the number
   * of runs whose inputs are then known and valid.
   */
  private resolveRuns(
    generatedValues: readonly Value[],
    executions: readonly Execution[],
  ): { values: readonly Value[]; runCount: number } {
    let values = generatedValues;
    const results: Value[] = [];
    for (const runIndex of this.declared.runs.keys()) {
      const resolved = this.resolveChainedInputs(values, runIndex, results);
      if (!resolved) return { values, runCount: runIndex };
      values = resolved;
      const outcome = executions[runIndex]?.outcome;
      if (outcome?.kind !== 'returned') return { values, runCount: runIndex + 1 };
      results.push(...outcome.results);
    }
    return { values, runCount: this.declared.runs.length };
  }

  /** Executes the first run of all `cases`, then the second, and so on. A run that is not made repeats the previous outcome. */
  private async runInStages(
    target: Target,
    cases: readonly (readonly Value[])[],
    timeoutFactor?: number,
  ): Promise<Execution[]> {
    const executionsByCase = cases.map((): Execution[] => []);
    for (const runIndex of this.declared.runs.keys()) {
      const runTarget = this.getRunTarget(target, runIndex);
      const calls = executionsByCase.flatMap((executions, caseIndex) => {
        const { values, runCount } = this.resolveRuns(cases[caseIndex]!, executions);
        const inputValues = this.getRunInputs(values)[runIndex]!;
        const message = runCount > runIndex ? runTarget.findRepresentationError(inputValues) : undefined;
        if (runCount > runIndex && message === undefined) return [{ executions, inputValues }];
        executions.push({ outcome: message === undefined ? executions.at(-1)!.outcome : { kind: 'skipped', message } });
        return [];
      });
      const stage =
        calls.length > 0
          ? await runTarget.runCases(
              calls.map(({ inputValues }) => inputValues),
              timeoutFactor,
            )
          : [];
      // The trace of another process refers to other graphs than the path coverage of `target`.
      for (const [i, { executions }] of calls.entries())
        executions.push(runTarget === target ? stage[i]! : { ...stage[i]!, trace: undefined });
    }
    return executionsByCase.flat();
  }

  findRepresentationError(target: Target, values: readonly Value[]): string | undefined {
    return this.getRunInputs(values)
      .map((inputValues, i) => {
        const [{ process, chain }, runTarget] = [this.declared.runs[i]!, this.getRunTarget(target, i)];
        // The inputs of a chained run are not known yet.
        if (chain || process.status !== 'testable') return runTarget.findRepresentationError(inputValues);
        return getRunCheck(process)(runTarget, inputValues);
      })
      .find(Boolean);
  }

  judgeCase(generatedValues: readonly Value[], executions: readonly Execution[]): CaseVerdict {
    const { values, runCount } = this.resolveRuns(generatedValues, executions);
    const results: Value[] = [];
    for (const [runIndex, { outcome }] of executions.entries()) {
      if (runIndex === runCount)
        return {
          kind: 'set-aside',
          reason: `the input of run ${this.declared.runs[runIndex]!.name} does not meet its precondition`,
        };
      if (outcome.kind === 'skipped') return { kind: 'set-aside', reason: outcome.message };
      if (outcome.kind !== 'returned') return { kind: 'fail', fault: toFault(outcome, undefined) };
      results.push(...outcome.results);
    }
    const verdict = this.checkOutputRelation(values, results);
    if (verdict.kind === 'pass') return PASS;
    if (verdict.kind === 'inconclusive') return verdict;
    const { violated, values: termValues } = verdict;
    return {
      kind: 'fail',
      fault: { kind: 'wrong-result', scenario: undefined, violated, values: termValues, message: null },
    };
  }

  getShrinkCondition(): Term {
    return this.declared.pre;
  }

  describeFailure(values: readonly Value[], executions: readonly Execution[]): ReturnType<Property['describeFailure']> {
    const { runs, name } = this.declared;
    const resolved = this.resolveRuns(values, executions);
    const runData = this.getRunInputs(resolved.values).map((inputValues, i) => ({
      ...inputsToJson(runs[i]!.process, inputValues),
      actual: this.runChainedCases && i >= resolved.runCount ? null : getActualResult(runs[i]!.process, executions[i]!),
    }));
    return {
      ...runData[0]!,
      expected: null,
      relation: name,
      runs: runData.map((run, i) => ({ name: runs[i]!.name, process: runs[i]!.process.name, ...run })),
    };
  }
}
