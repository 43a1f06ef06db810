import type { Branch, FlowEdge, FlowGraph, FlowNode, ProgramFlow } from '../../flow/graph.js';
import { createProgramFlow } from '../../flow/paths.js';
import { getNodeSpan, type CheckedProgram, type Procedure, type Step } from '../check/ir.js';
import { printCondition, printStatementHead } from '../syntax/print.js';

const EXIT_NODE = 1;

/** An edge whose target node is not known yet. */
type DanglingEdge = Omit<FlowEdge, 'to'>;

function getQualifiedName({ source, parent }: Procedure): string {
  return parent?.parent ? `${getQualifiedName(parent)}.${source.name}` : source.name;
}

function buildFlowGraph(procedure: Procedure): FlowGraph {
  const span = getNodeSpan(procedure.source);
  const nodes: FlowNode[] = [
    { kind: 'entry', label: procedure.source.name, span },
    { kind: 'exit', label: 'end', span },
  ];
  const edges: FlowEdge[] = [];
  const connectEdges = (danglingEdges: readonly DanglingEdge[], to: number): number => {
    for (const edge of danglingEdges) edges.push({ ...edge, to });
    return to;
  };
  const addNode = (node: FlowNode, danglingEdges: readonly DanglingEdge[]): number =>
    connectEdges(danglingEdges, nodes.push(node) - 1);

  const addSteps = (steps: readonly Step[], incoming: readonly DanglingEdge[]): readonly DanglingEdge[] => {
    let danglingEdges = incoming;
    let isInBasicBlock = false;
    for (const step of steps) {
      if (danglingEdges.length === 0) break;
      if (step.kind === 'if' || step.kind === 'while') {
        const { source, branch: first } = step.test;
        const from = addNode(
          { kind: 'condition', label: printCondition(source), span: getNodeSpan(source) },
          danglingEdges,
        );
        const createBranch = (offset: number, label: string): Branch => ({
          id: first + offset,
          label,
          span: getNodeSpan(source),
        });
        if (step.kind === 'if') {
          const thenEdges = addSteps(step.then, [{ from, branch: createBranch(0, 'then') }]);
          danglingEdges = thenEdges.concat(addSteps(step.else, [{ from, branch: createBranch(1, 'else') }]));
        } else {
          const bodyEdges = addSteps(step.body, [{ from, branch: createBranch(0, 'enter') }]);
          const { end, file } = getNodeSpan(step.source);
          const loopEnd: FlowNode = {
            kind: 'statement',
            label: 'endwh',
            span: { file, start: Math.max(0, end - 5), end },
          };
          const leaveEdges =
            bodyEdges.length > 0 ? [{ from: addNode(loopEnd, bodyEdges), branch: createBranch(2, 'leave') }] : [];
          danglingEdges = [{ from, branch: createBranch(1, 'skip') }, ...leaveEdges];
        }
        isInBasicBlock = false;
        continue;
      }
      // Consecutive statements share one node (a basic block), so the length of a path is proportional to its number of
      // decisions.
      if (isInBasicBlock) {
        const { label, span: first } = nodes.pop()!;
        const joined = { ...first, end: getNodeSpan(step.source).end };
        nodes.push({ kind: 'statement', label: label.endsWith('; ...') ? label : `${label}; ...`, span: joined });
      } else
        danglingEdges = [
          {
            from: addNode(
              { kind: 'statement', label: printStatementHead(step.source), span: getNodeSpan(step.source) },
              danglingEdges,
            ),
          },
        ];
      isInBasicBlock = true;
      if (step.kind === 'return') {
        connectEdges(danglingEdges, EXIT_NODE);
        return [];
      }
    }
    return danglingEdges;
  };

  connectEdges(addSteps(procedure.body, [{ from: 0 }]), EXIT_NODE);
  return { routine: getQualifiedName(procedure), nodes, edges };
}

/** Builds the control-flow graph of each procedure, and enumerates the representative paths. */
export function buildSnlFlow({ procedures }: CheckedProgram): ProgramFlow {
  return createProgramFlow(procedures.map(buildFlowGraph));
}
