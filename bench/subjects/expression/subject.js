import * as fc from 'fast-check';

const createNode = (operator, ...operands) => ({ operator, literal: 0, operands });
const createNumber = (literal) => ({ operator: 'Number', literal, operands: [] });
const applyOperator = (operator, ...operands) => fc.tuple(...operands).map((values) => createNode(operator, ...values));
const number = fc.integer({ min: -10, max: 10 }).map(createNumber);
const recursion = { maxDepth: 6, depthIdentifier: 'expression', depthSize: 'medium' };

const { integer, boolean } = fc.letrec((tie) => ({
  integer: fc.oneof(
    recursion,
    number,
    applyOperator('Negate', tie('integer')),
    applyOperator('Add', tie('integer'), tie('integer')),
    applyOperator('Subtract', tie('integer'), tie('integer')),
    applyOperator('If', tie('boolean'), tie('integer'), tie('integer')),
  ),
  boolean: fc.oneof(
    recursion,
    applyOperator('Less', tie('integer'), tie('integer')),
    applyOperator('Equal', tie('integer'), tie('integer')),
    applyOperator('Equal', tie('boolean'), tie('boolean')),
    applyOperator('Not', tie('boolean')),
    applyOperator('And', tie('boolean'), tie('boolean')),
    applyOperator('If', tie('boolean'), tie('boolean'), tie('boolean')),
  ),
}));

export const arbitrary = fc.tuple(fc.oneof(integer, boolean));

/** For each operator, the sort of its result by the sorts of its operands, and its meaning. */
const OPERATORS = {
  Number: [{ '': 'i' }],
  Negate: [{ i: 'i' }, (a) => 0 - a],
  Add: [{ ii: 'i' }, (a, b) => a + b],
  Subtract: [{ ii: 'i' }, (a, b) => a - b],
  Less: [{ ii: 'b' }, (a, b) => Number(a < b)],
  Equal: [{ ii: 'b', bb: 'b' }, (a, b) => Number(a === b)],
  Not: [{ b: 'b' }, (a) => 1 - a],
  And: [{ bb: 'b' }, (a, b) => a * b],
  If: [{ bii: 'i', bbb: 'b' }, (a, b, c) => (a ? b : c)],
};
const getSort = ({ operator, operands }) => OPERATORS[operator][0][operands.map(getSort).join('')] ?? '?';
const getValue = ({ operator, literal, operands }) => OPERATORS[operator][1]?.(...operands.map(getValue)) ?? literal;

export const pre = (expression) => getSort(expression) !== '?';

export const oracle = ([expression], [result]) => result === getValue(expression);

const [one, two] = [1, 2].map(createNumber);
const [truth, falsehood] = [createNode('Less', one, two), createNode('Less', two, one)];
const negate = (operand) => createNode('Negate', operand);
const not = (operand) => createNode('Not', operand);

export const faults = [
  ['easy', 'addTerms(b, -sign,', 'addTerms(b, sign,', [createNode('Subtract', one, one)]],
  ['easy', '? 1 : 2]', '? 2 : 1]', [createNode('If', truth, one, two)]],
  ['boundary', 'getValue(a) < getValue(b)', 'getValue(a) <= getValue(b)', [createNode('Less', one, one)]],
  ['boundary', 'getValue(a) >= getValue(b)', 'getValue(a) > getValue(b)', [not(createNode('Less', one, one))]],
  ['shape', 'addTerms(a, -sign,', 'addTerms(a, -1,', [negate(negate(one))]],
  ['shape', 'addTerms(b, -sign,', 'addTerms(b, -1,', [negate(createNode('Subtract', one, one))]],
  ['shape', 'testCondition(a, !isNegated,', 'testCondition(a, true,', [not(not(truth))]],
  ['shape', 'left || right', 'left && right', [not(createNode('And', truth, falsehood))]],
  ['shape', '? b : c, isNegated,', '? b : c, false,', [not(createNode('If', truth, truth, truth))]],
  [
    'internal',
    "'Number') return literal",
    "'Number') return depth > 10 ? 0 : literal",
    [Array.from({ length: 10 }).reduce(negate, one)],
  ],
];
