import { and, getConjuncts, operation } from '../../../logic/terms/build.js';
import type { Term, Variable } from '../../../logic/terms/term.js';
import { getFreeVariables, substituteVariables } from '../../../logic/terms/traverse.js';
import type { Value } from '../../../logic/values/value.js';
import type { EquivalenceClass } from '../../../snl/paths/equivalence-classes.js';
import type { Relation, RelationRun } from '../../../sofl/specification.js';
import { runSolverSession, solveAssertions, getSolverStepCount } from '../../../solving/smt/solve.js';
import type { SolverResult } from '../../../solving/solver-result.js';
import { isLinear } from './sample-inputs.js';

/** Solver limits: the number of class tuples, the budget factor per query, and the total steps per relation. */
const MAX_MAPPINGS = 300;
const QUERY_BUDGET_FACTOR = 0.1;
const MAX_SOLVER_STEPS = 600_000;

/** A relation run restricted to one class: its path condition, its domain, and its results as terms over its inputs. */
export interface SymbolicRun {
  readonly condition: Term;
  readonly domain: Term;
  readonly results: readonly (readonly [Variable, Term])[] | undefined;
}

/**
 * Returns undefined unless all inputs are integers, since only those can be substituted for the class's input
 * variables.
 */
export function createSymbolicRun(
  equivalenceClass: EquivalenceClass,
  { inputVariables, resultVariables }: RelationRun,
  rest: boolean,
): SymbolicRun | undefined {
  const hasIntegerInputs =
    inputVariables.every(({ type }) => type.kind === 'int') &&
    equivalenceClass.inputs.every(({ type }) => type === 'integer');
  if (!hasIntegerInputs || equivalenceClass.inputs.length > inputVariables.length) return undefined;
  const inputs = new Map(
    equivalenceClass.inputs.map(({ variable }, i): [Variable, Term] => [
      variable,
      { kind: 'variable', variable: inputVariables[i]!, type: variable.type },
    ]),
  );
  const outputs = equivalenceClass.outputs.map(({ term }) => substituteVariables(term, inputs));
  const scalarResults = rest ? resultVariables.slice(0, -1) : resultVariables;
  const matchesSignature =
    (rest ? outputs.length >= scalarResults.length : outputs.length === scalarResults.length) &&
    equivalenceClass.outputs.every(({ type }) => type === 'integer') &&
    resultVariables.every(
      ({ type }, i) => (i < scalarResults.length ? type : 'of' in type ? type.of : type).kind === 'int',
    );
  const terms = resultVariables.map(({ type }, i) =>
    i < scalarResults.length ? outputs[i]! : operation('seq', type, ...outputs.slice(i)),
  );
  return {
    condition: substituteVariables(equivalenceClass.condition, inputs),
    // Dropping nonlinear conjuncts over-approximates the domain, which is sound for a proof and much cheaper to solve.
    domain: substituteVariables(and(...getConjuncts(equivalenceClass.domain).filter(isLinear)), inputs),
    results: matchesSignature ? resultVariables.map((result, i) => [result, terms[i]!]) : undefined,
  };
}

function computeCartesianProduct<T>(lists: readonly (readonly T[])[]): T[][] {
  return lists.reduce<T[][]>((tuples, list) => tuples.flatMap((tuple) => list.map((item) => [...tuple, item])), [[]]);
}

/** For each tuple of classes, solves for inputs that satisfy `pre`, and for inputs that also violate `post`. */
export function solveMappings(
  { pre, post }: Relation,
  variables: readonly Variable[],
  symbolicRuns: readonly (readonly SymbolicRun[])[],
): { models: (readonly Value[])[]; proved: boolean } {
  const models: (readonly Value[])[] = [];
  if (symbolicRuns[0]!.length ** symbolicRuns.length > MAX_MAPPINGS) return { models, proved: false };
  const stepLimit = getSolverStepCount() + MAX_SOLVER_STEPS;
  const options = { preferSmall: true, budgetFactor: QUERY_BUDGET_FACTOR };
  const isUnsatisfiable = (runQuery: () => SolverResult): boolean => {
    const solverResult = getSolverStepCount() < stepLimit ? runQuery() : undefined;
    if (solverResult?.kind === 'sat') models.push(solverResult.values);
    return solverResult?.kind === 'unsat';
  };
  const proved = runSolverSession(variables, pre, (checkSat) => {
    const proveOnMapping = (mapping: readonly SymbolicRun[]): boolean => {
      const mappingCondition = and(...mapping.flatMap(({ condition, domain }) => [condition, domain]));
      if (isUnsatisfiable(() => checkSat(mappingCondition, options))) return true;
      const outputCondition = substituteVariables(post, new Map(mapping.flatMap(({ results }) => results ?? [])));
      const violationQuery = [
        { term: and(pre, mappingCondition), is: 'true' },
        { term: outputCondition, is: 'untrue' },
      ] as const;
      const isSymbolic = [...getFreeVariables(outputCondition)].every((variable) => variables.includes(variable));
      return isSymbolic && isUnsatisfiable(() => solveAssertions(violationQuery, variables, options));
    };
    return computeCartesianProduct(symbolicRuns).map(proveOnMapping).every(Boolean);
  });
  return { models, proved };
}
