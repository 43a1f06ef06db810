import type { Procedure } from '../../snl/check/ir.js';
import { printExpression } from '../../snl/syntax/print.js';
import {
  flattenStatements,
  getNestedBlocks,
  getOperands,
  listAccesses,
  listStatements,
  listSubexpressions,
} from '../../snl/syntax/traverse.js';
import type { Expression, Statement } from '../../snl/syntax/tree.js';
import { resolveCallee, selectFeatures, type FeatureUse } from './usage-helpers.js';

function listVariableNames(expression: Expression): string[] {
  return listAccesses([expression]).map(({ name }) => name);
}

function listAssignedNames(statements: readonly Statement[]): string[] {
  return statements.flatMap((statement) => ('target' in statement ? statement.target.name : []));
}

/** Finds the data-flow patterns in `procedure` for which a faulty optimizer may use a stale value. */
export function findDataflowUses(procedure: Procedure): FeatureUse[] {
  const uses: FeatureUse[] = [];
  // Over-approximates the facts available to an optimizer, accumulated in source order and ignoring control flow.
  const [constants, copied] = [new Set<string>(), new Set<string>()];
  const [computed, operands] = [new Set<string>(), new Set<string>()];

  const listModifiedNames = (call: Statement & { kind: 'call' }): string[] => {
    const { parameters, source } = resolveCallee(procedure, call.name)!;
    const passed = call.args.flatMap((arg, i) => (parameters[i]?.byReference ? listVariableNames(arg) : []));
    return [...passed, ...listAssignedNames(listStatements(source))];
  };

  const visitStatement = (statement: Statement, loop: Statement | undefined, inBranch: boolean): void => {
    const [target] = listAssignedNames([statement]);
    const value = statement.kind === 'assign' ? statement.value : undefined;
    const isWholeVariable = 'target' in statement && !statement.target.index && statement.target.field === undefined;
    const becomesConstant = isWholeVariable && !!value && listVariableNames(value).every((name) => constants.has(name));
    const wasConstant = target !== undefined && constants.has(target);
    const computations = getOperands(statement)
      .flatMap(listSubexpressions)
      .filter((subexpression) => subexpression.kind === 'binary' && listVariableNames(subexpression).length > 0);
    const texts = computations.map((subexpression) => printExpression(subexpression));
    const loopAssignedNames = loop ? listAssignedNames(flattenStatements([loop])) : [];
    const loopOperands = loop
      ? listAccesses(
          flattenStatements([loop])
            .flatMap(getOperands)
            .filter(({ kind }) => kind === 'binary'),
        )
      : [];
    const callModifiedNames = statement.kind === 'call' ? listModifiedNames(statement) : [];

    const features = selectFeatures({
      'constant-then-read': statement.kind === 'read' && wasConstant,
      'constant-in-branch': inBranch && (wasConstant || becomesConstant),
      'constant-in-loop': !!loop && (wasConstant || becomesConstant),
      accumulation:
        !!loop && !!value && listVariableNames(value).includes(target!) && new Set(listVariableNames(value)).size > 1,
      'loop-invariant':
        !!loop &&
        computations.some(
          (subexpression) => !listVariableNames(subexpression).some((name) => loopAssignedNames.includes(name)),
        ),
      'repeated-expression': texts.some((text) => computed.has(text)),
      copy: target !== undefined && copied.has(target),
      'changed-by-call': callModifiedNames.some(
        (name) => constants.has(name) || operands.has(name) || loopOperands.some((access) => access.name === name),
      ),
    });
    uses.push(...features.map((feature) => ({ feature, statement })));

    if (becomesConstant) constants.add(target!);
    if (value?.kind === 'variable') copied.add(value.name);
    for (const text of texts) computed.add(text);
    for (const name of computations.flatMap(listVariableNames)) operands.add(name);
    for (const inner of getNestedBlocks(statement).flat()) {
      visitStatement(inner, statement.kind === 'while' ? statement : loop, inBranch || statement.kind === 'if');
    }
  };
  for (const statement of procedure.source.body) visitStatement(statement, undefined, false);
  return uses;
}
