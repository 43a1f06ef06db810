import { Graph, layout } from '@dagrejs/dagre';
import { getStringWidth } from '../display-width.js';
import type { ReportData } from '../../conformance/result.js';
import { truncateText } from '../view-model/format.js';
import { createElement, type Markup } from '../markup.js';

type FlowGraph = ReportData['graphs'][number];

interface Point {
  readonly x: number;
  readonly y: number;
}

interface Box extends Point {
  readonly width: number;
}

const CHARACTER_WIDTH = 7.3;
const NODE_HEIGHT = 26;
const LABEL_HEIGHT = 14;
const MAX_LABEL_CHARACTERS = 30;
/** Minimum scale factor of a graph. One that is still wider than its container scrolls. */
const MIN_SCALE = 0.72;

function formatLabel(text: string): string {
  return truncateText(text.replace(/\s+/g, ' '), MAX_LABEL_CHARACTERS);
}

function formatNodeLabel({ kind, label, line }: FlowGraph['nodes'][number]): string {
  return kind === 'entry' || kind === 'exit' ? kind : `${line}: ${formatLabel(label)}`;
}

function formatPoint({ x, y }: Point): string {
  return `${Math.round(x)} ${Math.round(y)}`;
}

function renderLabel({ x, y }: Point, text: string): Markup {
  return createElement('text', { x: Math.round(x), y: Math.round(y) }, text);
}

function renderNodeShape(kind: string, { x, y, width }: Box): Markup {
  const [left, right, top, bottom] = [x - width / 2, x + width / 2, y - NODE_HEIGHT / 2, y + NODE_HEIGHT / 2];
  if (kind !== 'condition') {
    const rx = kind === 'statement' ? 4 : NODE_HEIGHT / 2;
    return createElement('rect', { x: Math.round(left), y: Math.round(top), width, height: NODE_HEIGHT, rx });
  }
  const corners = [
    [left, y],
    [left + 9, top],
    [right - 9, top],
    [right, y],
    [right - 9, bottom],
    [left + 9, bottom],
  ];
  return createElement('polygon', { points: corners.flat().map(Math.round).join(' ') });
}

/**
 * Renders a quadratic Bézier spline from the first of `points` to the last, with the others as control points, and an
 * arrowhead.
 */
function renderArrow(points: readonly Point[]): Markup[] {
  const [before, tip] = points.slice(-2) as [Point, Point];
  const segments = points.slice(1, -1).map((point, i) => {
    const next = points[i + 2]!;
    return `Q${formatPoint(point)} ${formatPoint({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  const angle = Math.round((Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI);
  return [
    createElement('path', { d: `M${formatPoint(points[0]!)}${segments.join('')}L${formatPoint(tip)}` }),
    createElement('polygon', {
      points: '1 0 -8 -4.5 -8 4.5',
      transform: `translate(${formatPoint(tip)})rotate(${angle})`,
    }),
  ];
}

/** Lays out the graph with dagre. Each branch label is a node of its own, which also separates parallel edges. */
function layOutGraph({ nodes, edges }: FlowGraph, branches: ReportData['branches']): Graph {
  const graph = new Graph().setGraph({ nodesep: 16, edgesep: 12, ranksep: 20, marginx: 12, marginy: 12 });
  const measureBox = (text: string, padding: number, height: number): { width: number; height: number } => ({
    width: Math.round(getStringWidth(text) * CHARACTER_WIDTH) + padding,
    height,
  });
  nodes.forEach((node, i) => graph.setNode(`n${i}`, measureBox(formatNodeLabel(node), 26, NODE_HEIGHT)));
  edges.forEach(({ from, to, branch }, i) => {
    if (branch === undefined) return void graph.setEdge(`n${from}`, `n${to}`, {});
    graph.setNode(`e${i}`, measureBox(formatLabel(branches[branch]!.label), 4, LABEL_HEIGHT));
    graph.setEdge(`n${from}`, `e${i}`, {}).setEdge(`e${i}`, `n${to}`, {});
  });
  layout(graph);
  return graph;
}

export function renderFlowGraph(flow: FlowGraph, branches: ReportData['branches']): Markup {
  const graph = layOutGraph(flow, branches);
  const getEdgePoints = (from: string, to: string): Point[] => graph.edge(from, to).points;
  const edges = flow.edges.map(({ from, to, branch }, i) => {
    if (branch === undefined)
      return createElement('g.edge', { 'data-edge': i }, renderArrow(getEdgePoints(`n${from}`, `n${to}`)));
    const { label, status } = branches[branch]!;
    const middle: Point = graph.node(`e${i}`);
    const points = [
      ...getEdgePoints(`n${from}`, `e${i}`).slice(0, -1),
      middle,
      ...getEdgePoints(`e${i}`, `n${to}`).slice(1),
    ];
    return createElement(
      `g.edge.${status}`,
      { 'data-edge': i },
      renderArrow(points),
      renderLabel(middle, formatLabel(label)),
    );
  });
  const nodes = flow.nodes.map((node, i) => {
    const box: Box = graph.node(`n${i}`);
    return createElement(
      'g.node',
      { 'data-node': i },
      renderNodeShape(node.kind, box),
      renderLabel(box, formatNodeLabel(node)),
    );
  });
  const [width, height] = [graph.graph().width, graph.graph().height].map(Math.ceil);
  const label = `The flow graph of ${flow.routine}`;
  const size = {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    style: `min-width:${Math.round(width! * MIN_SCALE)}px`,
  };
  return createElement('svg', { ...size, role: 'img', 'aria-label': label }, edges, nodes);
}
