import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileTerm } from '../../../src/logic/evaluate.js';
import { and, or } from '../../../src/logic/terms/build.js';
import { getFreeVariables } from '../../../src/logic/terms/traverse.js';
import { INT } from '../../../src/logic/terms/type.js';
import { buildSnlFlow } from '../../../src/snl/runtime/flow-graph.js';
import { createRunner } from '../../../src/snl/runtime/run.js';
import { BoundedUnrolling } from '../../../src/snl/symbolic/bounded-unrolling.js';
import {
  createConstantInteger,
  type ExpressionBuilder,
  SYMBOLIC_TRUE,
  tryWithinComplexityLimit,
} from '../../../src/snl/symbolic/expression-builder.js';
import { LoopAbstraction } from '../../../src/snl/symbolic/loop-abstraction.js';
import { createRangeConstraint } from '../../../src/snl/symbolic/path-search.js';
import { encodeWithFirstBound } from '../../../src/snl/symbolic/state-merging.js';
import { solveCondition } from '../../../src/solving/smt/solve.js';
import { createRunParameters } from '../../support/runs.js';
import { createProgramArbitrary, enumeratePairs, loadSnlProgram } from '../programs.js';

const variables = ['x', 'y'].map((name) => ({ name, type: INT }));
const constrainToInput = (input: number[]) =>
  and(...variables.map((variable, i) => createRangeConstraint({ variable, low: input[i]!, high: input[i]! })));
const createInputStream = (builder: ExpressionBuilder, low: number, high: number) =>
  variables.map((variable, i) => ({
    present: SYMBOLIC_TRUE,
    position: createConstantInteger(i),
    value: builder.createVariable(variable, { low, high }),
    type: 'integer' as const,
  }));

test('bounded unrolling agrees with the interpreter on faults, output and paths', async () => {
  let comparedCount = 0;
  const property = fc.property(createProgramArbitrary(), (text) => {
    const program = loadSnlProgram(text);
    const flow = buildSnlFlow(program);
    const encoding = encodeWithFirstBound(
      [8],
      (builder, bound) => new BoundedUnrolling(builder, program, createInputStream(builder, -1, 3), bound, () => true),
    );
    fc.pre(encoding?.isExhaustive === true);
    const { builder, output, overflows, otherFaults } = encoding!;
    const faults = compileTerm(or(...overflows, ...otherFaults), variables);
    const writes = output.map(({ present, value }) =>
      [present.term, builder.toTerm(value)].map((term) => compileTerm(term, variables)),
    );
    const paths = flow.paths.filter(({ id }) => id % Math.ceil(flow.paths.length / 12) === 0);
    const pathPredicates = paths.map(({ graph, branches }) =>
      compileTerm(encoding!.encodeBranchSequence(graph, branches), variables),
    );
    const run = createRunner(program, flow);
    for (const input of enumeratePairs(-1, 3)) {
      const result = run(input);
      expect(faults(input)).toBe(result.fault !== undefined);
      if (result.fault) continue;
      comparedCount++;
      expect(writes.filter(([present]) => present!(input)).map(([, value]) => value!(input))).toEqual(result.output);
      expect(pathPredicates.map((predicate) => predicate(input))).toEqual(
        paths.map(({ id }) => result.trace!.paths.includes(id)),
      );
    }
  });
  await fc.assert(property, createRunParameters(40));
  expect(comparedCount).toBeGreaterThan(200);
});

test('loop abstraction admits each path for an input that traverses it', async () => {
  let admittedCount = 0;
  const property = fc.property(createProgramArbitrary(), fc.constantFrom(0, 64), (text, maxUnconditionalIterations) => {
    const program = loadSnlProgram(text);
    const flow = buildSnlFlow(program);
    const assumption = and(...variables.map((variable) => createRangeConstraint({ variable, low: -9, high: 9 })));
    const encoding = encodeWithFirstBound(
      [maxUnconditionalIterations],
      (builder, iterationBound) =>
        new LoopAbstraction(builder, program, createInputStream(builder, -9, 9), assumption, iterationBound),
    );
    fc.pre(encoding !== undefined);
    const run = createRunner(program, flow);
    const witnesses = new Map(
      enumeratePairs(-1, 6).flatMap((input) => run(input).trace!.paths.map((path) => [path, input] as const)),
    );
    // Paths that only the longest runs reach come last, and an unsound abstraction is most likely to exclude them.
    for (const [path, input] of [...witnesses].slice(-6)) {
      const { graph, branches } = flow.paths[path]!;
      const pathCondition = tryWithinComplexityLimit(() => encoding!.encodeBranchSequence(graph, branches));
      if (!pathCondition) continue;
      const condition = and(pathCondition, constrainToInput(input));
      const { kind } = solveCondition(condition, [...getFreeVariables(condition)], { budgetFactor: 0.1 });
      expect(kind).not.toBe('unsat');
      if (kind === 'sat') admittedCount++;
    }
  });
  await fc.assert(property, createRunParameters(12));
  expect(admittedCount).toBeGreaterThan(20);
});
