import type * as Js from 'oxc-parser';
import type { CfgBuilder, DanglingEdge } from './cfg-builder.js';
import {
  ExpressionInstrumenter,
  getLiteralTruthValue,
  isCompoundCondition,
  THEN_ELSE_LABELS,
  type ConditionEdges,
} from './expression-instrumenter.js';
import { emitBranchProbe, emitValueCapture, TEMPORARY_VARIABLE } from './probe-code.js';
import { PROBES_GLOBAL } from './probes.js';
import type { OffsetRange, SourceEdits } from './source-edits.js';

type Loop = Js.WhileStatement | Js.DoWhileStatement | Js.ForStatement | Js.ForInStatement | Js.ForOfStatement;

/** Edges that leave jump statements and are not yet connected to their destination. */
type PendingJumps = DanglingEdge[];

/** A statement that can be the target of `break` or `continue`. */
interface JumpTarget {
  readonly labels: readonly string[];
  /** True if an unlabelled `break` exits the statement. */
  readonly isBreakable: boolean;
  readonly breaks: PendingJumps;
  /**
   * For a loop: the edges of its `continue` statements, and the label with which `break` bypasses the probe after the
   * loop.
   */
  readonly loop?: { readonly continues: PendingJumps; readonly bypassLabel: string };
}

/** Returns an identifier for a generated variable or label, made unique by the node's `start` offset. */
function getUniqueName({ start }: Js.Node): string {
  return `${PROBES_GLOBAL}${start}`;
}

function isLoop(node: Js.Node): node is Loop {
  return /^(?:While|DoWhile|For|ForIn|ForOf)Statement$/.test(node.type);
}

/** Builds the control-flow graph of one function's statements, and inserts the probes that record its branches. */
export class StatementInstrumenter {
  private readonly returns: PendingJumps = [];
  private readonly throws: PendingJumps = [];
  /** Edges that reach the end of the body of a loop without a condition. Their paths end there. */
  private readonly repeats: DanglingEdge[] = [];
  private readonly jumpTargets: JumpTarget[] = [];
  private readonly expressions: ExpressionInstrumenter;

  constructor(
    private readonly builder: CfgBuilder,
    private readonly edits: SourceEdits,
    private readonly emitComparisonProbe: (test: Js.Node) => string | undefined,
  ) {
    this.expressions = new ExpressionInstrumenter(builder, edits);
  }

  /** Visits the function body `node` and returns all edges that exit the function. */
  visitBody(node: Js.Node): DanglingEdge[] {
    return [...this.visitStatement(node, [{ from: 0 }]), ...this.returns, ...this.throws, ...this.repeats];
  }

  private visitSequence(nodes: readonly Js.Node[], edges: DanglingEdge[]): DanglingEdge[] {
    return nodes.reduce((next, node) => this.visitStatement(node, next), edges);
  }

  private visitSimpleStatement(node: Js.Node, edges: DanglingEdge[]): DanglingEdge[] {
    return this.builder.addNode(this.expressions.visitExpression(node, edges), 'statement', node)();
  }

  private visitJump(node: Js.Node, edges: DanglingEdge[], destination: PendingJumps): DanglingEdge[] {
    destination.push(...this.visitSimpleStatement(node, edges));
    return [];
  }

  private visitInJumpTarget(jumpTarget: JumpTarget, visitBody: () => DanglingEdge[]): DanglingEdge[] {
    this.jumpTargets.push(jumpTarget);
    const edges = visitBody();
    this.jumpTargets.pop();
    return edges;
  }

  private visitStatement(outer: Js.Node, edges: DanglingEdge[]): DanglingEdge[] {
    if (edges.length === 0) return edges;
    const labels: string[] = [];
    let node = outer;
    for (; node.type === 'LabeledStatement'; node = node.body) labels.push(node.label.name);
    if (isLoop(node)) return this.visitLoop(node, outer, labels, edges);
    if (labels.length === 0) return this.visitUnlabelledStatement(node, edges);
    const breaks: PendingJumps = [];
    return [
      ...this.visitInJumpTarget({ labels, isBreakable: false, breaks }, () =>
        this.visitUnlabelledStatement(node, edges),
      ),
      ...breaks,
    ];
  }

