import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, dirname, isAbsolute, normalize, resolve, sep } from 'node:path';
import schema from '../../../schemas/compiler-config.schema.json' with { type: 'json' };
import { readJson } from '../../source/read-json.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { applyPreset, type RunConfig, type StepConfig } from './presets.js';
import { CommandPathResolver, type WorkspaceFile } from './resolve-command-paths.js';
import type { OutputFormat } from './output.js';

interface CompileStepConfig extends StepConfig {
  readonly command: readonly string[];
  readonly outputOnStdout?: boolean;
}

/** The contents of a configuration file, as defined by compiler-config.schema.json. */
interface CompilerConfigFile {
  readonly source?: string;
  readonly output?: string;
  readonly copy?: readonly string[] | Readonly<Record<string, string>>;
  readonly env?: StepConfig['env'];
  readonly compile: CompileStepConfig | readonly CompileStepConfig[];
  readonly rejected?: { readonly exitCode?: boolean; readonly pattern?: string; readonly file?: string };
  readonly run?: RunConfig;
  readonly timeout?: number;
  readonly jobs?: number;
}

export interface CommandStep {
  readonly command: readonly string[];
  readonly cwd: string;
  /** A template for standard input. */
  readonly input: string;
  /** Templates for variables that are added to the environment. */
  readonly env?: StepConfig['env'];
}

export interface CompileStep extends CommandStep {
  readonly outputOnStdout: boolean;
}

/**
 * The resolved configuration of one compiler. `source`, `output`, `cwd` and each `to` are relative to the working
 * directory and inside it.
 */
export interface CompilerSetup {
  readonly source: string;
  readonly output: string;
  readonly files: readonly WorkspaceFile[];
  /** Absent when one command compiles and runs. */
  readonly compile?: CompileStep & { readonly laterSteps: readonly CompileStep[]; readonly writesOutput: boolean };
  readonly rejected: { readonly exitCode: boolean; readonly pattern?: RegExp; readonly file?: string };
  /** Absent for a compiler front end, which produces no runnable program. */
  readonly run?: CommandStep;
  readonly format: OutputFormat;
  readonly timeout?: number;
  readonly jobs: number;
}

const DEFAULT_SOURCE_FILE = 'program.snl';
const DEFAULT_OUTPUT_FILE = 'program.out';

export function createCommandSetup(command: readonly string[]): CompilerSetup {
  if (!command.some((argument) => argument.includes('{source}'))) {
    throw new VibratoError('no-source-placeholder', 'the command needs {source} where the program file goes');
  }
  const resolver = new CommandPathResolver(process.cwd(), []);
  const resolvedCommand = resolver.resolveCommand(command);
  return {
    source: DEFAULT_SOURCE_FILE,
    output: DEFAULT_OUTPUT_FILE,
    files: resolver.copies,
    rejected: { exitCode: true },
    run: { command: resolvedCommand, cwd: '.', input: '{lines}' },
    format: {},
    jobs: availableParallelism(),
  };
}

export function readCompilerSetup(path: string): CompilerSetup {
  const config = readJson<CompilerConfigFile>(path, schema);
  const baseDirectory = dirname(resolve(path));
  const throwFieldError = (field: string, problem: string): never => {
    throw new VibratoError('invalid-configuration', `${path}: '${field}' ${problem}`);
  };
  const validateRelativePath = (field: string, relativePath: string): string => {
    const escapesDirectory =
      isAbsolute(relativePath) || normalize(relativePath).split(sep).includes('..') || relativePath.includes('\0');
    return escapesDirectory
      ? throwFieldError(field, `must stay inside the working directory, but is ${relativePath}`)
      : normalize(relativePath);
  };
  const validateFilePath = (field: string, relativePath: string): string =>
    /(^|[/\\])\.?$/.test(relativePath)
      ? throwFieldError(field, `must name a file, but is ${relativePath}`)
      : validateRelativePath(field, relativePath);
  const compilePattern = (field: string, text: string | undefined): RegExp | undefined => {
    try {
      return text === undefined ? undefined : new RegExp(text, 'gm');
    } catch (error) {
      return throwFieldError(
        field,
        `is not a valid regular expression: ${(error as SyntaxError).message.split(': ').at(-1)}`,
      );
    }
  };

  const { rejected = {}, copy = [] } = config;
  const run = config.run && applyPreset(config.run);
  const copies = Array.isArray(copy) ? copy.map((from) => [basename(from), from] as const) : Object.entries(copy);
  const files = copies.map(([to, from]) => ({
    from: resolve(baseDirectory, from),
    to: validateRelativePath('copy', to),
    linked: false,
  }));
  for (const { from } of files) if (!existsSync(from)) throwFieldError('copy', `names ${from}, which does not exist`);

  const source = validateFilePath('source', config.source ?? DEFAULT_SOURCE_FILE);
  const output = validateFilePath('output', config.output ?? DEFAULT_OUTPUT_FILE);
  const errorFile = rejected.file && validateFilePath('rejected.file', rejected.file);
  if (source === output) throwFieldError('output', "must differ from 'source'");
  const localFiles = [source, output, errorFile ?? source, ...files.map(({ to }) => to)];
  const resolver = new CommandPathResolver(baseDirectory, localFiles);
  const createStep = (
    name: string,
    { command, cwd = '.', input, env }: StepConfig,
    defaultInput: string,
  ): CommandStep => ({
    command: resolver.resolveCommand(command ?? throwFieldError(name, "needs a 'command' or a 'preset'"), cwd),
    cwd: validateRelativePath(`${name}.cwd`, cwd),
    input: input ?? defaultInput,
    env: { ...config.env, ...env },
  });

  const compileSteps = [config.compile]
    .flat()
    .map((step) => ({ ...createStep('compile', step, ''), outputOnStdout: step.outputOnStdout ?? false }));
  const runStep = run && createStep('run', run, '{lines}');
  const writesOutput =
    'output' in config ||
    compileSteps.some(
      ({ command, outputOnStdout }) => outputOnStdout || command.some((argument) => argument.includes('{output}')),
    );
  if (!writesOutput && run?.command?.some((argument) => argument.includes('{output}'))) {
    throwFieldError('output', 'must name the file that the compiler writes, unless its command has {output}');
  }
  return {
    source,
    output,
    files: [...resolver.copies, ...files],
    compile: { ...compileSteps[0]!, laterSteps: compileSteps.slice(1), writesOutput },
    rejected: {
      exitCode: rejected.exitCode ?? true,
      pattern: compilePattern('rejected.pattern', rejected.pattern),
      file: errorFile,
    },
    run: runStep,
    format: {
      after: compilePattern('run.after', run?.after),
      value: compilePattern('run.value', run?.value),
      error: compilePattern('run.error', run?.error),
      tooLarge: compilePattern('run.tooLarge', run?.tooLarge),
      separated: run?.separated,
    },
    timeout: config.timeout,
    jobs: config.jobs ?? availableParallelism(),
  };
}
