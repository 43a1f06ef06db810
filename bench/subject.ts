// Loads a benchmark subject, so that suites can be run against its correct and faulty versions.
import { loadSpecification } from '../src/api/load-specification.js';
import { fromNative, toNative } from '../src/logic/values/native.js';
import type { Value } from '../src/logic/values/value.js';
import { deriveScenarios } from '../src/scenarios/derive.js';
import { createSourceFile } from '../src/source/source-file.js';
import { createCallAdapter } from '../src/targets/function/call-adapter.js';
import { createSnlTarget } from '../src/targets/snl/snl-target.js';

export type Suite = readonly (readonly Value[])[];

const MAX_ITERATIONS = 100_000;

/**
 * Loads the only exported function of `source`. Its loops throw after `MAX_ITERATIONS` iterations, so that a faulty
 * version terminates.
 */
function loadFunction(source: string) {
  const name = /export function (\w+)/.exec(source)![1];
  const instrumented = source
    .replaceAll('export ', '')
    .replace(/\b(while \(|for \([^;()]*;)/g, '$1 countIteration(), ');
  const body = `let iterations; const countIteration = () => { if (++iterations > ${MAX_ITERATIONS}) throw new Error('iteration limit exceeded'); };
    ${instrumented}; return (...args) => ((iterations = 0), ${name}(...args));`;
  // oxlint-disable-next-line typescript/no-implied-eval
  return new Function(body)();
}

export function prepareSubject(subject) {
  const specification = loadSpecification(subject.specification);
  const form = deriveScenarios(specification.processes[0]);
  const toNativeInputs = (inputValues: readonly Value[]) =>
    inputValues.map((value, i) => toNative(value, form.inputVariables[i].type));
  const createTarget = (source: string) => createSnlTarget(createSourceFile('impl.snl', source), form.process);
  return {
    ...subject,
    parsedSpecification: specification,
    form,
    createTarget,
    fromNativeInputs: (inputValues: unknown[]) =>
      inputValues.map((value, i) => fromNative(value, form.inputVariables[i].type)),

    /**
     * Returns the index of the first case of `suite` on which `source` fails the subject's own oracle, or `Infinity`.
     */
    async findFirstFailure(source: string, suite: Suite): Promise<number> {
      const target = subject.language === 'snl' ? createTarget(source) : undefined;
      const call = target ? undefined : createCallAdapter(loadFunction(source), form.process);
      for (const [i, inputValues] of suite.entries()) {
        const outcome = target ? (await target.runCases([inputValues]))[0].outcome : call(inputValues);
        if (outcome.kind !== 'returned') return i;
        const results = outcome.results.map((value, k) => toNative(value, form.results[k].type));
        if (!subject.oracle(toNativeInputs(inputValues), results)) return i;
      }
      return Infinity;
    },
  };
}

export type Subject = ReturnType<typeof prepareSubject>;
