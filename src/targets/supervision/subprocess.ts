import { spawn, type ChildProcess, type ChildProcessWithoutNullStreams, type StdioOptions } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { decodeText, describeSystemError } from '../../source/read-source.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { HAS_PROCESS_GROUPS, killProcessGroup } from './process-group.js';
import { registerCleanup } from './register-cleanup.js';
import { Watchdog } from './watchdog.js';

export const MAX_OUTPUT_BYTES = 16 * 2 ** 20;
const STDERR_TAIL_BYTES = 64 * 2 ** 10;
/** Time to wait, after a process exits, for pipes that a descendant outside its process group holds open. */
const PIPE_GRACE_MS = 200;
const EMPTY_BUFFER = Buffer.alloc(0);

export interface ExitStatus {
  /** `null` if a signal terminated the process. */
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
}

export interface Subprocess<Child extends ChildProcess = ChildProcessWithoutNullStreams> {
  readonly child: Child;
  /** Resolves when the process has exited, its process group has been killed and its output has been read. */
  readonly exited: Promise<ExitStatus>;
  /** Returns the last `STDERR_TAIL_BYTES` bytes of standard error, decoded. */
  getStderr(): string;
  /** Discards the standard error that has been buffered so far. */
  clearStderr(): void;
  /** Kills the process group. */
  kill(): void;
}

export interface RunProgramOptions {
  readonly cwd?: string;
  /** Variables that are added to the environment of this process. */
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
  /** Timeout in milliseconds. */
  readonly timeout: number;
  /** Maximum size of standard output, in bytes. */
  readonly maxOutputBytes?: number;
  /** On abort, the program is killed and `runProgram` rejects with the abort reason. */
  readonly signal?: AbortSignal | undefined;
}

type SpawnOptions = Pick<RunProgramOptions, 'cwd' | 'env'>;

export interface ProgramResult extends ExitStatus {
  /** The limit that caused the program to be killed; `undefined` if it exceeded none. */
  readonly exceededLimit: 'time' | 'output' | undefined;
  readonly stdout: string;
  readonly stderr: string;
}

function superviseChild(child: ChildProcess, pid: number): Subprocess<ChildProcess> {
  let isRunning = true;
  const kill = (): void => {
    if (isRunning) killProcessGroup(pid);
  };
  const cancelCleanup = registerCleanup(pid);
  let stderr = EMPTY_BUFFER;
  child.stderr?.on('data', (chunk: Buffer) => (stderr = Buffer.concat([stderr, chunk]).subarray(-STDERR_TAIL_BYTES)));
  // A program may exit without reading its input. `EPIPE` is ignored, and the exit status is reported instead.
  for (const pipe of child.stdio) pipe?.on('error', () => {});
  const exited = new Promise<ExitStatus>((resolve) => {
    child.once('exit', (code, signal) => {
      kill();
      isRunning = false;
      cancelCleanup();
      const pipeWatchdog = new Watchdog(PIPE_GRACE_MS, () => child.stdio.forEach((pipe) => pipe?.destroy()));
      child.once('close', () => {
        pipeWatchdog.stop();
        resolve({ code, signal });
      });
    });
  });
  return { child, exited, kill, getStderr: () => decodeText(stderr), clearStderr: () => void (stderr = EMPTY_BUFFER) };
}

/** Spawns `command` without a shell, in a new process group that is killed when the child or this process exits. */
async function spawnSubprocess(
  command: readonly string[],
  stdio: StdioOptions,
  { cwd, env }: SpawnOptions = {},
): Promise<Subprocess<ChildProcess>> {
  const [file = '', ...args] = command;
  try {
    const child = spawn(file, args, {
      cwd,
      env: { ...process.env, ...env },
      stdio,
      serialization: 'advanced',
      detached: HAS_PROCESS_GROUPS,
      windowsHide: true,
    });
    if (child.pid === undefined) throw (await once(child, 'error'))[0];
    return superviseChild(child, child.pid);
  } catch (error) {
    throw new VibratoError('command-not-started', `cannot start '${file}': ${describeSystemError(error)}`);
  }
}

/** Spawns `command` with pipes for standard input, output and error. */
export function startProgram(command: readonly string[], options?: SpawnOptions): Promise<Subprocess> {
  return spawnSubprocess(command, 'pipe', options) as Promise<Subprocess>;
}

/**
 * Spawns Node with `args` and an IPC channel. Its standard streams are ignored, so writes to them cannot block or fail.
 */
export function startNode(args: readonly string[]): Promise<Subprocess<ChildProcess>> {
  return spawnSubprocess([process.execPath, ...args], ['ignore', 'ignore', 'ignore', 'ipc']);
}

/** Runs `command` until it exits or exceeds `options.timeout` or `options.maxOutputBytes`. */
export async function runProgram(command: readonly string[], options: RunProgramOptions): Promise<ProgramResult> {
  const { input = '', timeout, maxOutputBytes = MAX_OUTPUT_BYTES, signal } = options;
  const program = await startProgram(command, options);
  using _abortListener = signal && addAbortListener(signal, () => program.kill());
  let exceededLimit: ProgramResult['exceededLimit'];
  const killAtLimit = (limit: ProgramResult['exceededLimit']): void => {
    exceededLimit ??= limit;
    program.kill();
  };
  const watchdog = new Watchdog(timeout, () => killAtLimit('time'));
  program.child.once('exit', () => watchdog.stop());
  const chunks: Buffer[] = [];
  let outputByteCount = 0;
  program.child.stdout.on('data', (chunk: Buffer) => {
    if (outputByteCount <= maxOutputBytes) chunks.push(chunk);
    outputByteCount += chunk.length;
    if (outputByteCount > maxOutputBytes) killAtLimit('output');
  });
  program.child.stdin.end(input);
  const exit = await program.exited;
  signal?.throwIfAborted();
  const stdout = decodeText(Buffer.concat(chunks, Math.min(outputByteCount, maxOutputBytes)));
  return { ...exit, exceededLimit, stdout, stderr: program.getStderr() };
}

/** Formats an exit status, such as "exited with code 3" or "was killed by SIGSEGV". */
export function describeExit({ code, signal }: ExitStatus): string {
  return signal ? `was killed by ${signal}` : `exited with code ${code}`;
}
