import { CaseGenerator } from '../../src/generation/case-generator.js';
import type { SamplingOptions } from '../../src/generation/model/input-space.js';
import { toJson } from '../../src/logic/values/json.js';
import { deriveScenarios } from '../../src/scenarios/derive.js';
import { parseProcess } from '../support/sofl.js';

export function generateCases(declarations: string, count: number, options: Partial<SamplingOptions> = {}) {
  const form = deriveScenarios(parseProcess(`module M; ${declarations} end_module;`));
  const generator = new CaseGenerator(form, { seed: 1, ...options });
  const cases = [];
  for (let next; cases.length < count && (next = generator.nextCase());) {
    const values = next.inputValues.map((value, i) => [
      form.inputVariables[i].name.replace('~', ''),
      toJson(value, form.inputVariables[i].type),
    ]);
    cases.push({ ...Object.fromEntries(values), scenario: next.scenario?.id, origin: next.origin });
  }
  return cases;
}

export const generateValidCases = (...args: Parameters<typeof generateCases>) =>
  generateCases(...args).filter(({ scenario }) => scenario);
export const countDistinct = (cases: object[]) =>
  new Set(cases.map((testCase) => JSON.stringify({ ...testCase, origin: 0, scenario: 0 }))).size;
