import { createProgramFlow } from '../../flow/paths.js';
import type { Process } from '../../sofl/specification.js';
import { getExportNames } from '../../targets/function/call-adapter.js';
import { getReturnedOutputs } from '../../targets/function/lone-sign.js';
import { compileSources, loadProjectSources } from '../../targets/module/compile.js';
import type { CompiledFile, MutantSelection } from '../../targets/module/messages.js';
import { ModuleRunner } from '../../targets/module/module-runner.js';
import { toWorkerSignature } from '../../targets/module/module-target.js';
import { NO_MUTANT } from '../../targets/module/probes.js';
import { findReachableFunctions } from '../../targets/module/reachability.js';
import { superviseRunner } from '../../targets/supervision/supervised-runner.js';
import { DEFAULT_TIMEOUT_MS } from '../../targets/supervision/timeouts.js';
import type { Target, TargetOptions } from '../../targets/target.js';
import type { Mutant, MutantRunner, MutationSubject } from '../mutant.js';
import { buildMutantSchema } from './mutant-schema.js';
import { findUsedDeclarations } from './mutation-sites.js';

/** Node never frees an instance of an ES module, so the process is replaced after loading this many characters. */
const MAX_LOADED_CHARACTERS = 20_000_000;

function createModuleMutantRunner(
  files: readonly CompiledFile[],
  mutants: readonly Mutant[],
  process: Process,
  original: Target,
  options: TargetOptions,
): MutantRunner {
  const { timeout = DEFAULT_TIMEOUT_MS } = options;
  const signature = toWorkerSignature({ ...process, outputs: getReturnedOutputs(process) });
  const setup = { files, flow: createProgramFlow([]), signature, timeout };
  const codeLength = files.reduce((sum, { code }) => sum + code.length, 0);
  let runner = new ModuleRunner(setup);
  let activeId = NO_MUTANT;
  let loadedLength = 0;
  const createTarget = (mutant: MutantSelection): Target => {
    const attemptCases: ModuleRunner['attemptCases'] = async (cases, timeoutMs, isolateCases) => {
      if (mutant.id !== activeId && (loadedLength += codeLength) > MAX_LOADED_CHARACTERS) {
        await runner.close();
        [runner, loadedLength] = [new ModuleRunner(setup), 0];
      }
      activeId = mutant.id;
      return runner.attemptCases(cases, timeoutMs, isolateCases, mutant);
    };
    return {
      ...original,
      ...superviseRunner({ maxCasesPerAttempt: runner.maxCasesPerAttempt, attemptCases }, options),
    };
  };
  return {
    async findReachedMutants(runInputs) {
      const executions = await createTarget({ id: NO_MUTANT, stepLimitFactor: 1 }).runCases(runInputs);
      const allIds = mutants.map(({ id }) => id);
      return executions.map(({ outcome, trace }) => (outcome.kind === 'returned' ? trace!.branches : allIds));
    },
    createTarget: ({ id }, stepLimitFactor) => createTarget({ id, stepLimitFactor }),
    close: () => runner.close(),
  };
}

/** Compiles the mutants of the functions that implement `processes` in the module at `path`, and of their constants. */
export async function createModuleSubject(path: string, processes: readonly Process[]): Promise<MutationSubject> {
  const sources = await loadProjectSources(path);
  const functionNodes = new Set(
    processes.flatMap(({ name }) => [...findReachableFunctions(sources, getExportNames(name))]),
  );
  const roots = findUsedDeclarations(sources, functionNodes).union(functionNodes);
  const mutants: Mutant[] = [];
  const texts = new Map(sources.map((source) => [source, buildMutantSchema(source, roots, mutants)]));
  const files = await compileSources(sources, texts);
  return {
    mutants,
    createRunner: (process, original, options) => createModuleMutantRunner(files, mutants, process, original, options),
  };
}
