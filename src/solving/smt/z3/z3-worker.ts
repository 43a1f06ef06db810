import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { workerData } from 'node:worker_threads';
import type { Z3Channel, Z3Reply, Z3Request } from './context.js';

/**
 * The exports of the Emscripten module that this worker calls. The public wrappers are not used: they pass a
 * stack-allocated string to another thread, which corrupts the script under CPU load.
 */
interface Z3Module {
  readonly HEAPU8: Uint8Array;
  UTF8ToString(pointer: number): string;
  _malloc(bytes: number): number;
  _free(pointer: number): void;
  _set_noop_error_handler(context: number): void;
  _Z3_mk_config(): number;
  _Z3_del_config(config: number): void;
  _Z3_mk_context(config: number): number;
  _Z3_del_context(context: number): void;
  _Z3_eval_smtlib2_string(context: number, script: number): number;
}

const { port, replyFlag } = workerData as Z3Channel;
const contexts = new Map<number, number>();

async function loadZ3Module(): Promise<Z3Module> {
  // Most of the 40 MB module is never called, and most of the rest is not hot, so V8 validates and optimizes it lazily.
  setFlagsFromString('--wasm-lazy-validation');
  setFlagsFromString('--wasm-tiering-budget=30000000');
  const instantiate = createRequire(import.meta.url)('z3-solver/build/z3-built.js') as (
    options: object,
  ) => Promise<Z3Module>;
  return instantiate({ print: () => {}, printErr: () => {} });
}

function getOrCreateContext(z3: Z3Module, id: number): number {
  return contexts.getOrInsertComputed(id, () => {
    const config = z3._Z3_mk_config();
    const context = z3._Z3_mk_context(config);
    z3._Z3_del_config(config);
    z3._set_noop_error_handler(context);
    return context;
  });
}

function evaluateScript(z3: Z3Module, id: number, script: string): string {
  const bytes = Buffer.from(`${script}\0`, 'latin1');
  const pointer = z3._malloc(bytes.length) >>> 0;
  z3.HEAPU8.set(bytes, pointer);
  const output = z3.UTF8ToString(z3._Z3_eval_smtlib2_string(getOrCreateContext(z3, id), pointer));
  z3._free(pointer);
  return output;
}

function handleRequest(z3: Z3Module, { context, script, scriptIfSat, releasedContextIds }: Z3Request): string {
  for (const id of releasedContextIds) {
    if (contexts.has(id)) z3._Z3_del_context(contexts.get(id)!);
    contexts.delete(id);
  }
  const output = evaluateScript(z3, context, script);
  return output.startsWith('sat') ? output + evaluateScript(z3, context, scriptIfSat) : output;
}

const modulePromise = loadZ3Module();
// Prevents an unhandled rejection. A load error is sent as the reply to the first request.
modulePromise.catch(() => {});

port.on('message', (request: Z3Request) => {
  void modulePromise
    .then((z3): Z3Reply => ({ output: handleRequest(z3, request) }))
    .catch((error: unknown): Z3Reply => ({ crash: String(error).split('\n')[0]! }))
    .then((reply) => {
      port.postMessage(reply);
      Atomics.store(replyFlag, 0, 1);
      Atomics.notify(replyFlag, 0);
    });
});
