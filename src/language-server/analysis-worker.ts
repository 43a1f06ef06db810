// Runs the solver-based checks of one process for each request, so that the server stays responsive.
import { parentPort } from 'node:worker_threads';
import { checkProcess } from '../analysis/check-process.js';
import type { Finding } from '../analysis/result.js';
import { and } from '../logic/terms/build.js';
import { formatAssignments } from '../logic/terms/print.js';
import { ExpectedResultFinder } from '../oracle/expected-result-finder.js';
import { getTestCondition } from '../scenarios/derive.js';
import { shrinkInputs } from '../shrinking/shrink.js';
import { parseSpecification } from '../sofl/load.js';
import type { Process, Specification } from '../sofl/specification.js';
import type { SourceFile } from '../source/source-file.js';
import { planProcess } from '../suites/suite-plan.js';

export interface AnalysisRequest {
  /** Omitted if the files are those of the previous request. */
  readonly files: readonly SourceFile[] | undefined;
  readonly processIndex: number;
}

export interface ProcessAnalysis {
  readonly findings: readonly Finding[];
  /** An example case, as SOFL text, by scenario ID. */
  readonly examples: ReadonlyMap<string, string>;
}

/** The gap and invalid cases can precede the first case of a scenario. */
const EXTRA_CASE_COUNT = 2;
const MAX_SHRINK_STEPS = 200;

/** Returns the smallest case found for each scenario. */
async function findExamples(process: Process, scenarioCount: number): Promise<Map<string, string>> {
  const examples = new Map<string, string>();
  const { form, generateCases } = planProcess(process, { cases: scenarioCount + EXTRA_CASE_COUNT });
  const resultFinder = new ExpectedResultFinder(form);
  for (const { scenario, inputValues } of generateCases()) {
    if (!scenario || examples.has(scenario.id)) continue;
    const condition = and(form.assumption, getTestCondition(form, scenario));
    const smallest = await shrinkInputs(
      form.inputVariables,
      condition,
      inputValues,
      async () => true,
      MAX_SHRINK_STEPS,
    );
    const expected = resultFinder.findResult(smallest, scenario);
    const results = expected.kind === 'result' ? ` -> ${formatAssignments(form.results, expected.results)}` : '';
    examples.set(scenario.id, formatAssignments(form.inputVariables, smallest) + results);
  }
  return examples;
}

let specification: Specification;

parentPort!.on('message', ({ files, processIndex }: AnalysisRequest) => {
  if (files) specification = parseSpecification(files);
  const process = specification.processes[processIndex]!;
  const { findings, scenarios } = checkProcess(process);
  void findExamples(process, scenarios.length).then((examples) =>
    parentPort!.postMessage({ findings, examples } satisfies ProcessAnalysis),
  );
});
