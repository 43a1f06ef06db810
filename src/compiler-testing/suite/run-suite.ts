import { join } from 'node:path';
import { VibratoError } from '../../source/vibrato-error.js';
import type { CompilerDriver } from '../driver/driver.js';
import { openDriver } from '../driver/open-driver.js';
import { getExcludedFeatures, listFeatures } from '../features/select-features.js';
import type { CompilerOptions } from '../options.js';
import {
  getVerdict,
  type CompilerResult,
  type FeatureRow,
  type FeatureStatus,
  type Finding,
  type FindingKind,
} from '../result.js';
import { judgeStoredProgram, type ProgramVerdict } from './judge-stored-program.js';
import { readSuite, type StoredProgram } from './read-suite.js';

type JudgedProgram = StoredProgram & ProgramVerdict;

const FAILURE_DESCRIPTIONS: Readonly<Record<FindingKind, string>> = {
  'wrong-output': 'gives a wrong output',
  rejected: 'is rejected',
  'accepted-invalid': 'is accepted, but is invalid',
  crash: 'causes a crash',
  timeout: 'causes a timeout',
  'missing-check': 'continues after a run-time fault',
};

function getFeatureStatus(programs: readonly JudgedProgram[], runsPrograms: boolean): FeatureStatus {
  const kinds = programs.flatMap(({ failure }) => failure?.kind ?? []);
  if (kinds.length > 0) return kinds.every((kind) => kind === 'rejected') ? 'rejected' : 'wrong';
  if (programs.length === 0 || programs.some(({ untestedReason }) => untestedReason)) return 'untested';
  return runsPrograms || !programs[0]!.isValid ? 'right' : 'accepted';
}

/** Runs the suite in `directory` without rewriting or reducing its programs. Each failing program is one finding. */
export async function runSuite(
  directory: string,
  options: CompilerOptions,
  createDriver: typeof openDriver = openDriver,
): Promise<CompilerResult> {
  const { seed = 1, ignore = [], signal, onProgress } = options;
  const excluded = getExcludedFeatures(options);
  const programs = readSuite(directory).filter(({ feature }) =>
    feature === undefined ? !options.features : !excluded.has(feature),
  );
  if (programs.length === 0)
    throw new VibratoError('nothing-to-test', `the feature filters exclude every program of ${directory}`);

  const notes: string[] = [];
  const verdicts = new Map<StoredProgram, ProgramVerdict>();
  let driver: CompilerDriver | undefined;
  try {
    driver = await createDriver(options, notes);
    await Promise.all(
      programs.map(async (program) => {
        verdicts.set(program, await judgeStoredProgram(driver!, program));
        onProgress?.(verdicts.size, programs.length, program.file);
      }),
    );
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    await driver?.close();
  }

  const [interrupted, runsPrograms] = [signal?.aborted ?? false, !driver || driver.setup.run !== undefined];
  const judged = programs.map((program): JudgedProgram => ({
    ...program,
    ...(verdicts.get(program) ?? { runCount: 0, untestedReason: 'was not started' }),
  }));
  const failed = judged.filter(({ failure }) => failure);
  const reported = failed.filter(({ failure }) => !ignore.includes(failure!.kind));
  const findings = reported.map(({ file, source, failure, runCount }): Finding => ({
    title: `${file} ${FAILURE_DESCRIPTIONS[failure!.kind]}`,
    program: source!.text,
    input: [],
    expected: [],
    actual: [],
    ...failure!,
    oracles: runCount > 0 ? ['reference'] : [],
    origin: join(directory, file),
    occurrences: 1,
  }));
  const features = listFeatures().map((label): FeatureRow => {
    const own = judged.filter(({ feature }) => feature === label.id);
    const indexes = own.map((program) => reported.indexOf(program)).filter((index) => index >= 0);
    const isIgnored = indexes.length === 0 && own.some(({ failure }) => failure);
    return {
      ...label,
      status: getFeatureStatus(own, runsPrograms),
      programs: own.length,
      findings: indexes,
      ...(isIgnored && { note: 'ignored' }),
    };
  });
  const incomplete = programs.flatMap((program) => {
    const [path, reason] = [join(directory, program.file), verdicts.get(program)?.untestedReason];
    return reason ? { reason: `${path} ${reason}`, program: path } : [];
  });
  return {
    ...getVerdict(findings.length, incomplete, interrupted),
    seed,
    programs: verdicts.size - incomplete.length,
    runs: judged.reduce((sum, { runCount }) => sum + runCount, 0),
    reductions: 0,
    runsPrograms,
    interrupted,
    oracles: ['reference'],
    findings,
    ignored: failed.length - reported.length,
    features,
    ecpmr: [],
    notes,
  };
}
