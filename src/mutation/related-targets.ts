import type { Process } from '../sofl/specification.js';
import type { Target } from '../targets/target.js';
import type { Mutant, MutantRunner } from './mutant.js';

/** The original implementation of one process, and the runner of its mutants. */
export interface ProcessTargets {
  readonly original: Target;
  readonly runner: MutantRunner;
}

/**
 * The targets for the relations of one process that also call others. The first run of a relation is always on this
 * process, and selects the original or a mutant for the later runs.
 */
export class RelatedTargets implements ProcessTargets {
  readonly original: Target;
  readonly runner: MutantRunner;
  private selection: [mutant: Mutant, stepLimitFactor: number] | undefined;
  private readonly others = new Map<Process, Promise<ProcessTargets>>();

  /** The caller closes what `openTargets` opens. */
  constructor(
    { original, runner }: ProcessTargets,
    private readonly openTargets: (process: Process) => Promise<ProcessTargets>,
  ) {
    this.original = this.selectOnRun(original, undefined);
    this.runner = {
      ...runner,
      createTarget: (...selection) => this.selectOnRun(runner.createTarget(...selection), selection),
    };
  }

  private selectOnRun(target: Target, selection: RelatedTargets['selection']): Target {
    const runCases: Target['runCases'] = (...args) => {
      this.selection = selection;
      return target.runCases(...args);
    };
    return { ...target, runCases };
  }

  /** Returns a target for another `process` that runs the selected version of the implementation. */
  readonly openProcessTarget = async (process: Process): Promise<Target> => {
    const { original, runner } = await this.others.getOrInsertComputed(process, this.openTargets);
    return {
      ...original,
      runCases: (...args) => (this.selection ? runner.createTarget(...this.selection) : original).runCases(...args),
      close: async () => {},
    };
  };
}
