import type { PathCoverage } from '../coverage/path-coverage.js';
import { getDistance } from '../generation/distance.js';
import { compileTerm } from '../logic/evaluate.js';
import { EvaluationLimitError } from '../logic/limits.js';
import { getConjuncts, isComparison, isOperation } from '../logic/terms/build.js';
import { printTerm } from '../logic/terms/print.js';
import type { Operation, Term } from '../logic/terms/term.js';
import { compareNumbers, isNum } from '../logic/values/number.js';
import type { Value } from '../logic/values/value.js';
import type { Scenario, ScenarioForm } from '../scenarios/scenario.js';
import { getLineNumber } from '../source/source-file.js';
import type { ReportData, VibrationData } from './result.js';

const MAX_POINTS = 6000;
const ATOMS_PER_SCENARIO = 3;

export interface CaseSample {
  readonly case: number;
  readonly scenario: Scenario;
  readonly inputValues: readonly Value[];
  readonly paths: readonly number[];
  readonly failed: boolean;
}

function collectComparisons(term: Term): Operation[] {
  if (isComparison(term)) return [term];
  return isOperation(term, 'and', 'or', 'not', '=>') ? term.args.flatMap(collectComparisons) : [];
}

/**
 * Returns the distance at each of `points` for the first `ATOMS_PER_SCENARIO` comparisons of `scenario` that have more
 * than two distinct distances.
 */
function buildDistanceSeries(form: ScenarioForm, scenario: Scenario, points: readonly CaseSample[]): VibrationData[] {
  const atoms = [...getConjuncts(scenario.guard), form.pre]
    .flatMap(collectComparisons)
    .slice(0, 4 * ATOMS_PER_SCENARIO);
  const series = atoms.map((atom) => {
    const sides = atom.args.map((side) => compileTerm(side, form.inputVariables));
    const measured = points.flatMap(({ case: number, inputValues, paths, failed }) => {
      try {
        const [a, b] = sides.map((side) => side(inputValues));
        if (a === undefined || b === undefined) return [];
        const sign =
          isNum(a) && isNum(b) ? compareNumbers(a, b) * (atom.op.startsWith('<') && atom.op !== '<>' ? -1 : 1) : 1;
        return [{ case: number, distance: sign * getDistance(a, b, atom.args[0]!.type) + 0, paths, failed }];
      } catch (error) {
        if (error instanceof EvaluationLimitError) return [];
        throw error;
      }
    });
    return { scenario: scenario.id, atom: printTerm(atom), points: measured };
  });
  return series
    .filter((atomSeries) => new Set(atomSeries.points.map((point) => point.distance)).size > 2)
    .slice(0, ATOMS_PER_SCENARIO);
}

export function buildReportData(
  form: ScenarioForm,
  points: readonly CaseSample[],
  paths: PathCoverage | undefined,
): ReportData {
  const pointsPerScenario = Math.floor(MAX_POINTS / ATOMS_PER_SCENARIO / Math.max(4, form.scenarios.length));
  const vibrations = form.scenarios.flatMap((scenario) =>
    buildDistanceSeries(
      form,
      scenario,
      points.filter((point) => point.scenario === scenario).slice(0, pointsPerScenario),
    ),
  );
  if (!paths) return { sources: [], branches: [], graphs: [], paths: [], vibrations };
  const { graphs } = paths.flow;
  const sources = [...new Set(graphs.flatMap(({ nodes }) => nodes.map(({ span }) => span.file)))];
  const statuses = paths.getBranchStatuses();
  return {
    sources,
    branches: paths.branches.map(({ label, span: { file, start, end } }, id) => ({
      label,
      status: statuses[id]!,
      source: sources.indexOf(file),
      start,
      end,
    })),
    graphs: graphs.map(({ routine, nodes, edges }) => ({
      routine,
      nodes: nodes.map(({ kind, label, span }) => ({ kind, label, line: getLineNumber(span) })),
      edges: edges.map(({ from, to, branch }) => ({ from, to, branch: branch?.id })),
    })),
    paths: paths.flow.paths.map(({ graph, edges }) => ({ graph, edges })),
    vibrations,
  };
}