  private visitUnlabelledStatement(node: Js.Node, edges: DanglingEdge[]): DanglingEdge[] {
    switch (node.type) {
      case 'BlockStatement':
        return this.visitSequence(node.body, edges);
      case 'IfStatement': {
        const { whenTrue, whenFalse } = this.expressions.visitCondition(node.test, edges, THEN_ELSE_LABELS);
        return [
          ...this.visitStatement(node.consequent, whenTrue),
          ...(node.alternate ? this.visitStatement(node.alternate, whenFalse) : whenFalse),
        ];
      }
      case 'SwitchStatement':
        return this.visitSwitch(node, edges);
      case 'TryStatement':
        return this.visitTry(node, edges);
      case 'WithStatement':
        return this.visitStatement(node.body, this.expressions.visitExpression(node.object, edges));
      case 'ReturnStatement':
        return this.visitJump(node, edges, this.returns);
      case 'ThrowStatement':
        return this.visitJump(node, edges, this.throws);
      case 'BreakStatement':
      case 'ContinueStatement': {
        const isBreak = node.type === 'BreakStatement';
        const jumpTarget = this.jumpTargets.findLast(({ labels, isBreakable, loop }) =>
          node.label ? labels.includes(node.label.name) : isBreak ? isBreakable : loop,
        );
        if (isBreak && jumpTarget?.loop) this.edits.wrapRange(node, `{ break ${jumpTarget.loop.bypassLabel}; `, ' }');
        // A jump without a target is a syntax error, which Node reports on loading.
        return this.visitJump(node, edges, (isBreak ? jumpTarget?.breaks : jumpTarget?.loop?.continues) ?? []);
      }
      case 'EmptyStatement':
      case 'FunctionDeclaration':
      case 'TSDeclareFunction':
      case 'TSInterfaceDeclaration':
      case 'TSTypeAliasDeclaration':
        return edges;
      default:
        return this.visitSimpleStatement(node, edges);
    }
  }

  /** Adds the `enter` and `skip` branches of a loop. Each operand of a compound condition has its own branches. */
  private visitLoopTest(node: Loop, head: OffsetRange, edges: DanglingEdge[]): ConditionEdges {
    const { builder } = this;
    const [enter, skip] = [builder.getBranch(node, 'enter', head), builder.getBranch(node, 'skip', head)];
    const test = 'test' in node ? node.test! : node.right;
    if ('test' in node && (isCompoundCondition(test) || getLiteralTruthValue(test) !== undefined)) {
      const { whenTrue, whenFalse } = this.expressions.visitCondition(test, edges);
      return {
        whenTrue: builder.addNode(whenTrue, 'statement', head, 'loop')(enter),
        whenFalse: builder.addNode(whenFalse, 'statement', head, 'no loop')(skip),
      };
    }
    const createOutEdges = builder.addNode(this.expressions.visitExpression(test, edges), 'condition', head);
    return { whenTrue: createOutEdges(enter), whenFalse: createOutEdges(skip) };
  }

  /**
   * A loop takes the branch `skip`, or `enter` and then `leave`. For `do...while`, these apply to the iterations after
   * the first. A loop without a condition exits only by a jump, so an iteration that reaches the end of its body takes
   * the branch `repeat`.
   */
  private visitLoop(node: Loop, labelled: Js.Node, labels: readonly string[], edges: DanglingEdge[]): DanglingEdge[] {
    const { builder } = this;
    const iterationCounter = getUniqueName(node);
    const isInfinite = 'test' in node && (!node.test || getLiteralTruthValue(node.test) === true);
    const head =
      'test' in node
        ? (node.test ?? { start: node.start, end: node.body.start })
        : { start: node.left.start, end: node.right.end };
    const getBranchId = (label: string): number => builder.getBranch(node, label, head).id;
    const unconditionalIterations = node.type === 'DoWhileStatement' ? 1 : 0;
    const iterationProbe = isInfinite
      ? `if (${iterationCounter}++) ${emitBranchProbe(getBranchId('repeat'))}`
      : `if (++${iterationCounter} > ${unconditionalIterations}) ${emitBranchProbe(getBranchId('enter'))}`;
    const exitProbe = isInfinite
      ? ''
      : emitBranchProbe(
          `${iterationCounter} > ${unconditionalIterations} ? ${getBranchId('leave')} : ${getBranchId('skip')}`,
        );
    this.edits.wrapRange(labelled, ` ${iterationCounter}: { let ${iterationCounter} = 0; `, `; ${exitProbe} }`);
    this.edits.wrapRange(node.body, `{ ${PROBES_GLOBAL}.countStep(); ${iterationProbe}; `, ' }');

    const loop = { continues: [] as PendingJumps, bypassLabel: iterationCounter };
    const jumpTarget: JumpTarget = { labels, isBreakable: true, breaks: [], loop };
    const visitIteration = (from: DanglingEdge[]): DanglingEdge[] => {
      const exitEdges = [
        ...this.visitInJumpTarget(jumpTarget, () => this.visitStatement(node.body, from)),
        ...loop.continues,
      ];
      return 'update' in node && node.update ? this.visitSimpleStatement(node.update, exitEdges) : exitEdges;
    };
    const endIteration = (exitEdges: DanglingEdge[], label: string): DanglingEdge[] =>
      builder.addNode(exitEdges, 'statement', head, 'end of pass')(builder.getBranch(node, label, head));
    const start = 'init' in node && node.init ? this.visitSimpleStatement(node.init, edges) : edges;
    if (isInfinite) {
      this.repeats.push(...endIteration(visitIteration(start), 'repeat'));
      return jumpTarget.breaks;
    }
    const { whenTrue, whenFalse } = this.visitLoopTest(
      node,
      head,
      unconditionalIterations ? visitIteration(start) : start,
    );
    return [
      ...endIteration(unconditionalIterations ? whenTrue : visitIteration(whenTrue), 'leave'),
      ...whenFalse,
      ...jumpTarget.breaks,
    ];
  }

