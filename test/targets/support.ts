import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { INT } from '../../src/logic/terms/type.js';
import { openTarget } from '../../src/targets/open-target.js';
import { createTemporaryDirectory } from '../../src/targets/supervision/temporary-directory.js';

const toVariables = (types) => Object.entries(types).map(([name, type]) => ({ name, type }));

/** Builds a signature. The default is that of `Twice(x: int) y: int`. */
export function createSignature({ name = 'Twice', inputs = { x: INT }, outputs = { y: INT }, rd = {}, wr = {} } = {}) {
  const stores = [
    ...toVariables(rd).map((before) => ({ name: before.name, before, after: undefined })),
    ...toVariables(wr).map((after) => ({ name: after.name, before: { ...after, name: `~${after.name}` }, after })),
  ];
  return { name, inputs: toVariables(inputs), outputs: toVariables(outputs), rest: false, stores, unlisted: [] };
}

/** Writes `files` to a temporary directory that is removed after the test, and returns the path of the first file. */
export function writeProject(files) {
  const directory = createTemporaryDirectory();
  onTestFinished(directory.remove);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory.path, name)), { recursive: true });
    writeFileSync(join(directory.path, name), text);
  }
  return join(directory.path, Object.keys(files)[0]);
}

/** Opens a target that is closed after the test. The default `timeout` is high enough for a loaded machine. */
export async function openTestTarget(implementation, signature = createSignature(), timeout = 30_000) {
  const target = await openTarget(implementation, signature, { timeout });
  onTestFinished(() => target.close());
  return target;
}

/** Returns true if the process `pid` exists and is not a zombie. */
export function isProcessRunning(pid) {
  try {
    process.kill(pid, 0);
    return !(existsSync('/proc') && /\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')));
  } catch {
    return false;
  }
}

/** Runs one case per element of `inputs`. Returns the first result of each, or its outcome if it failed. */
export async function runInputs(target, inputs) {
  const executions = await target.runCases(inputs.map((input) => [input]));
  return executions.map(({ outcome }) => (outcome.kind === 'returned' ? outcome.results[0] : outcome));
}
