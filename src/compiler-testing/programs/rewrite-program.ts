// Scope-aware rewrites of a checked program. Each result must be type-checked again.
import type { CheckedProgram, Procedure, Storage } from '../../snl/check/ir.js';
import type { TypeLayout } from '../../snl/check/type-layout.js';
import { printExpression, printProgram } from '../../snl/syntax/print.js';
import {
  createNumber,
  getOperands,
  mapExpression,
  mapOperands,
  mapRoutines,
  replaceOperands,
} from '../../snl/syntax/traverse.js';
import type {
  ArrayType,
  Declaration,
  Expression,
  Program,
  Routine,
  Statement,
  TypeExpression,
  VariableAccess,
} from '../../snl/syntax/tree.js';
import { resolveCallee, resolveStorage } from '../features/usage-helpers.js';

/** Applies `getChange` to every routine, with the `Procedure` that resolves its names. */
export function mapProcedures(
  { main }: CheckedProgram,
  getChange: (procedure: Procedure) => Partial<Routine>,
): Program {
  const mapProcedure = (procedure: Procedure): Routine => ({
    ...procedure.source,
    ...getChange(procedure),
    procedures: procedure.procedures.map(mapProcedure),
  });
  return mapProcedure(main);
}

/** Applies `replace` to every statement, innermost first. */
export function flatMapStatements(
  statements: readonly Statement[],
  replace: (statement: Statement) => Statement | readonly Statement[],
): Statement[] {
  const mapBlock = (block: readonly Statement[]): Statement[] => flatMapStatements(block, replace);
  return statements.flatMap((statement) => {
    if (statement.kind === 'if')
      return replace({ ...statement, then: mapBlock(statement.then), else: mapBlock(statement.else) });
    return replace(statement.kind === 'while' ? { ...statement, body: mapBlock(statement.body) } : statement);
  });
}

/** Applies `replace` to every subexpression of `statements`, bottom-up. */
export function substituteInStatements(
  statements: readonly Statement[],
  replace: (subexpression: Expression) => Expression,
): Statement[] {
  return mapOperands(statements, (operands) => operands.map((operand) => mapExpression(operand, replace)));
}

export function rewriteExpressions(
  checked: CheckedProgram,
  replace: (subexpression: Expression, procedure: Procedure) => Expression,
): Program {
  return mapProcedures(checked, (procedure) => ({
    body: substituteInStatements(procedure.source.body, (subexpression) => replace(subexpression, procedure)),
  }));
}

export function rewriteStatements(
  checked: CheckedProgram,
  replace: (statement: Statement, procedure: Procedure) => Statement | readonly Statement[],
): Program {
  return mapProcedures(checked, (procedure) => ({
    body: flatMapStatements(procedure.source.body, (statement) => replace(statement, procedure)),
  }));
}

export function getAccessLayout({ name, field, index }: VariableAccess, procedure: Procedure): TypeLayout {
  const { layout } = resolveStorage(procedure, name)!;
  const selected = layout.kind === 'record' && field !== undefined ? layout.fields.get(field)!.layout : layout;
  return selected.kind === 'array' && index ? selected.of : selected;
}

/** Returns a generator of identifiers that do not occur in `checked`. */
export function createNameGenerator({ main }: CheckedProgram): () => string {
  let [count, usedNames]: [number, Set<string> | undefined] = [0, undefined];
  return () => {
    usedNames ??= new Set(printProgram(main.source).match(/\w+/g));
    while (usedNames.has(`h${++count}`));
    return `h${count}`;
  };
}

/** Renames each variable, parameter and procedure that is a key of `newNames`, with all references to it. */
export function renameDeclarations(
  checked: CheckedProgram,
  newNames: ReadonlyMap<Storage | Procedure | undefined, string>,
): Program {
  return mapProcedures(checked, (procedure) => {
    const { source } = procedure;
    const getVariableName = (name: string): string => newNames.get(resolveStorage(procedure, name)) ?? name;
    const renameVariable = <T extends { readonly name: string }>(item: T): T => ({
      ...item,
      name: getVariableName(item.name),
    });
    const body = substituteInStatements(source.body, (item) =>
      item.kind === 'variable' ? renameVariable(item) : item,
    );
    return {
      name: newNames.get(procedure) ?? source.name,
      parameters: source.parameters.map(renameVariable),
      variables: source.variables.map(renameVariable),
      body: flatMapStatements(body, (item) =>
        item.kind === 'call' ? { ...item, name: newNames.get(resolveCallee(procedure, item.name)) ?? item.name } : item,
      ),
    };
  });
}

/** Returns the variables, parameters and procedures that `procedure` declares. */
export function listDeclarations({ parameters, variables, procedures }: Procedure): (Storage | Procedure)[] {
  return [...parameters, ...variables, ...procedures];
}

