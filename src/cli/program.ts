import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { DEFAULT_CASES } from '../suites/options.js';
import { DEFAULT_GENERATED_PROGRAMS, MAX_GENERATED_PROGRAMS } from '../compiler-testing/options.js';
import { FINDING_KINDS, ORACLES } from '../compiler-testing/result.js';
import { MAX_STEPS } from '../snl/limits.js';
import {
  createAllowIncompleteOption,
  createCasesOption,
  createCoverageOptions,
  createGenerationOptions,
  createJsonOption,
  createListParser,
  createPartitionOptions,
  createReportOptions,
  createSeedOption,
  createSelectionOptions,
  createTimeoutOption,
  createToleranceOption,
  createIntegerParser,
  type JsonFlag,
} from './flags.js';
import { createCoverageCommandOptions } from './coverage-options.js';
import { createGradingOptions, createSuiteExportOptions } from './grading-options.js';
import { createMutateOptions } from './mutate-options.js';

const EXIT_CODES_HELP = `
Exit codes:
  0    success
  1    a fault was found, or coverage is below a minimum
  2    the command could not run
  3    nothing failed, but something was not tested
  130  interrupted`;

interface CommandDefinition {
  /** The command name and its operand, in Commander's syntax. */
  readonly usage: string;
  readonly summary: string;
  readonly options: readonly Option[];
  readonly examples: readonly string[];
  /** True if the arguments after `--` are an external command to run. */
  readonly takesCommand?: boolean;
  /** Imports the command's module, so that only the selected command is loaded. */
  readonly load: () => Promise<{ runCommand: (operands: never, flags: never, command: string[]) => Promise<number> }>;
}

