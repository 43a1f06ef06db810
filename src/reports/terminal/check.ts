import type { PrintedRelation, ProcessCheck } from '../../analysis/result.js';
import {
  getCheckRows,
  summarizeCheckRun,
  getCheckFindingRows,
  formatProcessStatus,
  formatRelationRuns,
  type CheckReport,
} from '../view-model/check.js';
import { createRows } from '../view-model/format.js';
import { renderDiagnostic, renderDiagnostics } from './diagnostic.js';
import { renderRows, joinParagraphs, applyStyle, renderRunSummary, type Block } from './text.js';

function renderProcess(process: ProcessCheck): Block[] {
  const { name, file, line, scenarios } = process;
  const width = Math.max(0, ...scenarios.map(({ id }) => id.length));
  const conditions = scenarios.flatMap(({ id, test, defines }) => [
    ...createRows(`${id.padEnd(width)}  when`, test),
    ...createRows(`${' '.repeat(width)}  then`, defines),
  ]);
  return [
    [applyStyle('bold', name), applyStyle('dim', ` (${file}:${line})`), `: ${formatProcessStatus(process)}`],
    ...renderRows(conditions),
    ...getCheckRows(process).map(({ label, text, level }) => ({
      prefix: ['  ', applyStyle(level, label), ': '],
      body: text,
    })),
  ];
}

function renderRelation(relation: PrintedRelation): Block[] {
  const { name, pre, post } = relation;
  return [
    [applyStyle('bold', name), `: a relation on the runs ${formatRelationRuns(relation, ' of ')}`],
    ...renderRows([...createRows('when', pre), ...createRows('then', post)]),
  ];
}

export function renderCheckText(result: CheckReport): Block[] {
  const findings = result.processes.flatMap(({ findings }) => findings);
  return joinParagraphs(
    ...result.processes.map(renderProcess),
    ...result.relations.map(renderRelation),
    renderDiagnostics(result.diagnostics),
    ...findings.map((finding) => [...renderDiagnostic(finding), ...renderRows(getCheckFindingRows(finding))]),
    [renderRunSummary(summarizeCheckRun(result))],
  );
}
