import type { Node } from 'oxc-parser';
import type { FlowGraph } from '../../flow/graph.js';
import { getLineNumber } from '../../source/source-file.js';
import { CfgBuilder, type IdCounters } from './cfg-builder.js';
import { ACTIVATION_VARIABLE, emitValueCapture, TEMPORARY_VARIABLE } from './probe-code.js';
import { PROBES_GLOBAL } from './probes.js';
import { SourceEdits } from './source-edits.js';
import type { ModuleSource } from './sources.js';
import { StatementInstrumenter } from './statement-instrumenter.js';
import { instrumentStringSearch } from './string-instrumenter.js';
import {
  unwrapExpression,
  getBoundNames,
  getChildNodes,
  getDescendantNodes,
  getDottedName,
  isClassNode,
  isFunctionNode,
  getStaticKey,
  getNodeName,
  type FunctionLikeNode,
} from './syntax.js';

export interface InstrumentedSources {
  readonly graphs: readonly FlowGraph[];
  readonly texts: ReadonlyMap<ModuleSource, string>;
}

const EQUALITY_OPERATORS = new Set(['==', '===', '!=', '!==']);
const COMPARISON_OPERATORS = new Set(['<', '<=', '>', '>=', ...EQUALITY_OPERATORS]);

function canBeNumber(node: Node): boolean {
  const inner = unwrapExpression(node);
  if (inner.type === 'Literal') return typeof inner.value === 'number' || 'bigint' in inner;
  if (inner.type === 'UnaryExpression') return !['typeof', 'void', '!'].includes(inner.operator);
  return inner.type !== 'TemplateLiteral' && getDottedName(inner) !== 'undefined';
}

function canBeString(node: Node): boolean {
  const inner = unwrapExpression(node);
  if (inner.type === 'Literal') return typeof inner.value === 'string';
  return inner.type !== 'UnaryExpression' && getDottedName(inner) !== 'undefined';
}

/**
 * Returns the nodes that execute in the activation of `body`, without the contents of nested functions, classes and
 * enums.
 */
function getActivationNodes(body: Node): Node[] {
  return getDescendantNodes(
    body,
    (node) => !isFunctionNode(node) && !isClassNode(node) && node.type !== 'TSEnumDeclaration',
  );
}

/**
 * Returns true if `body` redeclares a function's name. That is legal in a function body, but not in the `try` block
 * that instrumentation adds.
 */
function hasRedeclaredFunction(body: Node): boolean {
  const functions = getChildNodes(body).flatMap((node) => (node.type === 'FunctionDeclaration' ? [node.id!.name] : []));
  const variables = getActivationNodes(body).flatMap((node) =>
    node.type === 'VariableDeclaration' && node.kind === 'var' ? node.declarations : [],
  );
  return (
    new Set(functions).size < functions.length ||
    variables.some(({ id }) => getBoundNames(id).some((name) => functions.includes(name)))
  );
}

/** Returns the name that the assignment, declarator or property `node` binds to its value. */
function getAssignedName(node: Node): string | undefined {
  if (node.type === 'AssignmentExpression') return getStaticKey(node.left) ?? getNodeName(node.left);
  return node.type === 'VariableDeclarator' ? getNodeName(node.id) : 'key' in node ? getStaticKey(node) : undefined;
}

function inferFunctionNames(nodes: readonly Node[]): Map<Node, string> {
  const names = new Map<Node, string>();
  for (const node of nodes) {
    const name = getAssignedName(node);
    if (name !== undefined) names.set(unwrapExpression(getChildNodes(node).at(-1)!), name);
    if (isFunctionNode(node) && node.id) names.set(node, node.id.name);
  }
  return names;
}

function instrumentFunction(
  functionNode: FunctionLikeNode,
  builder: CfgBuilder,
  edits: SourceEdits,
  counters: IdCounters,
  tracesStrings: boolean,
): FlowGraph {
  const body = functionNode.body!;
  const enter = `let ${ACTIVATION_VARIABLE} = ${PROBES_GLOBAL}.enterFunction(${counters.graphs++}), ${TEMPORARY_VARIABLE}; try {`;
  const exit = `} finally { ${PROBES_GLOBAL}.exitFunction(${ACTIVATION_VARIABLE}) }`;
  if (body.type === 'BlockStatement') {
    const directive = body.body.findLast((node) => 'directive' in node && typeof node.directive === 'string');
    edits.wrapRange({ start: directive?.end ?? body.start + 1, end: body.end - 1 }, `;${enter}`, exit);
  } else edits.wrapRange(body, `{ ${enter} return `, ` ${exit} }`);

  const sites = new Map<Node, number>();
  const getComparisonSite = (node: Node): number => sites.getOrInsertComputed(node, () => counters.sites++);
  /** Returns the start of a probe call for the comparison `node`, or undefined if its `operands` are not traced. */
  const emitComparisonProbe = (node: Node, isEquality: boolean, operands: readonly Node[]): string | undefined => {
    const isStringTest = tracesStrings && isEquality && operands.every(canBeString);
    if (!isStringTest && !operands.every(canBeNumber)) return undefined;
    return `${PROBES_GLOBAL}.${isStringTest ? 'recordEquality' : 'recordComparison'}(${getComparisonSite(node)}`;
  };
  const graph = builder.buildGraph(
    new StatementInstrumenter(builder, edits, (test) => emitComparisonProbe(test, true, [test])).visitBody(body),
  );
  for (const node of getActivationNodes(body)) {
    if (tracesStrings) instrumentStringSearch(node, edits, getComparisonSite);
    if (node.type !== 'BinaryExpression' || !COMPARISON_OPERATORS.has(node.operator)) continue;
    const probe = emitComparisonProbe(node, EQUALITY_OPERATORS.has(node.operator), [node.left, node.right]);
    if (!probe) continue;
    // The temporary is read before the right operand is evaluated, so comparisons nested in that operand can reuse it.
    edits.wrapRange(node.left, ...emitValueCapture());
    edits.wrapRange(node.right, ` ${probe}, ${TEMPORARY_VARIABLE}, `, ')');
  }
  return graph;
}

/**
 * Inserts probes into `functionNodes`, and builds their control-flow graphs in source order. String comparisons and key
 * lookups are recorded only with `tracesStrings`.
 */
export function instrumentSources(
  sources: readonly ModuleSource[],
  functionNodes: ReadonlySet<FunctionLikeNode>,
  tracesStrings: boolean = false,
): InstrumentedSources {
  const counters: IdCounters = { graphs: 0, branches: 0, sites: 0 };
  const graphs: FlowGraph[] = [];
  const texts = new Map<ModuleSource, string>();
  for (const source of sources) {
    const { file, program } = source;
    const edits = new SourceEdits();
    const nodes = getDescendantNodes(program);
    const names = inferFunctionNames(nodes);
    const selectedFunctions = nodes
      .filter(isFunctionNode)
      .filter((node) => functionNodes.has(node) && !hasRedeclaredFunction(node.body!));
    for (const functionNode of selectedFunctions.sort((a, b) => a.start - b.start)) {
      const name =
        names.get(functionNode) ??
        `function at line ${getLineNumber({ file, start: functionNode.start, end: functionNode.end })}`;
      graphs.push(
        instrumentFunction(
          functionNode,
          new CfgBuilder(name, functionNode, file, counters),
          edits,
          counters,
          tracesStrings,
        ),
      );
    }
    texts.set(source, edits.applyTo(file.text));
  }
  return { graphs, texts };
}
