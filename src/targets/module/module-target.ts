import { createProgramFlow } from '../../flow/paths.js';
import { getNestedTypes } from '../../logic/terms/type.js';
import type { Signature } from '../../sofl/specification.js';
import { getFrameStores } from '../frame-stores.js';
import { getExportNames } from '../function/call-adapter.js';
import { findJavaScriptRepresentationError } from '../representability.js';
import { superviseRunner } from '../supervision/supervised-runner.js';
import { DEFAULT_TIMEOUT_MS } from '../supervision/timeouts.js';
import type { Target, TargetOptions } from '../target.js';
import { getTextInputVariables } from '../text-binding.js';
import { compileModule } from './compile.js';
import type { WorkerSetup } from './messages.js';
import { ModuleRunner } from './module-runner.js';

/** Returns the fields of `signature` that a worker needs, all of which can be serialized. */
export function toWorkerSignature(signature: Signature): WorkerSetup['signature'] {
  const { name, inputs, outputs, rest, stores, unlisted } = signature;
  return { name, inputs, outputs, rest, stores, unlisted, frameStores: getFrameStores(signature) };
}

/** Creates a target that instruments the JavaScript or TypeScript module at `path` and runs it in a child process. */
export async function createModuleTarget(
  path: string,
  signature: Signature,
  options: TargetOptions = {},
): Promise<Target> {
  const { timeout = DEFAULT_TIMEOUT_MS } = options;
  const hasText = getTextInputVariables(signature).some(({ type }) =>
    [type, ...getNestedTypes(type)].some(({ kind }) => kind === 'char'),
  );
  const { files, graphs, literals } = await compileModule(path, getExportNames(signature.name), {
    ...options,
    tracesStrings: hasText,
  });
  const flow = createProgramFlow(graphs);
  const setup: WorkerSetup = {
    files,
    flow,
    signature: toWorkerSignature(signature),
    timeout,
  };
  const runner = new ModuleRunner(setup);
  await runner.startProcess();
  return {
    capabilities: { hasDeterministicLimits: false, hasExpensiveExecutions: false, supportsInstrumentation: true },
    flow: graphs.length > 0 ? flow : undefined,
    literals,
    maxInteger: Number.MAX_SAFE_INTEGER,
    findRepresentationError: findJavaScriptRepresentationError,
    ...superviseRunner(runner, options),
  };
}