  private visitSwitch(node: Js.SwitchStatement, edges: DanglingEdge[]): DanglingEdge[] {
    const { builder } = this;
    const discriminantVariable = getUniqueName(node);
    this.edits.wrapRange(node, `{ let ${discriminantVariable}; `, ' }');
    this.edits.wrapRange(node.discriminant, ...emitValueCapture('', discriminantVariable));
    const createOutEdges = builder.addNode(
      this.expressions.visitExpression(node.discriminant, edges),
      'condition',
      node.discriminant,
    );
    const lastCase = node.cases.findLast(({ test }) => test);
    const defaultCase = node.cases.find(({ test }) => !test);
    const defaultBranch = lastCase && builder.getBranch(node, 'default', defaultCase ?? node.discriminant);
    const breaks: PendingJumps = [];
    const exitEdges = this.visitInJumpTarget({ labels: [], isBreakable: true, breaks }, () =>
      node.cases.reduce((fallthroughEdges: DanglingEdge[], switchCase) => {
        const { test } = switchCase;
        if (!test)
          return this.visitSequence(switchCase.consequent, [...fallthroughEdges, ...createOutEdges(defaultBranch)]);
        const branch = builder.getBranch(switchCase, `case ${builder.getExcerpt(test)}`, test);
        const probe = this.emitComparisonProbe(test);
        const comparisonProbe = probe ? `${probe}, ${discriminantVariable}, ${TEMPORARY_VARIABLE}), ` : '';
        const noMatchProbe = switchCase === lastCase ? emitBranchProbe(defaultBranch!.id) : '0';
        this.edits.wrapRange(
          test,
          ...emitValueCapture(
            `${comparisonProbe}${TEMPORARY_VARIABLE} === ${discriminantVariable} ? ${emitBranchProbe(branch.id)} : ${noMatchProbe}`,
          ),
        );
        return this.visitSequence(switchCase.consequent, [...fallthroughEdges, ...createOutEdges(branch)]);
      }, []),
    );
    return [...exitEdges, ...breaks, ...(defaultCase ? [] : createOutEdges(defaultBranch))];
  }

  private visitTry(node: Js.TryStatement, edges: DanglingEdge[]): DanglingEdge[] {
    const { builder } = this;
    const { block, handler, finalizer } = node;
    const keyword = { start: node.start, end: block.start };
    const jumps = [
      this.returns,
      this.throws,
      ...this.jumpTargets.flatMap(({ breaks, loop }) => (loop ? [breaks, loop.continues] : [breaks])),
    ];
    // Earlier jumps are saved, so that only jumps from inside the statement are redirected through the end of the `try`
    // block and the `finally` block.
    const outerJumps = jumps.map((jump) => jump.splice(0));
    const redirectJumps = (visitInterposed: (edges: DanglingEdge[]) => DanglingEdge[]): void => {
      const pendingJumps = jumps.map((jump) => jump.splice(0));
      pendingJumps.forEach((from, i) => jumps[i]!.push(...visitInterposed(from)));
    };
    let exitEdges: DanglingEdge[];
    if (handler) {
      const [completed, caught] = [
        builder.getBranch(node, 'no exception', keyword),
        builder.getBranch(node, 'catch', handler),
      ];
      const caughtFlag = getUniqueName(node);
      const exitProbe = `finally { if (!${caughtFlag}) ${emitBranchProbe(completed.id)} }`;
      this.edits.wrapRange(node, `{ let ${caughtFlag} = false; `, ' }');
      this.edits.wrapRange(
        { start: block.start, end: handler.end },
        '{ try ',
        ` ${exitProbe} }${finalizer ? '' : ' finally {}'}`,
      );
      this.edits.wrapRange(handler.body, `{ ${caughtFlag} = true; ${emitBranchProbe(caught.id)}; `, ' }');
      const completeTryBlock = (from: DanglingEdge[]): DanglingEdge[] =>
        builder.addNode(from, 'statement', keyword, 'end of try')(completed);
      const createOutEdges = builder.addNode(edges, 'condition', keyword, 'try');
      const finished = this.visitStatement(block, createOutEdges());
      // Any statement in the block can throw, so the handler also has an edge from the start of the block.
      const thrown = [...this.throws.splice(0), ...createOutEdges()];
      redirectJumps(completeTryBlock);
      exitEdges = [
        ...completeTryBlock(finished),
        ...this.visitStatement(handler.body, builder.addNode(thrown, 'statement', handler, 'catch')(caught)),
      ];
    } else exitEdges = this.visitStatement(block, edges);
    if (finalizer) {
      redirectJumps((from) => this.visitStatement(finalizer, from));
      exitEdges = this.visitStatement(finalizer, exitEdges);
    }
    outerJumps.forEach((from, i) => jumps[i]!.unshift(...from));
    return exitEdges;
  }
}
