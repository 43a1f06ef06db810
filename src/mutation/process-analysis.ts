import { getActualResult } from '../conformance/property.js';
import { inputsToJson } from '../scenarios/case-json.js';
import type { Process, Specification } from '../sofl/specification.js';
import { DEFAULT_CASES, DEFAULT_SEED, MAX_SEED } from '../suites/options.js';
import type { Target } from '../targets/target.js';
import { getStepLimitFactor, indexCasesByMutant, runBaseline, type Baseline } from './baseline.js';
import { RunComparator, type Difference } from './compare-runs.js';
import type { Mutant, MutantRunner } from './mutant.js';
import type { MutantResult, MutateOptions, Witness } from './result.js';
import { WitnessFinder } from './witness-finder.js';

/** The number of additional cases in the search for an input on which a survivor differs. */
const SEARCH_CASE_COUNT = 2 * DEFAULT_CASES.test;

export type MutantVerdict = Pick<MutantResult, 'status' | 'reached' | 'caseCount' | 'witness'>;

function toWitness(process: Process, { original, executions, fault }: Difference): Witness {
  const { property, testCase } = original;
  return {
    process: process.name,
    relation: property.relation,
    ...inputsToJson(process, property.getRunInputs(testCase.inputValues)[0]!),
    original: getActualResult(process, original.executions[0]!),
    mutant: getActualResult(process, executions[0]!),
    fault: fault ? (fault.message ?? `violates ${fault.violated}`) : null,
  };
}

/** The mutation analysis of one process, whose original implementation has passed `baseline`. */
export class ProcessAnalysis {
  private readonly comparator: RunComparator;
  private readonly finder: WitnessFinder;

  constructor(
    private readonly specification: Specification,
    private readonly process: Process,
    private readonly original: Target,
    private readonly runner: MutantRunner,
    private readonly options: MutateOptions,
  ) {
    this.comparator = new RunComparator(process, options.tolerance);
    this.finder = new WitnessFinder(process, original, this.comparator, options.tolerance);
  }

  private toKilledFields(difference: Difference): Pick<MutantVerdict, 'status' | 'witness'> {
    return {
      status: difference.fault!.kind === 'timeout' ? 'timeout' : 'killed',
      witness: toWitness(this.process, difference),
    };
  }

  /** Returns the verdict on each of `mutants`. It stops early if the run is aborted. */
  async judgeMutants(mutants: readonly Mutant[], { cases }: Baseline): Promise<Map<Mutant, MutantVerdict>> {
    const { runner, options } = this;
    const verdicts = new Map<Mutant, MutantVerdict>();
    const survivors = new Map<Mutant, Difference | undefined>();
    const getCases = await indexCasesByMutant(runner, cases);
    const stepLimitFactor = getStepLimitFactor(cases);
    for (const mutant of mutants) {
      if (options.signal?.aborted) return verdicts;
      const reachingCases = getCases(mutant.id);
      const { difference, caseCount } = await this.comparator.compareRuns(
        runner.createTarget(mutant, stepLimitFactor),
        reachingCases,
      );
      verdicts.set(mutant, {
        status: 'survived',
        reached: reachingCases.length > 0,
        caseCount,
        ...(difference?.fault && this.toKilledFields(difference)),
      });
      if (!difference?.fault) survivors.set(mutant, difference);
      options.onProgress?.(verdicts.size, mutants.length, `${this.process.name}: mutants`);
    }
    if (survivors.size > 0) await this.classifySurvivors(survivors, verdicts);
    return verdicts;
  }

  /** Searches for a difference of each of `survivors`, given with the allowed difference found so far, and updates `verdicts`. */
  private async classifySurvivors(
    survivors: ReadonlyMap<Mutant, Difference | undefined>,
    verdicts: Map<Mutant, MutantVerdict>,
  ): Promise<void> {
    const { specification, process, runner, finder, options } = this;
    const seed = ((options.seed ?? DEFAULT_SEED) + 1) % (MAX_SEED + 1);
    // The solver searches for each survivor's difference instead of exploring the paths of the original.
    const original = { ...this.original };
    delete original.explorePaths;
    const { cases } = await runBaseline(specification, process, original, undefined, {
      ...options,
      seed,
      cases: SEARCH_CASE_COUNT,
    });
    const getCases = await indexCasesByMutant(runner, cases);
    const stepLimitFactor = getStepLimitFactor(cases);
    for (const [index, [mutant, allowedDifference]] of [...survivors].entries()) {
      if (options.signal?.aborted) return;
      options.onProgress?.(index, survivors.size, `${process.name}: survivors`);
      const target = runner.createTarget(mutant, stepLimitFactor);
      const verdict = verdicts.get(mutant)!;
      let difference = (await this.comparator.compareRuns(target, getCases(mutant.id))).difference ?? allowedDifference;
      if (!difference) {
        const { isEquivalent, inputs = [] } = runner.checkEquivalence?.(mutant, finder.pre) ?? {};
        if (isEquivalent) verdicts.set(mutant, { ...verdict, status: 'equivalent' });
        for (const inputValues of inputs) difference ??= await finder.compareOnInput(target, inputValues);
      }
      if (!difference || (!difference.fault && !(await finder.isReproducible(difference)))) continue;
      // A saved suite is scored by its own cases only.
      if (difference.fault && options.suite === undefined)
        verdicts.set(mutant, { ...verdict, reached: true, ...this.toKilledFields(difference) });
      else {
        const witness = toWitness(process, await finder.shrinkDifference(target, difference));
        verdicts.set(mutant, { ...verdict, status: difference.fault ? 'survived' : 'underspecified', witness });
      }
    }
  }
}
