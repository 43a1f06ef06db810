import type { ReportData } from '../../conformance/result.js';
import type { PathResult } from '../../coverage/result.js';
import { createElement, type Attributes, type Child, type Markup } from '../markup.js';
import { formatCount, truncateList, formatNumber, truncateText, formatCase } from '../view-model/format.js';
import { formatPath, STATUS_LEVELS } from '../view-model/test.js';
import { renderBadge, renderOmittedCount, MAX_LINE_CHARACTERS, renderScrollRegion } from './components.js';
import { renderFlowGraph } from './flow-graph.js';

/** Graphs with more edges are not drawn: their layout is slow and unreadable. */
const MAX_GRAPH_EDGES = 300;
const MAX_OPEN_ROUTINES = 2;

interface PathLimits {
  readonly paths: number;
  readonly edges: number;
}

export function formatPathName(index: number): string {
  return `P${index + 1}`;
}

/** Returns `data-*` attributes that list the edges and nodes to highlight for the path at `index`. */
function getHighlightAttributes({ paths, graphs }: ReportData, index: number): Attributes {
  const { graph, edges } = paths[index]!;
  const nodes = edges.map((edge) => graphs[graph]!.edges[edge]!.to);
  return { 'data-edges': edges.join(' '), 'data-nodes': [0, ...nodes].join(' ') };
}

function renderPathOption(path: PathResult, index: number, attributes: Attributes): Markup {
  const radio = createElement('input', {
    type: 'radio',
    ...attributes,
    'data-branches': path.branches.map(({ id }) => id).join(' '),
  });
  const example = path.example && createElement('code', truncateText(formatCase(path.example), MAX_LINE_CHARACTERS));
  const description = truncateText(formatPath(path), MAX_LINE_CHARACTERS);
  return createElement(
    'label',
    radio,
    createElement(
      'span',
      createElement('b', formatPathName(index)),
      ' ',
      renderBadge(STATUS_LEVELS[path.status], path.status),
      ' ',
      description,
      example,
    ),
  );
}

/**
 * Renders each routine's path list beside its flow graph, which highlights the selected path. `id` must be unique in
 * the page.
 */
export function renderRoutines(
  detail: ReportData,
  paths: readonly PathResult[],
  id: string,
  limits: PathLimits,
): Child {
  const isUnknown = (index: number): boolean => paths[index]!.status === 'unknown';
  const byGraph = [...Map.groupBy([...paths.keys()], (index) => detail.paths[index]!.graph)];
  const { displayed: listed, omittedCount: omittedRoutineCount } = truncateList(byGraph, limits.paths);
  const largestRoutines = listed.toSorted(([, a], [, b]) => b.length - a.length).slice(0, MAX_OPEN_ROUTINES);
  let remainingEdgeCount = limits.edges;
  const sections = listed.map((entry) => {
    const [graph, pathIndices] = entry;
    const flow = detail.graphs[graph]!;
    const maxPaths = Math.floor(limits.paths / listed.length);
    const unknown = pathIndices.filter(isUnknown);
    const { displayed, omittedCount } = truncateList(
      pathIndices.length > maxPaths ? [...unknown, ...pathIndices.filter((index) => !isUnknown(index))] : pathIndices,
      maxPaths,
    );
    const selectedIndex = unknown[0] ?? displayed[0];
    const isDrawn = flow.edges.length <= Math.min(MAX_GRAPH_EDGES, remainingEdgeCount);
    if (isDrawn) remainingEdgeCount -= flow.edges.length;
    const options = displayed.map((index) =>
      renderPathOption(paths[index]!, index, {
        name: `${id}-${graph}`,
        checked: index === selectedIndex,
        ...(isDrawn && getHighlightAttributes(detail, index)),
      }),
    );
    const drawing = isDrawn
      ? renderScrollRegion('.drawing', `Flow graph of ${flow.routine}`, renderFlowGraph(flow, detail.branches))
      : createElement(
          'p.muted',
          `The flow graph, of ${formatCount(flow.edges.length, 'edge')}, is too large for this page.`,
        );
    const summary = createElement(
      'summary',
      createElement('b', flow.routine),
      createElement('span.muted', ` in ${paths[pathIndices[0]!]!.file}, ${formatCount(pathIndices.length, 'path')} `),
      unknown.length > 0 && renderBadge('warning', `${formatNumber(unknown.length)} unknown`),
    );
    const fieldset = createElement(
      'fieldset.paths',
      { 'aria-label': `Paths of ${flow.routine}` },
      options,
      renderOmittedCount(omittedCount, 'path'),
    );
    const open =
      unknown.length > 0 || listed.length === 1 || (largestRoutines.includes(entry) && pathIndices.length > 1);
    return createElement('details.routine', { open }, summary, createElement('div.columns', fieldset, drawing));
  });
  return [sections, renderOmittedCount(omittedRoutineCount, 'routine')];
}
