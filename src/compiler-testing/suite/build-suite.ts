import { readFileSync } from 'node:fs';
import { parse } from 'node:path';
import { loadProgram } from '../../snl/load.js';
import { Random } from '../../solving/random.js';
import { isError } from '../../source/diagnostic.js';
import { readSource } from '../../source/read-source.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { collectPrograms, findProgramFiles } from '../ecpmr/collect-programs.js';
import { planRuns } from '../ecpmr/plan-runs.js';
import { AnalyzedProgram } from '../ecpmr/relations/analyzed-program.js';
import { SpecificationOracle } from '../ecpmr/specification-oracle.js';
import { FEATURE_IDS, FEATURES } from '../features/catalog.js';
import { createProbeProgram } from '../features/feature.js';
import { getExcludedFeatures } from '../features/select-features.js';
import { createInvalidProgram, STATIC_RULES } from '../features/static-errors.js';
import type { CompilerOptions } from '../options.js';
import { generateSwarmProgram } from '../programs/generate-swarm-program.js';
import type { ReferenceRun } from '../programs/test-program.js';
import type { UntestedItem } from '../result.js';
import { getProgramFile, type SuiteProgram } from './suite-layout.js';

/** `written` is the number of random programs, which follow the probes and the invalid programs. */
export type SuiteOptions = Pick<
  CompilerOptions,
  'programs' | 'specification' | 'written' | 'cases' | 'seed' | 'features' | 'skipFeatures'
>;

const DEFAULT_RANDOM_PROGRAMS = 40;
const DEFAULT_CASES = 24;

/** Omits the runs that read or write a character, since the textbook does not specify their format. */
function selectPortableRuns(runs: Iterable<ReferenceRun>): ReferenceRun[] {
  return [...runs].filter(({ input, expected }) => [...input, ...expected].every((value) => typeof value === 'number'));
}

function buildGeneratedPrograms(options: SuiteOptions): SuiteProgram[] {
  const { written = DEFAULT_RANDOM_PROGRAMS, seed = 1 } = options;
  const excluded = getExcludedFeatures(options);
  const probes = FEATURE_IDS.filter((id) => !excluded.has(id) && !FEATURES[id].isUnspecified).flatMap((id) =>
    FEATURES[id].probes.map((probe, i) => {
      const { text, runs } = createProbeProgram(FEATURES[id], probe);
      return {
        file: getProgramFile(`${id}-${i + 1}`, true),
        feature: id,
        description: FEATURES[id].name,
        source: text,
        runs: selectPortableRuns(runs),
      };
    }),
  );
  const random = new Random(seed);
  const avoided = new Set(FEATURE_IDS.filter((id) => excluded.has(id)));
  const randomPrograms = Array.from({ length: written }, () => generateSwarmProgram(random, avoided))
    .filter((program) => program !== undefined)
    .map(({ text, runs }, i) => ({
      file: getProgramFile(`random-${i + 1}`, true),
      source: text,
      runs: selectPortableRuns(runs),
    }));
  const invalidPrograms = STATIC_RULES.filter(({ id }) => !excluded.has(id)).flatMap(({ id, name, violations }) =>
    violations.map((violation, i) => ({
      file: getProgramFile(`${id}-${i + 1}`, false),
      feature: id,
      description: name,
      source: createInvalidProgram(violation),
      runs: [],
    })),
  );
  return [...[...probes, ...randomPrograms].filter(({ runs }) => runs.length > 0), ...invalidPrograms];
}

/**
 * Returns the programs of a suite: the given ones with inputs from each equivalence class and scenario, and generated
 * ones if none is given or `written` is set. Adds what it could not cover to `incomplete`.
 */
export function buildSuite(options: SuiteOptions, incomplete: UntestedItem[]): SuiteProgram[] {
  const { programs: paths = [], specification, cases = DEFAULT_CASES, seed = 1 } = options;
  const files = findProgramFiles(paths);
  if (paths.length > 0 && files.length === 0)
    throw new VibratoError('nothing-to-test', `there is no SNL program in ${paths.join(', ')}`);
  const suite = paths.length === 0 || options.written !== undefined ? buildGeneratedPrograms(options) : [];
  // Names are compared in lower case, so that a suite can be copied to a case-insensitive file system.
  const usedFiles = new Set(suite.map(({ file }) => file));
  const addProgram = (path: string, isValid: boolean, runs: readonly ReferenceRun[], description: string): void => {
    const name = parse(path).name.replace(/^\./, '_');
    let file = getProgramFile(name, isValid);
    for (let suffix = 2; usedFiles.has(file.toLowerCase()); suffix++)
      file = getProgramFile(`${name}-${suffix}`, isValid);
    usedFiles.add(file.toLowerCase());
    suite.push({ file, description, source: readFileSync(path), runs });
  };

  const validFiles = files.filter((path) => {
    const error = loadProgram(readSource(path)).diagnostics.find(isError);
    if (error) addProgram(path, false, [], `line ${error.line}: ${error.message}`);
    return !error;
  });
  for (const { name, checked, process } of collectPrograms(validFiles, specification).valid) {
    const analyzedProgram = new AnalyzedProgram(checked);
    const oracle = process?.status === 'testable' ? new SpecificationOracle(process, analyzedProgram, seed) : undefined;
    const scenarioRuns = oracle?.runs.map(selectPortableRuns) ?? [];
    // Each scenario keeps a case, even if `cases` is less than the number of scenarios.
    const plannedRuns = [
      ...scenarioRuns.flatMap((runs) => runs.slice(0, 1)),
      ...planRuns(analyzedProgram, [], scenarioRuns, cases, seed).runs.values(),
    ];
    const distinctRuns = new Map(selectPortableRuns(plannedRuns).map((run) => [JSON.stringify(run.input), run]));
    const runs = [...distinctRuns.values()].slice(0, Math.max(cases, scenarioRuns.length));
    const nonconformingInput = oracle?.findNonconformingInput(runs);
    const uncoveredCount = scenarioRuns.filter(({ length }) => length === 0).length;
    const problems = [
      runs.length === 0 &&
        `has no run with a specified output: ${analyzedProgram.explainUndefinedRuns() ?? 'it reads or writes characters'}`,
      uncoveredCount > 0 && `has no case for ${uncoveredCount} of its ${scenarioRuns.length} scenarios`,
      nonconformingInput && `violates ${process!.name} on the input ${nonconformingInput.join(' ')}`,
    ];
    for (const problem of problems) if (problem) incomplete.push({ reason: `${name} ${problem}`, program: name });
    addProgram(name, true, runs, checked.main.source.name);
  }
  return suite;
}