function getTopLevelCommands(): CommandDefinition[] {
  return [
    {
      usage: 'init [dir]',
      summary: 'write a template specification and implementation',
      options: [
        new Option('--language <name>', 'implementation language').choices(['js', 'ts', 'snl']).default('js'),
        new Option('--stateful', 'a class with private state, to test through call sequences'),
        createJsonOption(),
      ],
      examples: ['init', 'init demo --language snl'],
      load: () => import('./commands/init.js'),
    },
    {
      usage: 'check <spec...>',
      summary: 'list the scenarios of a specification, and find faults in it',
      options: [
        new Option('--strict', 'treat gaps, overlaps and informal processes as errors'),
        new Option('--watch', 'run again whenever an input file changes'),
        ...createSelectionOptions(),
        ...createReportOptions(),
        // Accepted so that a script can pass the same options to every command. Neither affects the result.
        createSeedOption().hideHelp(),
        createCasesOption('').hideHelp(),
      ],
      examples: ['check bank.sofl', 'check bank.sofl --process Transfer --strict --html check.html'],
      load: () => import('./commands/check.js'),
    },
    {
      usage: 'generate <spec...>',
      summary: 'write a test suite from a specification alone',
      options: [
        new Option('--out <file>', 'output file (default: standard output)'),
        new Option('--update', 'keep the valid cases of the JSON suite at --out, and add what they miss'),
        new Option('--format <name>', 'suite format').choices(['json', 'vitest']).default('json'),
        new Option('--impl <file>', 'the module or SNL program that a Vitest suite tests'),
        ...createGenerationOptions(DEFAULT_CASES.generate),
        createToleranceOption(),
        createAllowIncompleteOption(),
        ...createSelectionOptions(),
        createJsonOption(),
      ],
      examples: [
        'generate bank.sofl --cases 500 --out bank.suite.json',
        'generate bank.sofl --format vitest --impl bank.ts --out bank.test.ts',
      ],
      load: () => import('./commands/generate.js'),
    },
    {
      usage: 'test <spec...>',
      summary: 'test an implementation, and measure scenario-path coverage',
      takesCommand: true,
      options: [
        new Option('--impl <file>', 'an SNL program, or a JavaScript or TypeScript module'),
        new Option('--protocol <name>', 'protocol of the command after -- (default: json)')
          .choices(['json', 'text'])
          .conflicts('impl'),
        ...createGenerationOptions(DEFAULT_CASES.test),
        new Option('--suite <file>', 'replay a saved suite instead of generating cases'),
        new Option('--save <file>', 'write the shrunk failures as a suite'),
        createTimeoutOption('timeout per case of a module or command, in ms'),
        createToleranceOption(),
        new Option('--bail', 'stop at the first failure'),
        createAllowIncompleteOption(),
        ...createCoverageOptions(),
        new Option('--watch', 'run again whenever an input file changes'),
        ...createSelectionOptions(),
        ...createReportOptions(),
      ],
      examples: [
        'test fare.sofl --impl fare.snl --html report.html',
        'test bank.sofl --impl bank.ts --min-coverage 100 --junit junit.xml',
        'test bank.sofl -- python3 bank.py',
        'test fare.sofl --protocol text -- ./fare',
      ],
      load: () => import('./commands/test.js'),
    },
    {
      usage: 'mutate <spec...>',
      summary: 'measure the strength of a specification or a suite with mutants',
      options: createMutateOptions(),
      examples: [
        'mutate bank.sofl --impl bank.ts --html mutants.html',
        'mutate fare.sofl --impl fare.snl --suite fare.suite.json --min-score 90',
      ],
      load: () => import('./commands/mutate.js'),
    },
    {
      usage: 'coverage <spec...>',
      summary: 'judge the recorded calls of your own tests, and list what they miss',
      options: createCoverageCommandOptions(),
      examples: [
        'coverage bank.sofl --calls calls.jsonl',
        'coverage bank.sofl --calls calls.jsonl --impl bank.ts --out missing.json --lcov lcov.info',
      ],
      load: () => import('./commands/coverage.js'),
    },
    {
      usage: 'compiler [programs...]',
      summary: 'test an SNL compiler, on your programs or on generated ones',
      takesCommand: true,
      options: [
        new Option(
          '--config <file>',
          'separate compile and run steps, described in JSON; repeat it for a scoreboard',
        ).argParser((path, previous?: string[]) => [...(previous ?? []), path]),
        new Option('--spec <file>', 'relations and defining conditions for the specified programs'),
        new Option(
          '--programs <n>',
          `number of programs to generate (default: ${DEFAULT_GENERATED_PROGRAMS}, or 0 if programs are specified)`,
        ).argParser(createIntegerParser(0, MAX_GENERATED_PROGRAMS)),
        createCasesOption('maximum number of inputs per specified program'),
        createSeedOption(),
        new Option('--ignore <kind>', `omit findings of a kind: ${FINDING_KINDS.join(', ')}`).argParser(
          createListParser(FINDING_KINDS),
        ),
        new Option('--oracles <names>', `use only these oracles: ${ORACLES.join(', ')}`).argParser(
          createListParser(ORACLES),
        ),
        createTimeoutOption('timeout per compilation or run, in ms'),
        ...createGradingOptions(),
        ...createReportOptions(),
      ],
      examples: [
        "compiler -- ./snlc --run '{source}'",
        'compiler --config snlc.json --ignore missing-check --html report.html',
        'compiler shift.snl --spec shift.sofl --config snlc.json',
        'compiler --suite suite --config ann.json --config bo.json --csv grades.csv',
      ],
      load: () => import('./commands/compiler.js'),
    },
    {
      usage: 'lsp',
      summary: 'run the language server for SOFL',
      options: [
        new Option('--stdio', 'communicate over standard input and output (the default)'),
        // Passed by VS Code's client, and read by the protocol library.
        new Option('--clientProcessId <id>').hideHelp(),
      ],
      examples: ['lsp --stdio'],
      load: () => import('./commands/lsp.js'),
    },
  ];
}

function createInterpreterOptions(): Option[] {
  return [
    new Option('--max-steps <n>', 'step limit of the program').argParser(createIntegerParser(1, MAX_STEPS)),
    createJsonOption(),
  ];
}

