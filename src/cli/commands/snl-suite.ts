import { join } from 'node:path';
import { exportCompilerSuite } from '../../api/export-compiler-suite.js';
import { loadSpecification } from '../../api/load-specification.js';
import type { SuiteOptions } from '../../compiler-testing/suite/build-suite.js';
import { formatCount } from '../../reports/view-model/format.js';
import { getExitCode } from '../exit-code.js';
import type { AllowIncompleteFlag, JsonFlag } from '../flags.js';
import { printResult } from '../streams.js';

interface SuiteFlags
  extends Pick<SuiteOptions, 'cases' | 'seed' | 'features' | 'skipFeatures'>, JsonFlag, AllowIncompleteFlag {
  readonly out: string;
  readonly spec?: string;
  readonly programs?: number;
}

export async function runCommand(paths: string[], flags: SuiteFlags): Promise<number> {
  const { out, spec, programs, cases, seed, features, skipFeatures } = flags;
  const specification = spec === undefined ? undefined : loadSpecification(spec);
  const result = exportCompilerSuite(out, {
    programs: paths,
    written: programs,
    specification,
    cases,
    seed,
    features,
    skipFeatures,
  });
  await printResult(flags.json, result, () => [
    `Wrote ${formatCount(result.programs, 'program')} (${result.invalidPrograms} invalid) and ${formatCount(result.runs, 'run')} to ${out}`,
    `Run them with: sh ${join(out, 'run.sh')} COMMAND`,
    ...result.incomplete.map(({ reason }) => `Incomplete: ${reason}`),
  ]);
  return getExitCode(result, flags.allowIncomplete);
}
