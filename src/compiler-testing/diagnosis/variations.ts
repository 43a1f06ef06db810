// The properties that a diagnosis can confirm, from the most specific to the least.
import type { CheckedProgram, Procedure, Storage } from '../../snl/check/ir.js';
import { INTEGER_RANGE } from '../../snl/check/semantics.js';
import { isScalar } from '../../snl/check/type-layout.js';
import { createNumber, replaceStatements } from '../../snl/syntax/traverse.js';
import type { ArithmeticOperator, BinaryExpression, Expression, Program } from '../../snl/syntax/tree.js';
import { FEATURES, type FeatureId } from '../features/catalog.js';
import { getOperatorFeatures, MIN_LARGE_INTEGER, OPERATIONS } from '../features/usage-helpers.js';
import { getNameFeatures } from '../features/usage.js';
import {
  createNameGenerator,
  expandWholeAssignments,
  flatMapStatements,
  hoistOperands,
  listDeclarations,
  mapArrayTypes,
  mapProcedures,
  renameDeclarations,
  rewriteExpressions,
  rewriteStatements,
  shiftArrayBounds,
  type OperandPosition,
} from '../programs/rewrite-program.js';
import type { TestProgram } from '../programs/test-program.js';
import type { IoValue } from '../result.js';
import type { Variant, Variation } from './variation.js';

type Rewrite = (checked: CheckedProgram) => Program;

function createVariation(
  id: string,
  description: Variation['description'],
  features: readonly FeatureId[],
  ...rewrites: Rewrite[]
): Variation {
  const createVariants = ({ checked }: TestProgram): Iterable<Variant> =>
    rewrites.values().map((rewrite) => ({ program: rewrite(checked) }));
  return { id, description, features, createVariants };
}

function markIdentifying(variation: Variation): Variation {
  return { ...variation, identifiesCause: true };
}

function createLowBoundVariation(low: number): Variation {
  const describeBounds = ({ checked }: TestProgram): string => {
    const bounds = new Set<number>();
    mapArrayTypes(checked.main.source, (type) => (bounds.add(type.low), type));
    bounds.delete(low);
    return `an array whose low bound is ${[...bounds].join(' or ')} rather than ${low}`;
  };
  return createVariation(`low-bound-${low}`, describeBounds, ['low-bound', 'array'], (checked) =>
    shiftArrayBounds(checked, low),
  );
}

function renameSelected(
  checked: CheckedProgram,
  isSelected: (item: Storage | Procedure, index: number, all: (Storage | Procedure)[]) => boolean,
): Program {
  const createName = createNameGenerator(checked);
  const selected = checked.procedures.flatMap(listDeclarations).filter(isSelected);
  return renameDeclarations(checked, new Map(selected.map((item) => [item, createName()])));
}

const NAME_VARIATIONS = (
  ['c-name', 'mips-name', 'label-name', 'keyword-prefix', 'long-name', 'letter-case'] as const
).map((id) =>
  createVariation(id, FEATURES[id].name, [id], (checked) =>
    renameSelected(checked, ({ source }) => getNameFeatures(source.name).includes(id)),
  ),
);

function replaceConstants(replace: (value: number) => number): Rewrite {
  return (checked) =>
    rewriteExpressions(checked, (node) => (node.kind === 'number' ? createNumber(replace(node.value)) : node));
}

/** Creates a variation that applies `replace` to the inputs of the runs that read or write a value that it changes. */
function createValueVariation(
  id: string,
  description: string,
  features: readonly FeatureId[],
  isSelected: (value: number) => boolean,
  replace: (value: number) => number,
): Variation {
  const hasValue = (values: readonly IoValue[]): boolean => values.some((v) => typeof v === 'number' && isSelected(v));
  const replaceValue = (value: IoValue): IoValue => (typeof value === 'number' ? replace(value) : value);
  return {
    id,
    description,
    features,
    createVariants: ({ runs }) => [
      {
        inputs: runs.map(({ input, expected }) =>
          hasValue([...input, ...expected]) ? input.map(replaceValue) : input,
        ),
      },
    ],
  };
}

const POSITION_NAMES = {
  write: 'the argument of write',
  call: "a procedure's argument",
  index: 'an index',
  left: 'the left operand',
  right: 'the right operand',
} satisfies Partial<Record<OperandPosition, string>>;

const OPERAND_KINDS: readonly (readonly [string, FeatureId[], (operand: Expression) => boolean])[] = [
  ['a record field', ['record'], (operand) => operand.kind === 'variable' && operand.field !== undefined],
  ['an array element', ['array'], (operand) => operand.kind === 'variable' && operand.index !== undefined],
  ['a literal', ['literal-operand'], ({ kind }) => kind === 'number'],
  ['a compound expression', [], ({ kind }) => kind === 'binary'],
];

/** The smoke test writes literals, so that combination is known to work. */
const OPERAND_VARIATIONS = OPERAND_KINDS.flatMap(([kindName, features, isKind]) =>
  Object.entries(POSITION_NAMES).map(([position, positionName]) => {
    const description = `${kindName} as ${positionName}`;
    return createVariation(description, description, features, (checked) =>
      hoistOperands(checked, (operand, actualPosition) => actualPosition === position && isKind(operand)),
    );
  }),
).filter(({ id }) => id !== `a literal as ${POSITION_NAMES.write}`);

