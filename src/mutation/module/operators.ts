// The mutation operators for JavaScript and TypeScript.
import type { CallExpression, Node } from 'oxc-parser';
import { getDottedName, getStaticKey, unwrapExpression } from '../../targets/module/syntax.js';
import type { MutationOperator } from '../mutant.js';

/** The replacement of a node. An empty `replacement` deletes a statement. */
export interface NodeMutation {
  readonly operator: MutationOperator;
  readonly replacement: string;
}

type Replacements = Readonly<Record<string, readonly string[]>>;

// prettier-ignore
const ARITHMETIC_REPLACEMENTS: Replacements = {
  '+': ['-'], '-': ['+'], '*': ['/'], '/': ['*'], '%': ['*'], '**': ['*'],
  '&': ['|'], '|': ['&'], '^': ['&'], '<<': ['>>'], '>>': ['<<'], '>>>': ['<<'],
};
// prettier-ignore
const RELATIONAL_REPLACEMENTS: Replacements = {
  '<': ['<=', '>='], '<=': ['<', '>'], '>': ['>=', '<='], '>=': ['>', '<'],
  '===': ['!=='], '!==': ['==='], '==': ['!='], '!=': ['=='],
};
const LOGICAL_REPLACEMENTS: Replacements = { '&&': ['||'], '||': ['&&'], '??': ['&&'] };

// prettier-ignore
const OPPOSITE_METHODS: ReadonlyMap<string, string> = new Map(
  [
    ['min', 'max'], ['floor', 'ceil'], ['every', 'some'], ['startsWith', 'endsWith'], ['toUpperCase', 'toLowerCase'],
    ['trimStart', 'trimEnd'], ['padStart', 'padEnd'], ['push', 'unshift'], ['pop', 'shift'], ['indexOf', 'lastIndexOf'],
    ['find', 'findLast'], ['findIndex', 'findLastIndex'], ['union', 'intersection'],
  ].flatMap(([a, b]): [string, string][] => [[a!, b!], [b!, a!]]),
);
/** A call of one of these methods is replaced by its receiver. */
const REMOVABLE_METHODS = new Set([
  'filter',
  'slice',
  'sort',
  'toSorted',
  'reverse',
  'toReversed',
  'trim',
  'substring',
]);
/** A call of one of these functions is replaced by its argument. */
const REMOVABLE_FUNCTIONS = new Set(['Math.abs', 'Math.round', 'Math.trunc']);
const DELETABLE_STATEMENTS = new Set([
  'ExpressionStatement',
  'ReturnStatement',
  'ThrowStatement',
  'BreakStatement',
  'ContinueStatement',
]);

function createMutations(operator: MutationOperator, replacements: readonly string[] = []): NodeMutation[] {
  return replacements.map((replacement) => ({ operator, replacement }));
}

function isStringLiteral(node: Node): boolean {
  return node.type === 'TemplateLiteral' || (node.type === 'Literal' && typeof node.value === 'string');
}

function mutateLiteral(node: Node & { type: 'Literal' }): NodeMutation[] {
  if ('regex' in node) {
    const { pattern, flags } = node.regex;
    const patterns = [pattern.replace(/^\^(?=.)/, ''), pattern.replace(/(?<=[^\\])\$$/, '')];
    return createMutations(
      'regex',
      patterns.filter((other) => other !== pattern).map((other) => `/${other}/${flags}`),
    );
  }
  const { value } = node;
  if (typeof value === 'boolean') return createMutations('boolean', [String(!value)]);
  if (typeof value === 'string') return createMutations('string', [value === '' ? '"mutant"' : '""']);
  if (typeof value === 'bigint') return createMutations('number', [`${value + 1n}n`]);
  if (typeof value !== 'number') return [];
  const neighbours = [value + 1, value - 1].filter((other) => other !== value && Number.isFinite(other));
  // Fifteen digits omit the rounding error of the addition to a fraction.
  const formatted = neighbours.map((other) => String(Number.isInteger(other) ? other : Number(other.toPrecision(15))));
  return createMutations(
    'number',
    formatted.map((text) => (text.startsWith('-') ? `(${text})` : text)),
  );
}

