// Entry point of a worker-pool thread: runs one task on each process index that it receives.
import { parentPort, workerData } from 'node:worker_threads';
import { CHECK_TASK } from '../api/check.js';
import { loadSpecification } from '../api/load-specification.js';
import { TEST_TASK } from '../conformance/run-processes.js';
import type { WorkerReply, ProcessTask } from '../concurrency/worker-pool.js';
import type { SourceFile } from '../source/source-file.js';
import { VibratoError } from '../source/vibrato-error.js';
import { SUITE_TASK } from '../api/generate-json-suite.js';

const { task: name, files, settings } = workerData as { task: string; files: SourceFile[]; settings: never };
const task = ([CHECK_TASK, TEST_TASK, SUITE_TASK] as ProcessTask<never, unknown>[]).find(
  (candidate) => candidate.name === name,
)!;
const specification = loadSpecification(files);

async function runTask(index: number): Promise<WorkerReply<unknown>> {
  try {
    return { result: await task.run(specification, specification.processes[index]!, settings, {}) };
  } catch (error) {
    if (!(error instanceof VibratoError)) throw error;
    return { error: { code: error.code, message: error.message, diagnostics: error.diagnostics } };
  }
}

parentPort!.on('message', (index: number) => void runTask(index).then((reply) => parentPort!.postMessage(reply)));
