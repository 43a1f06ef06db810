import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadSubjects } from '../../bench/subjects/load.js';
import { fromNative, toNative } from '../../src/logic/values/native.js';
import { deriveScenarios } from '../../src/scenarios/derive.js';
import { createOracle } from '../../src/oracle/oracle.js';
import { parseSpecification } from '../../src/sofl/load.js';
import { getInputVariables, getResultVariables } from '../../src/sofl/specification.js';
import { readSource } from '../../src/source/read-source.js';
import { createSourceFile } from '../../src/source/source-file.js';
import { findExport } from '../../src/targets/function/call-adapter.js';
import { createFunctionTarget } from '../../src/targets/function/function-target.js';
import { createSnlTarget } from '../../src/targets/snl/snl-target.js';
import { createRunParameters } from '../support/runs.js';

describe.each(await loadSubjects())('$name', (subject) => {
  const { processes, diagnostics } = parseSpecification([readSource(subject.specification)]);
  const [signature] = processes;

  /**
   * Runs `source` on `cases`. Returns, for each case, whether the subject's oracle accepts the result and whether the
   * specification does.
   */
  async function judgeCases(source, cases) {
    const loadFunction = async () =>
      findExport(await import(`data:text/javascript,${encodeURIComponent(source)}`), signature.name, '');
    const target =
      subject.language === 'snl'
        ? createSnlTarget(createSourceFile('impl.snl', source), signature)
        : createFunctionTarget(await loadFunction(), signature);
    const oracle = createOracle(deriveScenarios(signature));
    const values = cases.map((inputValues) =>
      getInputVariables(signature).map(({ type }, i) => fromNative(inputValues[i], type)),
    );
    return (await target.runCases(values)).map(({ outcome: { results } }, caseIndex) => {
      if (!results) return [false, false];
      const nativeResults = getResultVariables(signature).map(({ type }, i) => toNative(results[i], type));
      return [subject.oracle(cases[caseIndex], nativeResults), oracle(values[caseIndex], results).kind === 'pass'];
    });
  }

  it('has a specification without diagnostics', () => expect(diagnostics).toEqual([]));

  it('is correct on its witnesses and on its arbitrary', async () => {
    const witnesses = subject.faults.map(({ witness }) => witness);
    expect(witnesses.filter((inputValues) => !subject.pre(...inputValues))).toEqual([]);
    const cases = [
      ...witnesses,
      ...(await fc.sample(
        subject.arbitrary.filter((inputValues) => subject.pre(...inputValues)),
        createRunParameters(subject.group === 'basic' ? 300 : 40),
      )),
    ];
    const verdicts = await judgeCases(subject.source, cases);
    expect(cases.filter((_, i) => verdicts[i].includes(false))).toEqual([]);
  });

  it.each(subject.faults)('has a witness for $id', async ({ source, witness }) => {
    expect(await judgeCases(source, [witness])).toEqual([[false, false]]);
  });
});