function createOperatorVariation(
  op: ArithmeticOperator,
  ...replacements: ((node: BinaryExpression) => Expression)[]
): Variation {
  const rewrites = replacements.map(
    (replace): Rewrite =>
      (checked) =>
        rewriteExpressions(checked, (node) => (node.kind === 'binary' && node.op === op ? replace(node) : node)),
  );
  return createVariation(op, `the operator ${op}`, [OPERATIONS[op]], ...rewrites);
}

function createComparisonVariation(op: '<' | '=', feature: FeatureId): Variation {
  return createVariation(op, `the comparison ${op}`, [feature], (checked) =>
    rewriteStatements(checked, (statement) =>
      'condition' in statement
        ? { ...statement, condition: { ...statement.condition, op: op === '<' ? '=' : '<' } }
        : statement,
    ),
  );
}

function addDummyParameters(checked: CheckedProgram): Program {
  const createName = createNameGenerator(checked);
  return mapProcedures(checked, ({ source: { parameters, body }, parent }) => ({
    parameters:
      parent && parameters.length === 0
        ? [{ name: createName(), type: { kind: 'integer' }, byReference: false }]
        : parameters,
    body: flatMapStatements(body, (call) =>
      call.kind === 'call' && call.args.length === 0 ? { ...call, args: [createNumber(3)] } : call,
    ),
  }));
}

function setPassingMode(isReference: (parameter: Storage) => boolean): Rewrite {
  return (checked) =>
    mapProcedures(checked, ({ source, parameters }) => ({
      parameters: source.parameters.map((item, i) => ({ ...item, byReference: isReference(parameters[i]!) })),
    }));
}

const CHAIN_FEATURES: readonly FeatureId[] = ['subtraction-chain', 'division-chain'];

// prettier-ignore
export const VARIATIONS: readonly Variation[] = [
  ...[
    createLowBoundVariation(0),
    createLowBoundVariation(1),
    createVariation('high-bound', "an array's last element", ['array'], ({ main }) => mapArrayTypes(main.source, (type) => ({ ...type, high: type.high + 1 }))),
    ...NAME_VARIATIONS,
    createVariation('chain', 'operators of equal precedence without parentheses', CHAIN_FEATURES, (checked) =>
      hoistOperands(checked, (_, position, parent) => position === 'left' && !!parent && getOperatorFeatures(parent).some((id) => CHAIN_FEATURES.includes(id)))),
    createValueVariation('minimum', `the value ${INTEGER_RANGE.low}`, ['large-input'], (value) => value === INTEGER_RANGE.low, (value) => (value < -MIN_LARGE_INTEGER ? value + 1 : value)),
    createVariation('large-constant', 'a large constant', ['large-constant'], replaceConstants((value) => (value >= MIN_LARGE_INTEGER ? 100 + (value % 89) : value))),
    createVariation('whole-assignment', 'assigning a whole array or record', ['array-assignment', 'record-assignment'], expandWholeAssignments, (checked) => expandWholeAssignments(checked, true)),
    createVariation('by-value', 'an array or record passed by value', ['array-by-value', 'record-by-value'], setPassingMode(({ byReference, layout }) => byReference || !isScalar(layout))),
    createVariation('return', 'return', ['return', 'return-from-program'], ({ main }) => replaceStatements(main.source, ({ kind }) => (kind === 'return' ? [] : undefined))),
  ].map(markIdentifying),
  createVariation('reused-name', 'one name declared in two scopes', ['shadowing', 'same-procedure-name'], (checked) =>
    renameSelected(checked, ({ source }, i, all) => all.findIndex((other) => other.source.name === source.name) < i)),
  createVariation('no-arguments', 'a call without arguments', ['procedure'], addDummyParameters),
  ...OPERAND_VARIATIONS,
  createValueVariation('negative', 'a negative input', ['negative-input'], (value) => value < 0, (value) => Math.min(Math.abs(value), INTEGER_RANGE.high)),
  createValueVariation('large', 'an input of more than 16 bits', ['large-input'], (value) => Math.abs(value) >= MIN_LARGE_INTEGER, (value) => (Math.abs(value) >= MIN_LARGE_INTEGER ? Math.sign(value) * (100 + (Math.abs(value) % 89)) : value)),
  createVariation('identity', 'an operand that is 0, 1 or a power of two', ['identity'], (checked) =>
    rewriteExpressions(checked, (node) => {
      if (node.kind !== 'binary' || !getOperatorFeatures(node).includes('identity')) return node;
      const replaceLiteral = (operand: Expression): Expression => (operand.kind === 'number' ? createNumber(2 * operand.value + 3) : operand);
      return { ...node, left: replaceLiteral(node.left), right: replaceLiteral(node.right) };
    })),
  createVariation('var-parameter', 'a var parameter', ['var-parameter'], setPassingMode(({ byReference, layout }) => byReference && !isScalar(layout))),
  createOperatorVariation('*', (node) => ({ ...node, op: '+' })),
  createOperatorVariation('/', (node) => ({ ...node, op: '-' })),
  createOperatorVariation('-', (node) => ({ ...node, op: '+' })),
  createOperatorVariation('+', (node) => ({ ...node, op: '-' }), (node) => ({ ...node, op: '-', right: { ...node, op: '-', left: createNumber(0) } })),
  createComparisonVariation('=', 'equality'),
  createComparisonVariation('<', 'if'),
];
