// An example compiler from SNL to a register machine. It is correct unless a fault is enabled with `--fault`.
import { readFileSync, writeFileSync, writeSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { FAULTS } from './faults.js';
import { generateCode } from './generate.js';
import { RuntimeError, simulateCode } from './machine.js';
import { CompileError, InternalError, parseProgram } from './parse.js';

const USAGE = `usage: snlc.js [--fault NAME]... SOURCE            compile and run
       snlc.js [--fault NAME]... SOURCE -o CODE    compile
       snlc.js --run CODE                          run
faults:
${Object.entries(FAULTS)
  .map(([name, effect]) => `  ${name.padEnd(24)}${effect}`)
  .join('\n')}`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    fault: { type: 'string', multiple: true, default: [] },
    out: { type: 'string', short: 'o' },
    run: { type: 'boolean' },
  },
});
if (positionals.length !== 1 || !values.fault.every((name) => Object.hasOwn(FAULTS, name))) {
  console.error(USAGE);
  process.exit(2);
}

try {
  const text = readFileSync(positionals[0], 'utf8');
  const faults = new Set(values.fault);
  const code = values.run ? text : generateCode(parseProgram(text, faults), faults);
  if (values.out) writeFileSync(values.out, code);
  else simulateCode(code, readFileSync(0, 'utf8'), (value) => writeSync(1, `${value}\n`));
} catch (error) {
  if (error instanceof InternalError) process.kill(process.pid, 'SIGKILL');
  if (!(error instanceof CompileError || error instanceof RuntimeError)) throw error;
  console.error(`${error instanceof RuntimeError ? 'run-time ' : ''}error: ${error.message}`);
  process.exitCode = 1;
}
