import { toStrictGrammar } from './strict-grammar.js';
import type { Condition, Declaration, Expression, Program, Routine, Statement, TypeExpression } from './tree.js';

const PRECEDENCE = { '+': 1, '-': 1, '*': 2, '/': 2 };

/**
 * Prints `expression` with the minimum parentheses for left-associative operators. `outerPrecedence` is the precedence
 * that its context requires.
 */
export function printExpression(expression: Expression, outerPrecedence: number = 0): string {
  switch (expression.kind) {
    case 'number':
      return String(expression.value);
    case 'character':
      return `'${expression.value}'`;
    case 'variable': {
      const { name, field, index } = expression;
      return `${name}${field === undefined ? '' : `.${field}`}${index ? `[${printExpression(index)}]` : ''}`;
    }
    case 'binary': {
      const { op, left, right } = expression;
      const text = `${printExpression(left, PRECEDENCE[op])} ${op} ${printExpression(right, PRECEDENCE[op] + 1)}`;
      return PRECEDENCE[op] < outerPrecedence ? `(${text})` : text;
    }
  }
}

export function printCondition({ op, left, right }: Condition): string {
  return `${printExpression(left)} ${op} ${printExpression(right)}`;
}

/** Prints a simple statement in full, or the first line of a compound statement. */
export function printStatementHead(statement: Statement): string {
  switch (statement.kind) {
    case 'assign':
      return `${printExpression(statement.target)} := ${printExpression(statement.value)}`;
    case 'call':
      return `${statement.name}(${statement.args.map((arg) => printExpression(arg)).join(', ')})`;
    case 'if':
      return `if ${printCondition(statement.condition)} then`;
    case 'while':
      return `while ${printCondition(statement.condition)} do`;
    case 'read':
      return `read(${printExpression(statement.target)})`;
    case 'write':
      return `write(${printExpression(statement.value)})`;
    case 'return':
      return 'return';
  }
}

function printType(type: TypeExpression): string {
  if (type.kind === 'named') return type.name;
  if (type.kind === 'array') return `array [${type.low}..${type.high}] of ${type.of.kind}`;
  return type.kind === 'record' ? `record ${printDeclarations(type.fields).join(' ')} end` : type.kind;
}

/** Prints `declarations`, merging adjacent ones that have the same type. */
function printDeclarations(declarations: readonly Declaration[]): string[] {
  const groups: { type: string; names: string[] }[] = [];
  for (const declaration of declarations) {
    const type = printType(declaration.type);
    if (groups.at(-1)?.type !== type) groups.push({ type, names: [] });
    groups.at(-1)!.names.push(declaration.name);
  }
  return groups.map(({ type, names }) => `${type} ${names.join(', ')};`);
}

function printStatements(statements: readonly Statement[], indent: string): string {
  const texts = statements.map((statement) => {
    const head = indent + printStatementHead(statement);
    const printBlock = (body: readonly Statement[]): string => `\n${printStatements(body, `${indent}  `)}\n${indent}`;
    if (statement.kind === 'if') return `${head}${printBlock(statement.then)}else${printBlock(statement.else)}fi`;
    return statement.kind === 'while' ? `${head}${printBlock(statement.body)}endwh` : head;
  });
  return texts.join(';\n');
}

function printRoutine(head: string, routine: Routine, indent: string, innerIndent: string): string {
  const printSection = (keyword: string, lines: readonly string[]): string[] =>
    lines.map((line, i) => `${indent}${i === 0 ? keyword : ' '.repeat(keyword.length)} ${line}`);
  const types = routine.types.map(({ name, type }) => `${name} = ${printType(type)};`);
  const procedures = routine.procedures.map((procedure) => {
    const parameters = procedure.parameters.map(
      ({ name, type, byReference }) => `${byReference ? 'var ' : ''}${printType(type)} ${name}`,
    );
    const heading = `procedure ${procedure.name}(${parameters.join('; ')});`;
    return printRoutine(heading, procedure, innerIndent, `${innerIndent}  `);
  });
  return [
    indent + head,
    ...printSection('type', types),
    ...printSection('var', printDeclarations(routine.variables)),
    ...procedures,
    `${indent}begin`,
    printStatements(routine.body, `${indent}  `),
    `${indent}end`,
  ].join('\n');
}

/**
 * Prints `program` as ASCII text in the strict grammar. Character literals are kept, because the strict grammar has no
 * equivalent.
 */
export function printProgram(program: Program): string {
  const strict = toStrictGrammar(program);
  return `${printRoutine(`program ${strict.name}`, strict, '', '')}.\n`;
}
