import type {
  ViolatedRelation,
  ClassReport,
  CompilerResult,
  FeatureRow,
  Finding,
  ProgramReport,
  RelationReport,
} from '../../compiler-testing/result.js';
import {
  summarizeCompilerRun,
  FEATURE_LEVELS,
  formatFeatureCounts,
  getCompilerFindingRows,
  describeRelationOutcome,
  getRunRows,
  type CompilerReportContext,
} from '../view-model/compiler.js';
import { joinWithCommas, formatCount, createRows, truncateList, formatNumber } from '../view-model/format.js';
import { createElement, type Child, type Markup } from '../markup.js';
import { renderPage } from './page.js';
import {
  renderBadge,
  renderCode,
  renderRowList,
  renderCollapsibleCard,
  renderOmittedCount,
  renderListing,
  renderSection,
  renderScrollRegion,
  renderTable,
} from './components.js';

const MAX_FINDINGS = 100;
const MAX_PROGRAMS = 30;
const MAX_SLICES = 150;
const MAX_MAPPINGS = 12;

function renderFindingLinks(findings: readonly number[]): Child {
  return findings.map((index) => [createElement('a', { href: `#finding-${index}` }, `finding ${index + 1}`), ' ']);
}

function renderFeatureItem({ name, status, findings, note }: FeatureRow): Markup {
  const annotation = (findings.length > 0 || note) && createElement('span.muted', renderFindingLinks(findings), note);
  return createElement(
    `li.${FEATURE_LEVELS[status]}`,
    createElement('span', name, annotation),
    renderBadge(FEATURE_LEVELS[status], status),
  );
}

function renderFeatureCard(features: readonly FeatureRow[]): Child {
  if (features.every(({ status }) => status === 'untested')) return false;
  const groups = [...Map.groupBy(features, ({ group }) => group)].map(([group, rows]) =>
    createElement('section', createElement('h3', group), createElement('ul', rows.map(renderFeatureItem))),
  );
  return renderCollapsibleCard(
    '',
    'features',
    true,
    [createElement('h2', 'Features'), createElement('span.muted', formatFeatureCounts(features))],
    createElement(
      'label',
      createElement('input', { type: 'checkbox', id: 'faulty' }),
      ' Show only the features with a problem',
    ),
    createElement('div.features', groups),
  );
}

/** Renders one column of a side-by-side view. Its three children align with those of the other columns. */
function renderColumn(title: Child, details: Child, label: string, program: string): Markup {
  return createElement('div', createElement('p', title), createElement('div', details), renderListing(label, program));
}

function renderViolatedRelation({ name, runs }: ViolatedRelation): Markup {
  const columns = runs.map((run) =>
    renderColumn(
      [createElement('b', `Run ${run.name}`), createElement('span.muted', ` class ${run.class}`)],
      renderRowList(getRunRows(run), 'code'),
      `Slice for ${run.name}`,
      run.program,
    ),
  );
  return renderSection(`Runs that violate ${name}`, renderScrollRegion('.slices', `Runs of ${name}`, columns));
}

function renderFindingCard(finding: Finding, index: number, context: CompilerReportContext): Markup {
  const { kind, title, program, relation } = finding;
  return renderCollapsibleCard(
    '.problem.error',
    `finding-${index}`,
    true,
    [createElement('h2', `${index + 1}. ${title}`), renderBadge('error', kind)],
    createElement(
      'div.columns',
      renderListing(`Program of finding ${index + 1}`, program),
      renderRowList(getCompilerFindingRows(finding, context), 'code'),
    ),
    relation && renderViolatedRelation(relation),
  );
}