function mutateCall(node: CallExpression, text: string): NodeMutation[] {
  const { callee } = node;
  if (callee.type !== 'MemberExpression' || callee.computed || callee.object.type === 'Super') return [];
  const name = getStaticKey(callee)!;
  const opposite = OPPOSITE_METHODS.get(name);
  if (opposite)
    return createMutations('method', [
      text.slice(node.start, callee.property.start) + opposite + text.slice(callee.property.end, node.end),
    ]);
  if (REMOVABLE_METHODS.has(name))
    return createMutations('method', [text.slice(callee.object.start, callee.object.end)]);
  const [argument] = node.arguments;
  return argument && argument.type !== 'SpreadElement' && REMOVABLE_FUNCTIONS.has(getDottedName(callee) ?? '')
    ? createMutations('method', [`(${text.slice(argument.start, argument.end)})`])
    : [];
}

/** Returns the mutations that make `node` a constant, if `parent` uses it as a condition. */
function mutateCondition(node: Node, parent: Node): NodeMutation[] {
  if (unwrapExpression(node).type === 'Literal') return [];
  if (parent.type === 'LogicalExpression') {
    const inner = unwrapExpression(node);
    const isBoolean =
      inner.type === 'BinaryExpression'
        ? inner.operator in RELATIONAL_REPLACEMENTS
        : inner.type === 'UnaryExpression' && inner.operator === '!';
    return isBoolean && parent.operator !== '??'
      ? createMutations('condition', [String(parent.operator === '&&')])
      : [];
  }
  if (!('test' in parent) || parent.test !== node || parent.type === 'SwitchCase') return [];
  const isLoop = parent.type !== 'IfStatement' && parent.type !== 'ConditionalExpression';
  return createMutations('condition', isLoop ? ['false'] : ['true', 'false']);
}

function mutateOwnSyntax(node: Node, parent: Node, text: string): NodeMutation[] {
  const getText = ({ start, end }: Node): string => text.slice(start, end);
  switch (node.type) {
    case 'BinaryExpression': {
      const { left, right, operator } = node;
      const rewrite = (other: string): string => `${getText(left)} ${other} ${getText(right)}`;
      if (operator === '+' && [left, right].some(isStringLiteral)) return [];
      return [
        ...createMutations('arithmetic', ARITHMETIC_REPLACEMENTS[operator]?.map(rewrite)),
        ...createMutations('relational', RELATIONAL_REPLACEMENTS[operator]?.map(rewrite)),
      ];
    }
    case 'LogicalExpression': {
      const groupOperand = (operand: Node): string =>
        operand.type === 'LogicalExpression' ? `(${getText(operand)})` : getText(operand);
      const replacement = `${groupOperand(node.left)} ${LOGICAL_REPLACEMENTS[node.operator]![0]} ${groupOperand(node.right)}`;
      return createMutations('logical', [parent.type === 'LogicalExpression' ? `(${replacement})` : replacement]);
    }
    case 'AssignmentExpression': {
      const operator = node.operator.slice(0, -1);
      const others = isStringLiteral(node.right)
        ? []
        : (ARITHMETIC_REPLACEMENTS[operator] ?? LOGICAL_REPLACEMENTS[operator]);
      return createMutations(
        'assignment',
        others?.map((other) => `${getText(node.left)} ${other}= ${getText(node.right)}`),
      );
    }
    case 'UpdateExpression': {
      const opposite = node.operator === '++' ? '--' : '++';
      return createMutations('assignment', [
        node.prefix ? opposite + getText(node.argument) : getText(node.argument) + opposite,
      ]);
    }
    case 'UnaryExpression':
      return ['!', '-', '~'].includes(node.operator) ? createMutations('unary', [getText(node.argument)]) : [];
    case 'Literal':
      return mutateLiteral(node);
    case 'TemplateLiteral':
      return parent.type === 'TaggedTemplateExpression' || getText(node) === '``'
        ? []
        : createMutations('string', ['""']);
    case 'ArrayExpression':
      return node.elements.length > 0 ? createMutations('array', ['[]']) : [];
    case 'CallExpression':
      return mutateCall(node, text);
    default:
      return DELETABLE_STATEMENTS.has(node.type) ? createMutations('statement', ['']) : [];
  }
}

/** Returns the mutations of `node`, a child of `parent` in the source `text`. */
export function mutateNode(node: Node, parent: Node, text: string): NodeMutation[] {
  return [...mutateCondition(node, parent), ...mutateOwnSyntax(node, parent, text)];
}
