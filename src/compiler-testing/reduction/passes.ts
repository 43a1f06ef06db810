import { parseProgram } from '../../snl/syntax/parse.js';
import { printProgram } from '../../snl/syntax/print.js';
import {
  createNumber,
  createWrite,
  flattenStatements,
  getNestedBlocks,
  getOperands,
  listRoutines,
  listStatements,
  listSubexpressions,
  mapRoutines,
  replaceOperands,
  replaceStatements,
} from '../../snl/syntax/traverse.js';
import type { Expression, Program, Routine, Statement } from '../../snl/syntax/tree.js';
import { createSourceFile } from '../../source/source-file.js';
import { getNameFeatures } from '../features/usage.js';
import { PLAIN_NAMES } from '../programs/program-generator.js';
import { substituteInStatements } from '../programs/rewrite-program.js';

/** Yields simplified variants of `program`, largest change first. They need not be valid or equivalent to it. */
export type ReductionPass = (program: Program) => Generator<Program>;

/** Distinct constants, so that each replaced variable is identifiable in the reduced program. */
const REPLACEMENT_CONSTANTS = [20, 7, 3, 5];

function replaceStatement(program: Program, old: Statement, replacement: readonly Statement[]): Program {
  return replaceStatements(program, (statement) => (statement === old ? replacement : undefined));
}

function updateRoutine(program: Program, old: Routine, change: Partial<Routine>): Program {
  return mapRoutines(program, (routine) => (routine === old ? { ...routine, ...change } : routine));
}

function substituteInProgram(program: Program, replace: (subexpression: Expression) => Expression): Program {
  return mapRoutines(program, (routine) => ({ ...routine, body: substituteInStatements(routine.body, replace) }));
}

/**
 * Deletes chunks of consecutive statements, halving the chunk size as in delta debugging. Later chunks are tried first,
 * since no statement depends on them.
 */
function* deleteStatements(program: Program): Generator<Program> {
  const lists = [...listRoutines(program).map(({ body }) => body), ...listStatements(program).flatMap(getNestedBlocks)];
  const longest = Math.max(...lists.map(({ length }) => length));
  for (let size = 2 ** Math.floor(Math.log2(longest)); size >= 1; size /= 2) {
    for (const list of lists) {
      for (let end = list.length; end >= size; end -= size) {
        const deletedStatements = list.slice(end - size, end);
        yield replaceStatements(program, (statement) => (deletedStatements.includes(statement) ? [] : undefined));
      }
    }
  }
}

function* unwrapBlocks(program: Program): Generator<Program> {
  for (const statement of listStatements(program)) {
    for (const block of getNestedBlocks(statement)) yield replaceStatement(program, statement, block);
  }
}

/** Replaces a call with the callee's body, substituting the arguments for the parameters. */
function* inlineCalls(program: Program): Generator<Program> {
  for (const caller of listRoutines(program)) {
    for (const call of flattenStatements(caller.body).filter((statement) => statement.kind === 'call')) {
      const callee = listRoutines(program)
        .filter((scope) => listRoutines(scope).includes(caller))
        .flatMap(({ procedures }) => procedures)
        .findLast(({ name }) => name === call.name)!;
      // Inlining an enclosing procedure would make the caller its own nested procedure.
      if (callee !== caller && listRoutines(callee).includes(caller)) continue;
      const body = substituteInStatements(callee.body, (subexpression) => {
        const arg =
          subexpression.kind === 'variable' &&
          call.args[callee.parameters.findIndex(({ name }) => name === subexpression.name)];
        if (!arg) return subexpression;
        return arg.kind === 'variable' ? { ...subexpression, ...arg } : arg;
      });
      const isNew = ({ name }: { name: string }): boolean => !caller.variables.some((other) => other.name === name);
      const variables = [...caller.variables, ...callee.variables.filter(isNew)];
      const procedures = [...new Set([...caller.procedures, ...callee.procedures])];
      yield replaceStatement(updateRoutine(program, caller, { variables, procedures }), call, body);
    }
  }
}

/**
 * Substitutes an assignment's value for its target, or writes the value directly, so that the variable becomes unused.
 */
function* propagateAssignments(program: Program): Generator<Program> {
  for (const statement of listStatements(program)) {
    if (statement.kind !== 'assign') continue;
    const { target, value } = statement;
    const isTarget = (subexpression: Expression): boolean =>
      subexpression.kind === 'variable' && subexpression.name === target.name && subexpression.field === target.field;
    yield substituteInProgram(replaceStatement(program, statement, []), (subexpression) =>
      isTarget(subexpression) ? value : subexpression,
    );
    const removeTargetWrite = (other: Statement): Statement[] | undefined =>
      other.kind === 'write' && isTarget(other.value) ? [] : undefined;
    yield replaceStatements(program, (other) =>
      other === statement ? [createWrite(value)] : removeTargetWrite(other),
    );
  }
}