function getSnlCommands(): CommandDefinition[] {
  return [
    {
      usage: 'run <file>',
      summary: 'run a program on the reference interpreter, from standard input',
      options: createInterpreterOptions(),
      examples: ['snl run sort.snl < numbers.txt'],
      load: () => import('./commands/snl-run.js'),
    },
    {
      usage: 'paths <file>',
      summary: 'list representative paths and equivalence classes',
      options: createPartitionOptions(),
      examples: ['snl paths sort.snl'],
      load: () => import('./commands/snl-paths.js'),
    },
    {
      usage: 'slice <file>',
      summary: 'write one slice for each equivalence class',
      options: [new Option('--out <dir>', 'output directory').makeOptionMandatory(), ...createPartitionOptions()],
      examples: ['snl slice sort.snl --out slices'],
      load: () => import('./commands/snl-slice.js'),
    },
    {
      usage: 'relations <file>',
      summary: 'infer metamorphic relations, and print them as a specification',
      options: [createSeedOption(), createJsonOption()],
      examples: ['snl relations shift.snl > shift.sofl'],
      load: () => import('./commands/snl-relations.js'),
    },
    {
      usage: 'suite [programs...]',
      summary: 'write a conformance suite for SNL compilers',
      options: createSuiteExportOptions(),
      examples: ['snl suite --out suite', 'snl suite fare.snl --spec fare.sofl --out suite'],
      load: () => import('./commands/snl-suite.js'),
    },
    {
      usage: 'tm <file>',
      summary: "run a program for the textbook's TM, from standard input",
      options: createInterpreterOptions(),
      examples: ['snl tm sort.tm < numbers.txt'],
      load: () => import('./commands/snl-tm.js'),
    },
  ];
}

function formatExamples(examples: readonly string[]): string {
  return `\nExamples:\n${examples.map((example) => `  vibrato ${example}`).join('\n')}`;
}

function registerCommand(parent: Command, definition: CommandDefinition, externalCommand: string[]): void {
  const { usage, summary, options, examples, takesCommand, load } = definition;
  const command = parent.command(usage).description(summary).addHelpText('after', formatExamples(examples));
  if (takesCommand) command.usage(`${command.usage()} [-- command...]`);
  for (const option of options) command.addOption(option);
  command.action(async (operands: string[], flags: { readonly watch?: boolean } & JsonFlag) => {
    const { runCommand } = await load();
    const runWithFlags = (runFlags: object): Promise<number> =>
      runCommand(operands as never, runFlags as never, externalCommand);
    process.exitCode = flags.watch
      ? await (await import('./watch.js')).watchCommand(runWithFlags, operands, flags, externalCommand)
      : await runWithFlags(flags);
  });
}

export async function runCli(args: readonly string[]): Promise<void> {
  const [commands, snlCommands] = [getTopLevelCommands(), getSnlCommands()];
  // Split at `--` here, because Commander would append the remaining arguments to the operands.
  const takesCommand = commands.find(({ usage }) => usage.startsWith(`${args[0]} `))?.takesCommand;
  const separatorIndex = takesCommand && args.includes('--') ? args.indexOf('--') : args.length;
  const root = new Command('vibrato')
    .description('Generates tests from SOFL specifications, measures scenario-path coverage, and tests SNL compilers.')
    .version(manifest.version)
    .addHelpText(
      'after',
      `${formatExamples([...commands, ...snlCommands].map(({ examples }) => examples[0]!))}\n${EXIT_CODES_HELP}`,
    )
    // `console.log` ignores EPIPE, as when the output is piped to `head`. The caller reports errors.
    .configureOutput({ writeOut: (text) => console.log(text.trimEnd()), outputError: () => {} })
    .exitOverride();
  for (const definition of commands) registerCommand(root, definition, args.slice(separatorIndex + 1));
  const group = root.command('snl').description('run, partition and slice SNL programs');
  for (const definition of snlCommands) registerCommand(group, definition, []);
  await root.parseAsync(args.slice(0, separatorIndex), { from: 'user' });
}
