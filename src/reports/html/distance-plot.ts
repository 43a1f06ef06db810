import { dot, lineY, plot, ruleY } from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import type { ReportData, VibrationData } from '../../conformance/result.js';
import { formatCount, truncateList, formatNumber, truncateText } from '../view-model/format.js';
import { createElement, Markup, type Child } from '../markup.js';
import { renderScrollRegion } from './components.js';
import { formatPathName } from './paths.js';

type Point = VibrationData['points'][number];

const PALETTE_SIZE = 8;
const MAX_POINTS = 400;
const MIN_POINTS = 100;
const MAX_TICKS = 11;

/**
 * Assigns a path to each point for colouring. A case has one path per routine that it executes, so this uses the
 * routine with the most distinct paths.
 */
function selectColourPaths(
  points: readonly Point[],
  detail: ReportData,
): { getPathIndex: (point: Point) => number; legend: number[] } {
  const getGraphIndex = (path: number): number => detail.paths[path]!.graph;
  const byGraph = Map.groupBy([...new Set(points.flatMap(({ paths }) => paths))], getGraphIndex);
  const [graph] = [...byGraph].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  const getPathIndex = ({ paths }: Point): number => paths.find((path) => getGraphIndex(path) === graph) ?? -1;
  const pathsByFrequency = [...Map.groupBy(points, getPathIndex)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([path]) => path);
  return {
    getPathIndex,
    legend: pathsByFrequency
      .filter((path) => path >= 0)
      .slice(0, PALETTE_SIZE)
      .sort((a, b) => a - b),
  };
}

/**
 * Returns the ticks of a symmetric log scale from `low` to `high`: 0 and powers of ten, and their multiples by 2 and 5
 * if `MAX_TICKS` allows.
 */
function getAxisTicks(low: number, high: number): number[] {
  const countDecades = (end: number): number => (end >= 1 ? Math.floor(Math.log10(end)) + 1 : 0);
  const total = countDecades(-low) + countDecades(high);
  const step = Math.ceil((total + 1) / MAX_TICKS);
  const factors = 3 * total < MAX_TICKS ? [1, 2, 5] : [1];
  const getTicksUpTo = (end: number): number[] =>
    [...Array(countDecades(end)).keys()]
      .filter((power) => (power + 1) % step === 0)
      .flatMap((power) => factors.map((factor) => factor * 10 ** power))
      .filter((tick) => tick <= end);
  return [...getTicksUpTo(-low).map((tick) => -tick), 0, ...getTicksUpTo(high)];
}

/**
 * Renders `points` as SVG. Observable Plot receives only numbers and constant strings, so its output needs no escaping.
 */
function renderPlot(points: readonly Point[], getPointColour: (point: Point) => string): Markup {
  const distances = points.map(({ distance }) => distance);
  const low = Math.min(0, ...distances);
  const high = Math.max(low < 0 ? 0 : 1, ...distances);
  const channels = { x: 'case', y: 'distance' };
  const svg = plot({
    document: parseHTML('<html></html>').document,
    width: 1000,
    height: 300,
    marginLeft: 76,
    marginBottom: 40,
    marginTop: 28,
    inset: 8,
    ariaLabel: 'Distance against case number',
    style: { fontSize: '12px' },
    x: { label: 'case number', tickFormat: (tick: number) => (Number.isInteger(tick) ? formatNumber(tick) : '') },
    y: {
      label: 'distance',
      type: 'symlog',
      domain: [low, high],
      grid: true,
      ticks: getAxisTicks(low, high),
      tickFormat: (tick: number) => (Math.abs(tick) < 1e7 ? formatNumber(tick) : tick.toExponential(0)),
    },
    color: { type: 'identity' },
    marks: [
      ruleY([0]),
      lineY(points, { ...channels, strokeOpacity: 0.25, strokeWidth: 1 }),
      dot(points, { ...channels, r: 3.5, fill: getPointColour }),
      dot(
        points.filter(({ failed }) => failed),
        { ...channels, r: 6, stroke: 'var(--error)' },
      ),
    ],
  });
  return new Markup(String(svg).replace(/(\d\.\d)\d{4,}/g, '$1'));
}

function renderPanel(
  { scenario, atom, points: allPoints }: VibrationData,
  detail: ReportData,
  maxPoints: number,
  hidden: boolean,
): Markup {
  const points = allPoints.slice(0, maxPoints);
  const { getPathIndex, legend } = selectColourPaths(points, detail);
  const getPathColour = (path: number): string =>
    legend.length === 0 ? 'var(--c0)' : legend.includes(path) ? `var(--c${legend.indexOf(path)})` : 'var(--muted)';
  const renderLegendEntry = (symbol: string, colour: string, text: string): Markup =>
    createElement('span', createElement('i', { style: `color:${colour}` }, symbol), text);
  const legendEntries = [
    legend.map((path) => renderLegendEntry('●', getPathColour(path), formatPathName(path))),
    legend.length > 0 &&
      points.some((point) => !legend.includes(getPathIndex(point))) &&
      renderLegendEntry('●', getPathColour(-1), 'other paths'),
    points.some(({ failed }) => failed) && renderLegendEntry('◯', 'var(--error)', 'failed'),
    createElement('span.muted', `the first ${formatCount(points.length, 'case')} of ${scenario}`),
  ];
  const svg = renderPlot(points, (point) => getPathColour(getPathIndex(point)));
  return createElement(
    'figure.panel',
    { hidden },
    renderScrollRegion('', `Distance of ${truncateText(atom, 100)}`, svg),
    createElement('figcaption.legend', legendEntries),
  );
}

/**
 * Plots distance against case number for each vibrated relation. The plot with the most distinct paths is selected
 * initially.
 */
export function renderDistancePlots(detail: ReportData, maxPoints: number): Child {
  const plottable = detail.vibrations
    .map((vibration) => ({
      ...vibration,
      points: vibration.points.filter(({ distance }) => Number.isFinite(distance)),
    }))
    .filter(({ points }) => points.length > 0);
  const { displayed } = truncateList(plottable, Math.floor(maxPoints / MIN_POINTS / 2));
  if (displayed.length === 0) return false;
  const pathCounts = displayed.map(
    ({ points }) => new Set(points.flatMap(({ paths, failed }) => (failed ? [-1, ...paths] : paths))).size,
  );
  const selectedIndex = pathCounts.indexOf(Math.max(...pathCounts));
  const maxPointsPerPlot = Math.min(MAX_POINTS, Math.floor(maxPoints / displayed.length));
  const options = displayed.map(({ scenario, atom }, i) =>
    createElement('option', { selected: i === selectedIndex }, `${scenario}: ${truncateText(atom, 100)}`),
  );
  return createElement(
    'div.switch.part',
    createElement('label', 'Distance between the two sides of ', createElement('select', options)),
    displayed.map((vibration, i) => renderPanel(vibration, detail, maxPointsPerPlot, i !== selectedIndex)),
  );
}