function* dropParameters(program: Program): Generator<Program> {
  for (const routine of listRoutines(program)) {
    for (const [i, parameter] of routine.parameters.entries()) {
      const isReference = (subexpression: Expression): boolean =>
        subexpression.kind === 'variable' && subexpression.name === parameter.name;
      const body = substituteInStatements(routine.body, (subexpression) =>
        isReference(subexpression) ? createNumber(1) : subexpression,
      );
      yield replaceStatements(
        updateRoutine(program, routine, { parameters: routine.parameters.toSpliced(i, 1), body }),
        (call) =>
          call.kind === 'call' && call.name === routine.name
            ? [{ ...call, args: call.args.toSpliced(i, 1) }]
            : undefined,
      );
    }
  }
}

function* simplifyDeclarations(program: Program): Generator<Program> {
  const constants = listStatements(program)
    .flatMap(getOperands)
    .flatMap(listSubexpressions)
    .flatMap((subexpression) => (subexpression.kind === 'number' ? subexpression.value : []));
  const replacementConstant = createNumber(
    REPLACEMENT_CONSTANTS.find((value) => !constants.includes(value)) ?? REPLACEMENT_CONSTANTS[0]!,
  );
  for (const routine of listRoutines(program)) {
    const { types, variables, procedures } = routine;
    for (const i of procedures.keys())
      yield updateRoutine(program, routine, { procedures: procedures.toSpliced(i, 1) });
    for (const [i, { name, type }] of types.entries()) {
      const expandTypeName = <T extends (typeof variables)[number]>(declarations: readonly T[]): T[] =>
        declarations.map((item) => (item.type.kind === 'named' && item.type.name === name ? { ...item, type } : item));
      yield mapRoutines(updateRoutine(program, routine, { types: types.toSpliced(i, 1) }), (item) => ({
        ...item,
        variables: expandTypeName(item.variables),
        // Many compilers accept only a named array or record type for a parameter.
        parameters: type.kind === 'array' || type.kind === 'record' ? item.parameters : expandTypeName(item.parameters),
      }));
    }
    for (const [i, variable] of variables.entries()) {
      const { name } = variable;
      const isReference = (subexpression: Expression): boolean =>
        subexpression.kind === 'variable' && subexpression.name === name;
      const withoutVariable = updateRoutine(program, routine, { variables: variables.toSpliced(i, 1) });
      yield withoutVariable;
      const unassigned = replaceStatements(withoutVariable, (item) =>
        'target' in item && isReference(item.target) ? [] : undefined,
      );
      yield substituteInProgram(unassigned, (subexpression) =>
        isReference(subexpression) ? replacementConstant : subexpression,
      );
      const scalar = updateRoutine(program, routine, {
        variables: variables.with(i, { name, type: { kind: 'integer' } }),
      });
      yield substituteInProgram(scalar, (subexpression) =>
        isReference(subexpression) ? { kind: 'variable', name } : subexpression,
      );
    }
  }
}

function* generateSimplerExpressions(expression: Expression): Generator<Expression> {
  if (expression.kind === 'binary') {
    yield* [expression.left, expression.right];
    if (listSubexpressions(expression).length > 3) yield createNumber(1);
    for (const left of generateSimplerExpressions(expression.left)) yield { ...expression, left };
    for (const right of generateSimplerExpressions(expression.right)) yield { ...expression, right };
  } else if (expression.kind === 'variable') {
    yield createNumber(1);
    if (expression.index)
      for (const index of generateSimplerExpressions(expression.index)) yield { ...expression, index };
  } else if (expression.kind === 'number' && expression.value > 99) yield createNumber(3);
}

function* simplifyExpressions(program: Program): Generator<Program> {
  for (const statement of listStatements(program)) {
    const operands = getOperands(statement);
    for (const [i, operand] of operands.entries()) {
      for (const other of generateSimplerExpressions(operand))
        yield replaceStatement(program, statement, [replaceOperands(statement, operands.with(i, other))]);
    }
  }
}

/**
 * Replaces each identifier that is itself a tested feature with one of `PLAIN_NAMES`, since the name may cause the
 * failure.
 */
function* renameIdentifiers(program: Program): Generator<Program> {
  const names = listRoutines(program).flatMap(({ parameters, variables, procedures }) =>
    [...parameters, ...variables, ...procedures].map(({ name }) => name),
  );
  const text = printProgram(program);
  const plainName = PLAIN_NAMES.find((name) => !new RegExp(`\\b${name}\\b`).test(text));
  for (const name of new Set(plainName ? names : [])) {
    const getRenamedText = (): string => text.replace(new RegExp(`\\b${name}\\b`, 'g'), plainName!);
    if (getNameFeatures(name).length > 0) yield parseProgram(createSourceFile('', getRenamedText())).program!;
  }
}

export const REDUCTION_PASSES: readonly ReductionPass[] = [
  deleteStatements,
  unwrapBlocks,
  inlineCalls,
  simplifyDeclarations,
  dropParameters,
  propagateAssignments,
  simplifyExpressions,
  renameIdentifiers,
];
