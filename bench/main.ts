// Usage: npm run bench [-- PART...]. The environment variable SUBJECT is a regular expression that selects subjects by
// name.
import { benchmarkCommands } from './commands.js';
import { benchmarkEditing } from './editing.js';
import { benchmarkCompilerFaults } from './compiler-faults.js';
import { benchmarkFaults, benchmarkMutants, benchmarkPaths } from './faults.js';
import { benchmarkMutationSpeed } from './mutation-speed.js';
import { benchmarkMutationStrength } from './mutation-strength.js';
import { benchmarkGeneration, benchmarkExecution } from './rates.js';
import { benchmarkRunners } from './runners.js';
import { benchmarkSequences } from './sequences.js';
import { prepareSubject } from './subject.js';
import { loadSubjects } from './subjects/load.js';

const PARTS = {
  faults: benchmarkFaults,
  mutants: benchmarkMutants,
  paths: benchmarkPaths,
  rates: benchmarkGeneration,
  running: benchmarkExecution,
  runners: benchmarkRunners,
  commands: benchmarkCommands,
  compiler: benchmarkCompilerFaults,
  editing: benchmarkEditing,
  sequences: benchmarkSequences,
  mutation: benchmarkMutationStrength,
  stryker: benchmarkMutationSpeed,
};

const requestedParts = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = requestedParts.find((part) => !Object.hasOwn(PARTS, part));
if (unknown) throw new Error(`There is no part '${unknown}'. The parts are ${Object.keys(PARTS).join(', ')}.`);
const subjects = (await loadSubjects())
  .filter(({ name }) => new RegExp(process.env.SUBJECT ?? '').test(name))
  .map(prepareSubject);
for (const part of requestedParts) await PARTS[part](subjects);
