import { evaluateTerm } from '../../src/logic/evaluate.js';
import { printValue } from '../../src/logic/terms/print.js';
import { getInputVariables, getResultVariables } from '../../src/sofl/specification.js';
import { loadSpecificationText, parseProcess } from '../support/sofl.js';

export const getDiagnosticCodes = (text) => loadSpecificationText(text).diagnostics.map(({ code }) => code);

export const getProcessStatuses = (text) =>
  Object.fromEntries(loadSpecificationText(text).processes.map(({ name, status }) => [name, status]));

/** Returns the lowered term of `expression`, with `declarations` and the parameters `inputs` in scope. */
export function lowerExpression(expression, declarations = '', inputs = '') {
  return parseProcess(
    `${declarations} process Probe(${inputs}) y: universal post y = (${expression}) end_process;`,
    'Probe',
  ).post.args[1];
}

/** Evaluates the closed `expression` and prints its value in SOFL syntax. */
export function evaluateExpression(expression, declarations = '') {
  const term = lowerExpression(expression, declarations);
  const value = evaluateTerm(term, new Map());
  return value === undefined ? 'undefined' : printValue(value, term.type);
}

/** Evaluates `term` with the variables of `process` bound by name to `values`. */
export function evaluateProcessTerm(process, term, values) {
  const variables = [...getInputVariables(process), ...getResultVariables(process)];
  return evaluateTerm(term, new Map(variables.map((variable) => [variable, values[variable.name]])));
}
