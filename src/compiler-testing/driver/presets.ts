import { findPackageJSON } from 'node:module';
import { dirname, join } from 'node:path';

export interface StepConfig {
  readonly command?: readonly string[];
  readonly cwd?: string;
  readonly input?: string;
  readonly env?: Readonly<Record<string, string>>;
}

export interface RunConfig extends StepConfig {
  readonly preset?: 'spim' | 'mars' | 'tm';
  readonly jar?: string;
  readonly after?: string;
  readonly value?: string;
  readonly separated?: boolean;
  readonly error?: string;
  readonly tooLarge?: string;
}

/** Segment sizes in bytes. SPIM's defaults are 256 KB or less, which deep recursion and large arrays exceed. */
const SPIM_SIZES = { stext: 2 ** 20, sdata: 2 ** 22, ldata: 2 ** 24, lstack: 2 ** 24 };

const PRESETS: Readonly<Record<NonNullable<RunConfig['preset']>, (run: RunConfig) => RunConfig>> = {
  spim: () => ({
    command: [
      'spim',
      ...Object.entries(SPIM_SIZES).flatMap(([name, size]) => [`-${name}`, String(size)]),
      '-file',
      '{output}',
    ],
    after: '^Loaded: .*\\n',
    error:
      ' *Exception (\\d|occurred).*|spim: .*|The following symbols are undefined.*|Instruction references undefined.*|' +
      'Attempt to execute non-instruction.*|Unknown system call.*|Memory address out of bounds.*|' +
      "Can't expand (stack|data) segment.*",
    tooLarge: 'Invalid address \\(0x[0-9a-f]+\\) for instruction',
  }),
  mars: ({ jar = 'Mars.jar' }) => ({
    // No copyright notice, messages on standard error, start at `main`, and exit code 1 after an error.
    command: ['java', '-Djava.awt.headless=true', '-jar', jar, 'nc', 'me', 'sm', 'ae1', 'se1', '{output}'],
    error: 'Error in .*|Processing terminated due to errors',
  }),
  tm: ({ command }) => ({
    error: '(Instruction|Data) Memory Fault|Division by 0|Illegal value|^Line \\d+.*',
    tooLarge: 'Location too large',
    ...(command
      ? { input: 'g\n{lines}q\n', value: 'OUT instruction prints: *(-?\\d+)' }
      : {
          command: [
            process.execPath,
            join(dirname(findPackageJSON(import.meta.url)!), 'dist/cli.js'),
            'snl',
            'tm',
            '{output}',
          ],
        }),
  }),
};

/** Returns `run` with the fields that it omits taken from its preset. */
export function applyPreset(run: RunConfig): RunConfig {
  return { ...(run.preset && PRESETS[run.preset](run)), ...run };
}