function renderRelationRow(relation: RelationReport): Child[] {
  const { name, origin, pre, post, mappings } = relation;
  const { text, level } = describeRelationOutcome(relation);
  const { displayed, omittedCount } = truncateList(
    mappings.toSorted((a, b) => b.broken - a.broken),
    MAX_MAPPINGS,
  );
  const tuples = displayed.map(({ classes, broken }) => [
    renderBadge(broken > 0 ? 'error' : 'neutral', classes.join(', ') + (broken > 0 ? ' violated' : '')),
    ' ',
  ]);
  return [
    [createElement('b', name), createElement('p.muted', origin)],
    renderCode(pre),
    renderCode(post),
    createElement(`span.coloured.${level}`, text),
    [tuples, omittedCount > 0 && `and ${formatNumber(omittedCount)} more`],
  ];
}

function renderClassColumn({ id, condition, outputs, stopsAt, slice, compiled, runs, failed }: ClassReport): Markup {
  const outcome = compiled
    ? joinWithCommas(formatCount(runs, 'run'), failed > 0 && `${formatNumber(failed)} failed`)
    : 'not compiled';
  const rows = [
    ...createRows('when', condition),
    ...createRows('writes', outputs.join(', ')),
    ...createRows('stops at', stopsAt),
  ];
  const title = [
    createElement('b', `Class ${id}`),
    ' ',
    renderBadge(failed > 0 ? 'error' : compiled ? 'success' : 'neutral', outcome),
  ];
  return renderColumn(title, renderRowList(rows, 'code'), `Slice of ${id}`, slice);
}

function renderProgramCard(report: ProgramReport, index: number, maxSlices: number): Markup {
  const { name, origin, program, phases, relations, classes, bounds, findings } = report;
  const { displayed, omittedCount } = truncateList(
    classes.toSorted((a, b) => Math.sign(b.failed) - Math.sign(a.failed)),
    maxSlices,
  );
  const phaseRows = [
    ...phases.flatMap(({ phase, summary }, i) => createRows(`${i + 1}. ${phase}`, summary)),
    ...bounds.flatMap((bound) => createRows('bound', bound)),
  ];
  const counts = `${origin}, ${formatCount(classes.length, 'class')}, ${formatCount(relations.length, 'relation')}`;
  return renderCollapsibleCard(
    '',
    `program-${index}`,
    index === 0,
    [
      createElement('h2', `ECPMR: ${name}`),
      findings.length > 0 && [renderBadge('error', formatCount(findings.length, 'finding')), ' '],
      createElement('span.muted', counts),
    ],
    createElement(
      'div.columns',
      renderListing(name, program),
      renderSection('Phases', renderRowList(phaseRows, 'span'), createElement('p', renderFindingLinks(findings))),
    ),
    relations.length > 0 &&
      renderSection(
        'Relations',
        renderTable(
          `Relations of ${name}`,
          ['Relation', 'Inputs', 'Outputs', 'Outcome', 'Classes'],
          relations.map(renderRelationRow),
        ),
      ),
    displayed.length > 0 &&
      renderSection(
        'Classes and their slices',
        renderScrollRegion('.slices', `Slices of ${name}`, displayed.map(renderClassColumn)),
        renderOmittedCount(omittedCount, 'class'),
      ),
  );
}

export function renderCompilerHtml(result: CompilerResult, context: CompilerReportContext): string {
  const findings = truncateList(result.findings, MAX_FINDINGS);
  const getRank = ({ findings, origin }: ProgramReport): number =>
    (findings.length > 0 ? 0 : 2) + (origin === 'given' ? 0 : 1);
  const programs = truncateList(
    result.ecpmr.toSorted((a, b) => getRank(a) - getRank(b)),
    MAX_PROGRAMS,
  );
  const notes = result.notes.flatMap((note) => createRows('note', note));
  return renderPage(
    'compiler',
    context.compiler,
    summarizeCompilerRun(result),
    findings.displayed.map((finding, index) => renderFindingCard(finding, index, context)),
    renderOmittedCount(findings.omittedCount, 'finding'),
    renderFeatureCard(result.features),
    programs.displayed.map((report, index) =>
      renderProgramCard(report, index, Math.floor(MAX_SLICES / programs.displayed.length)),
    ),
    renderOmittedCount(programs.omittedCount, 'program'),
    notes.length > 0 && createElement('section.card', renderRowList(notes, 'span')),
  );
}