export function mapArrayTypes(program: Program, replace: (type: ArrayType) => ArrayType): Program {
  const mapType = (type: TypeExpression): TypeExpression => {
    if (type.kind === 'record') return { ...type, fields: type.fields.map(mapDeclaration) };
    return type.kind === 'array' ? replace(type) : type;
  };
  const mapDeclaration = <T extends Declaration>(item: T): T => ({ ...item, type: mapType(item.type) });
  return mapRoutines(program, (routine) => ({
    ...routine,
    types: routine.types.map(mapDeclaration),
    parameters: routine.parameters.map(mapDeclaration),
    variables: routine.variables.map(mapDeclaration),
  }));
}

/** Gives every array the low bound `low`, and adjusts the indexes so that the program's behaviour is unchanged. */
export function shiftArrayBounds(checked: CheckedProgram, low: number): Program {
  const shifted = rewriteExpressions(checked, (access, procedure) => {
    if (access.kind !== 'variable' || !access.index) return access;
    const array = getAccessLayout({ ...access, index: undefined }, procedure);
    const offset = array.kind === 'array' ? low - array.low : 0;
    if (access.index.kind === 'number') return { ...access, index: createNumber(access.index.value + offset) };
    const right = createNumber(Math.abs(offset));
    return offset === 0
      ? access
      : { ...access, index: { kind: 'binary', op: offset > 0 ? '+' : '-', left: access.index, right } };
  });
  return mapArrayTypes(shifted, (type) => ({ ...type, low, high: type.high - type.low + low }));
}

export type OperandPosition = 'left' | 'right' | 'index' | 'write' | 'call' | 'other';
/** `parent` is the expression that contains `operand`, if `operand` is not at the top level of its statement. */
export type OperandFilter = (operand: Expression, position: OperandPosition, parent?: Expression) => boolean;

/** Assigns each scalar operand that satisfies `isSelected` to a new variable, and uses that variable in its place. */
export function hoistOperands(checked: CheckedProgram, isSelected: OperandFilter): Program {
  const createName = createNameGenerator(checked);
  return mapProcedures(checked, (procedure) => {
    const variables = new Map<string, Declaration>();
    // Statements share the new variables, so that few are added.
    const rewriteStatement = (statement: Statement): Statement[] => {
      const assignments: Statement[] = [];
      const hoistOperand = (operand: Expression, position: OperandPosition, parent?: Expression): Expression => {
        const value = rewriteChildren(operand);
        const type = operand.kind === 'variable' ? getAccessLayout(operand, procedure).kind : 'integer';
        if (
          type === 'array' ||
          type === 'record' ||
          operand.kind === 'character' ||
          !isSelected(operand, position, parent)
        )
          return value;
        const { name } = variables.getOrInsertComputed(`${type} ${assignments.length}`, () => ({
          name: createName(),
          type: { kind: type },
        }));
        const target = { kind: 'variable', name } as const;
        assignments.push({ kind: 'assign', target, value });
        return target;
      };
      const rewriteChildren = (node: Expression): Expression => {
        if (node.kind === 'binary')
          return {
            ...node,
            left: hoistOperand(node.left, 'left', node),
            right: hoistOperand(node.right, 'right', node),
          };
        return node.kind === 'variable' && node.index
          ? { ...node, index: hoistOperand(node.index, 'index', node) }
          : node;
      };
      const getPosition = (i: number): OperandPosition => {
        if ('condition' in statement) return i === 0 ? 'left' : 'right';
        const isValue =
          statement.kind === 'call' && !resolveCallee(procedure, statement.name)!.parameters[i]!.byReference;
        return isValue || statement.kind === 'write' ? statement.kind : 'other';
      };
      const operands = getOperands(statement).map((operand, i) => hoistOperand(operand, getPosition(i)));
      const rewritten = replaceOperands(statement, operands);
      return [
        ...assignments,
        rewritten.kind === 'while' ? { ...rewritten, body: [...rewritten.body, ...assignments] } : rewritten,
      ];
    };
    const body = flatMapStatements(procedure.source.body, rewriteStatement);
    return { body, variables: [...procedure.source.variables, ...variables.values()] };
  });
}

/** Replaces each assignment of a whole array or record with one assignment for each scalar component. With `skipsUnmentioned`, it omits the components that occur nowhere else, since they may be uninitialized. */
export function expandWholeAssignments(checked: CheckedProgram, skipsUnmentioned: boolean = false): Program {
  const text = skipsUnmentioned && printProgram(checked.main.source);
  const listComponents = (access: VariableAccess, layout: TypeLayout): VariableAccess[] => {
    if (layout.kind === 'record')
      return [...layout.fields].flatMap(([field, item]) => listComponents({ ...access, field }, item.layout));
    return layout.kind === 'array'
      ? Array.from({ length: layout.size }, (_, i) => ({ ...access, index: createNumber(layout.low + i) }))
      : [access];
  };
  return rewriteStatements(checked, (statement, procedure) => {
    if (statement.kind !== 'assign' || statement.value.kind !== 'variable') return statement;
    const [targets, values] = [statement.target, statement.value].map((access) =>
      listComponents(access, getAccessLayout(access, procedure)),
    );
    const assignments = targets!.map((target, i) => ({ kind: 'assign', target, value: values![i]! }) as const);
    return assignments.filter(({ value }) => !text || text.includes(printExpression(value)));
  });
}
