import { and } from '../logic/terms/build.js';
import { printTerm } from '../logic/terms/print.js';
import { deriveScenarios } from '../scenarios/derive.js';
import { getInputRelation, type Process, type Specification } from '../sofl/specification.js';
import { isError } from '../source/diagnostic.js';
import { getLineNumber } from '../source/source-file.js';
import { AnalysisContext } from './analysis-context.js';
import { checkDeterminacy } from './determinacy.js';
import { checkDeadScenarios, checkGap, checkOverlaps, checkUndefinedGuards } from './guards.js';
import type { CheckResult, ProcessCheck } from './result.js';
import { checkSatisfiability } from './satisfiability.js';
import { checkUnconstrained } from './unconstrained.js';

export interface AnalysisOptions {
  /** Reports gaps and overlaps as errors. */
  readonly strict?: boolean;
}

/** Derives the scenarios of `process` and analyzes them for faults. The result does not depend on any other process. */
export function checkProcess(process: Process, { strict = false }: AnalysisOptions = {}): ProcessCheck {
  const { name, module, span, status, reason } = process;
  const heading = { name, module, file: span.file.name, line: getLineNumber(span), status, ...(reason && { reason }) };
  if (status !== 'testable') return { ...heading, scenarios: [], checks: [], findings: [] };
  const form = deriveScenarios(process);
  const context = new AnalysisContext(form, strict);
  const liveScenarios = checkDeadScenarios(context);
  checkUndefinedGuards(context);
  if (liveScenarios) {
    checkGap(context);
    checkOverlaps(context, liveScenarios);
    checkSatisfiability(context, liveScenarios);
    checkUnconstrained(context, liveScenarios);
    checkDeterminacy(context, liveScenarios);
  }
  const scenarios = form.scenarios.map(({ id, guard, defining }) => ({
    id,
    test: printTerm(and(form.pre, guard)),
    defines: printTerm(defining),
  }));
  return { ...heading, scenarios, checks: context.checks, findings: context.findings };
}

export function buildCheckResult(
  { diagnostics, relations }: Specification,
  processes: readonly ProcessCheck[],
): CheckResult {
  return {
    ok: !diagnostics.some(isError) && !processes.some(({ findings }) => findings.some(isError)),
    diagnostics,
    processes,
    relations: relations.map((relation) => ({
      name: relation.name,
      process: relation.process.name,
      runs: relation.runs.map((run) => run.name),
      runProcesses: relation.runs.map((run) => run.process.name),
      pre: printTerm(getInputRelation(relation)),
      post: printTerm(relation.post),
    })),
  };
}
