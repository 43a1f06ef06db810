import type { CompilerResult, FeatureRow, Finding, ProgramReport } from '../../compiler-testing/result.js';
import {
  summarizeCompilerRun,
  FEATURE_LEVELS,
  formatFeatureCounts,
  formatFeatureNote,
  getCompilerFindingRows,
  describeRelationOutcome,
  type CompilerReportContext,
} from '../view-model/compiler.js';
import { formatCount, createRows, truncateList, formatNumber } from '../view-model/format.js';
import { renderRows, renderHeading, joinParagraphs, applyStyle, renderRunSummary, type Block } from './text.js';

const MAX_PROGRAM_LINES = 40;
const MAX_PROGRAMS = 5;
const MAX_FEATURES = 12;
const MAX_NOTES = 10;

function renderProgram(program: string): Block[] {
  const { displayed, omittedCount } = truncateList(program.trimEnd().split('\n'), MAX_PROGRAM_LINES);
  const lines = omittedCount > 0 ? [...displayed, `... and ${formatCount(omittedCount, 'more line')}`] : displayed;
  return lines.map((line) => [applyStyle('dim', '  | '), line]);
}

function renderFinding(finding: Finding, index: number, context: CompilerReportContext): Block[] {
  return [
    ...renderHeading('error', 'finding', finding.kind, `${index + 1}. ${finding.title}`),
    ...renderProgram(finding.program),
    ...renderRows(getCompilerFindingRows(finding, context)),
  ];
}

function renderProgramReport({ name, phases, relations, bounds }: ProgramReport): Block[] {
  const outcomes = relations.flatMap((relation) => {
    const { text, level } = describeRelationOutcome(relation);
    return createRows(relation.name, text, level);
  });
  return [
    applyStyle('bold', name),
    ...renderRows([
      ...phases.flatMap(({ phase, summary }, i) => createRows(`${i + 1} ${phase}`, summary)),
      ...outcomes,
      ...bounds.flatMap((bound) => createRows('bound', bound)),
    ]),
  ];
}

/** Renders the status counts, then the features whose level is `error`, then those whose level is `warning`. */
function renderFeatures(features: readonly FeatureRow[]): Block[] {
  const tested = features.filter(({ status }) => status !== 'untested');
  if (tested.length === 0) return [];
  const notable = ['error', 'warning'].flatMap((level) =>
    tested.filter(({ status }) => FEATURE_LEVELS[status] === level),
  );
  const { displayed, omittedCount } = truncateList(notable, MAX_FEATURES);
  const rows = displayed.flatMap((row) => {
    const note = formatFeatureNote(row);
    return createRows(row.status, note ? `${row.name} (${note})` : row.name, FEATURE_LEVELS[row.status]);
  });
  return [
    [applyStyle('bold', 'Features'), `: ${formatFeatureCounts(features)}`],
    ...renderRows([
      ...rows,
      ...createRows('', omittedCount > 0 && `and ${formatNumber(omittedCount)} more; --html and --json list them`),
    ]),
  ];
}

function renderNotes(notes: readonly string[]): Block[] {
  const { displayed, omittedCount } = truncateList(notes, MAX_NOTES);
  const omittedRows = createRows(
    '',
    omittedCount > 0 && `and ${formatNumber(omittedCount)} more; --html and --json list them`,
  );
  return renderRows([...displayed.flatMap((note) => createRows('note', note)), ...omittedRows], '');
}

export function renderCompilerText(result: CompilerResult, context: CompilerReportContext): Block[] {
  const { displayed, omittedCount } = truncateList(
    result.ecpmr.filter(({ origin }) => origin === 'given'),
    MAX_PROGRAMS,
  );
  return joinParagraphs(
    ...displayed.map(renderProgramReport),
    omittedCount > 0 ? [`... and ${formatCount(omittedCount, 'more program')}; --html and --json list them`] : [],
    ...result.findings.map((finding, index) => renderFinding(finding, index, context)),
    renderNotes(result.notes),
    renderFeatures(result.features),
    [renderRunSummary(summarizeCompilerRun(result))],
  );
}
