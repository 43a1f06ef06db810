import type { VariableAccess, Expression, Program, Routine, Statement } from './tree.js';

export function createNumber(value: number): Expression {
  return { kind: 'number', value };
}

export function createWrite(value: Expression): Statement {
  return { kind: 'write', value };
}

export function listRoutines(routine: Routine): Routine[] {
  return [routine, ...routine.procedures.flatMap(listRoutines)];
}

export function getNestedBlocks(statement: Statement): readonly (readonly Statement[])[] {
  if (statement.kind === 'if') return [statement.then, statement.else];
  return statement.kind === 'while' ? [statement.body] : [];
}

/** Returns `statements` and all statements nested in them, in source order. */
export function flattenStatements(statements: readonly Statement[]): Statement[] {
  return statements.flatMap((statement) => [statement, ...getNestedBlocks(statement).flatMap(flattenStatements)]);
}

export function listStatements(program: Program): Statement[] {
  return listRoutines(program).flatMap(({ body }) => flattenStatements(body));
}

/** Returns the top-level expressions of `statement`, including assignment and `read` targets. */
export function getOperands(statement: Statement): readonly Expression[] {
  switch (statement.kind) {
    case 'assign':
      return [statement.target, statement.value];
    case 'call':
      return statement.args;
    case 'if':
    case 'while':
      return [statement.condition.left, statement.condition.right];
    case 'read':
      return [statement.target];
    case 'write':
      return [statement.value];
    case 'return':
      return [];
  }
}

/** The inverse of `getOperands`. The result must be type-checked, since a `var` argument may have become a value. */
export function replaceOperands(statement: Statement, operands: readonly Expression[]): Statement {
  const [first, second] = operands as [Expression, Expression];
  switch (statement.kind) {
    case 'assign':
      return first.kind === 'variable' ? { ...statement, target: first, value: second } : statement;
    case 'call':
      return { ...statement, args: operands };
    case 'if':
    case 'while':
      return { ...statement, condition: { ...statement.condition, left: first, right: second } };
    case 'read':
      return first.kind === 'variable' ? { ...statement, target: first } : statement;
    case 'write':
      return { ...statement, value: first };
    case 'return':
      return { kind: 'return' };
  }
}

/** Returns `expression` and all its subexpressions, in pre-order. */
export function listSubexpressions(expression: Expression): Expression[] {
  if (expression.kind === 'binary')
    return [expression, ...listSubexpressions(expression.left), ...listSubexpressions(expression.right)];
  return [
    expression,
    ...(expression.kind === 'variable' && expression.index ? listSubexpressions(expression.index) : []),
  ];
}

export function listAccesses(expressions: readonly Expression[]): VariableAccess[] {
  return expressions.flatMap(listSubexpressions).filter((subexpression) => subexpression.kind === 'variable');
}

/** Applies `replace` to every subexpression of `expression`, bottom-up. */
export function mapExpression(expression: Expression, replace: (subexpression: Expression) => Expression): Expression {
  const mapChild = (subexpression: Expression): Expression => mapExpression(subexpression, replace);
  if (expression.kind === 'binary') {
    return replace({ ...expression, left: mapChild(expression.left), right: mapChild(expression.right) });
  }
  const indexed = expression.kind === 'variable' && expression.index;
  return replace(indexed ? { ...expression, index: mapChild(indexed) } : expression);
}

type StatementReplacer = (statement: Statement) => readonly Statement[] | undefined;

/**
 * Replaces each statement for which `replace` returns a list. An empty block becomes `write(0)`, since the grammar
 * forbids empty blocks.
 */
function mapStatements(statements: readonly Statement[], replace: StatementReplacer): Statement[] {
  const mapBlock = (block: readonly Statement[]): Statement[] => mapStatements(block, replace);
  const mapped = statements.flatMap((statement) => {
    const replacement = replace(statement);
    if (replacement) return replacement;
    if (statement.kind === 'if')
      return { ...statement, then: mapBlock(statement.then), else: mapBlock(statement.else) };
    return statement.kind === 'while' ? { ...statement, body: mapBlock(statement.body) } : statement;
  });
  return mapped.length > 0 ? mapped : [createWrite(createNumber(0))];
}

export function mapRoutines(routine: Routine, replace: (routine: Routine) => Routine): Routine {
  const replaced = replace(routine);
  return { ...replaced, procedures: replaced.procedures.map((inner) => mapRoutines(inner, replace)) };
}

export function replaceStatements(program: Program, replace: StatementReplacer): Program {
  return mapRoutines(program, (routine) => ({ ...routine, body: mapStatements(routine.body, replace) }));
}

/** Applies `replace` to the operands of every statement, including nested ones. */
export function mapOperands(
  statements: readonly Statement[],
  replace: (operands: readonly Expression[], statement: Statement) => readonly Expression[],
): Statement[] {
  return statements.map((original) => {
    const statement = replaceOperands(original, replace(getOperands(original), original));
    const mapBlock = (block: readonly Statement[]): Statement[] => mapOperands(block, replace);
    if (statement.kind === 'if')
      return { ...statement, then: mapBlock(statement.then), else: mapBlock(statement.else) };
    return statement.kind === 'while' ? { ...statement, body: mapBlock(statement.body) } : statement;
  });
}

function listReferencedNames({ body, parameters, variables, types, procedures }: Routine): string[] {
  const statements = flattenStatements(body);
  return [
    ...statements.flatMap((statement) => (statement.kind === 'call' ? statement.name : [])),
    ...listAccesses(statements.flatMap(getOperands)).map(({ name }) => name),
    ...[...parameters, ...variables, ...types].flatMap(({ type }) => (type.kind === 'named' ? type.name : [])),
    ...procedures.flatMap((inner) => listReferencedNames(inner).filter((name) => name !== inner.name)),
  ];
}

/** Removes unreferenced types, variables and procedures from `program`, repeating until a fixed point. */
export function removeUnusedDeclarations(program: Program): Program {
  let hasRemoved = false;
  const result = mapRoutines(program, (routine) => {
    const used = new Set(listReferencedNames(routine));
    const filterUsed = <T extends { name: string }>(declarations: readonly T[]): T[] => {
      const kept = declarations.filter(({ name }) => used.has(name));
      hasRemoved ||= kept.length < declarations.length;
      return kept;
    };
    const { types, variables, procedures } = routine;
    return {
      ...routine,
      types: filterUsed(types),
      variables: filterUsed(variables),
      procedures: filterUsed(procedures),
    };
  });
  return hasRemoved ? removeUnusedDeclarations(result) : result;
}
