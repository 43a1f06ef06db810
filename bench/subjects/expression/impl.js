// Sums are flattened, and a negated comparison is evaluated directly.
function addTerms(expression, sign, depth) {
  const {
    operator,
    operands: [a, b],
  } = expression;
  if (operator === 'Negate') return addTerms(a, -sign, depth + 1);
  if (operator === 'Add') return addTerms(a, sign, depth + 1) + addTerms(b, sign, depth + 1);
  if (operator === 'Subtract') return addTerms(a, sign, depth + 1) + addTerms(b, -sign, depth + 1);
  return sign * computeValue(expression, depth);
}

function testCondition(expression, isNegated, depth) {
  const {
    operator,
    operands: [a, b, c],
  } = expression;
  const getValue = (operand) => computeValue(operand, depth + 1);
  if (operator === 'Not') return testCondition(a, !isNegated, depth + 1);
  if (operator === 'Less') return isNegated ? getValue(a) >= getValue(b) : getValue(a) < getValue(b);
  if (operator === 'Equal') return (getValue(a) === getValue(b)) !== isNegated;
  if (operator === 'If') return testCondition(getValue(a) ? b : c, isNegated, depth + 1);
  const [left, right] = [a, b].map((operand) => testCondition(operand, isNegated, depth + 1));
  return isNegated ? left || right : left && right;
}

function computeValue(expression, depth) {
  const { operator, literal, operands } = expression;
  if (operator === 'Number') return literal;
  if (operator === 'If') return computeValue(operands[testCondition(operands[0], false, depth + 1) ? 1 : 2], depth + 1);
  if (['Negate', 'Add', 'Subtract'].includes(operator)) return addTerms(expression, 1, depth) + 0;
  return Number(testCondition(expression, false, depth));
}

export function evaluate(expression) {
  return computeValue(expression, 1);
}
