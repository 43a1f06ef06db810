import type { ProcessResult } from '../conformance/result.js';
import { findSavedProcess } from '../conformance/suite-selection.js';
import { getRunProcesses, type Process, type Specification } from '../sofl/specification.js';
import { readSource } from '../source/read-source.js';
import { getPosition, type SourceFile } from '../source/source-file.js';
import type { SavedProcess } from '../suites/saved-suite.js';
import { isModulePath } from '../targets/module/extensions.js';
import { openTarget } from '../targets/open-target.js';
import { runBaseline } from './baseline.js';
import { getSpanText, type Mutant, type MutationSubject } from './mutant.js';
import { ProcessAnalysis, type MutantVerdict } from './process-analysis.js';
import { RelatedTargets, type ProcessTargets } from './related-targets.js';
import type { MutantResult, MutateOptions } from './result.js';

export interface MutantAnalysis {
  /** The test results of the original. */
  readonly processes: readonly ProcessResult[];
  readonly caseCount: number;
  /** Empty if the original fails or the run is aborted. */
  readonly mutants: readonly MutantResult[];
  readonly sources: readonly SourceFile[];
}

async function createSubject(file: string, processes: readonly Process[]): Promise<MutationSubject> {
  return isModulePath(file)
    ? (await import('./module/module-subject.js')).createModuleSubject(file, processes)
    : (await import('./snl/snl-subject.js')).createSnlSubject(readSource(file));
}

function isDetected({ status }: Pick<MutantResult, 'status'>): boolean {
  return status === 'killed' || status === 'timeout';
}

/** Combines the verdicts of two processes on one mutant, which `earlier` did not detect. */
function mergeVerdicts(earlier: MutantVerdict | undefined, later: MutantVerdict): MutantVerdict {
  if (!earlier) return later;
  const keepsEarlier = !isDetected(later) && !later.witness?.fault && earlier.witness !== undefined;
  return {
    ...(keepsEarlier ? earlier : later),
    reached: earlier.reached || later.reached,
    caseCount: earlier.caseCount + later.caseCount,
  };
}

function toMutantResult({ id, span, operator, replacement }: Mutant, verdict: MutantVerdict): MutantResult {
  const { file, start, end } = span;
  const { line: endLine, column: endColumn } = getPosition(file, end);
  return {
    id,
    file: file.name,
    ...getPosition(file, start),
    endLine,
    endColumn,
    operator,
    original: getSpanText(span),
    replacement,
    ...verdict,
  };
}

/** Tests the implementation in `file` and then its mutants, with the cases of `saved` or else with generated ones. */
export async function analyseMutants(
  specification: Specification,
  processes: readonly Process[],
  file: string,
  saved: readonly SavedProcess[] | undefined,
  options: MutateOptions,
): Promise<MutantAnalysis> {
  const { timeout, signal } = options;
  const relatedProcesses = specification.relations
    .filter(({ process }) => processes.includes(process))
    .flatMap(getRunProcesses);
  const results: ProcessResult[] = [];
  const verdicts = new Map<Mutant, MutantVerdict>();
  let subject: MutationSubject | undefined;
  let caseCount = 0;
  const isActive = (): boolean => !signal?.aborted && results.every(({ failed }) => failed === 0);
  for (const process of processes) {
    if (signal?.aborted) break;
    await using resources = new AsyncDisposableStack();
    const openTargets = async (each: Process): Promise<ProcessTargets> => {
      const original = resources.adopt(await openTarget({ file }, each, { timeout, signal }), (target) =>
        target.close(),
      );
      subject ??= await createSubject(file, [...processes, ...relatedProcesses]);
      return {
        original,
        runner: resources.adopt(subject.createRunner(each, original, { timeout, signal }), (runner) => runner.close()),
      };
    };
    const { original, runner, openProcessTarget } = new RelatedTargets(await openTargets(process), openTargets);
    const runOptions = { ...options, openProcessTarget: isModulePath(file) ? openProcessTarget : undefined };
    const baseline = await runBaseline(
      specification,
      process,
      original,
      saved && findSavedProcess(process, saved),
      runOptions,
    );
    results.push(baseline.result);
    caseCount += baseline.cases.length;
    if (!isActive()) continue;
    const undetected = subject!.mutants.filter((mutant) => !verdicts.has(mutant) || !isDetected(verdicts.get(mutant)!));
    const analysis = new ProcessAnalysis(specification, process, original, runner, runOptions);
    for (const [mutant, verdict] of await analysis.judgeMutants(undetected, baseline))
      verdicts.set(mutant, mergeVerdicts(verdicts.get(mutant), verdict));
  }
  const mutants = isActive() ? subject!.mutants : [];
  return {
    processes: results,
    caseCount,
    mutants: mutants.map((mutant) => toMutantResult(mutant, verdicts.get(mutant)!)),
    sources: [...new Set(mutants.map(({ span }) => span.file))].map(({ name, text }) => ({ name, text })),
  };
}
