import type { CaseOrigin } from '../generation/case-generator.js';
import type { IncompleteReason } from '../scenarios/incomplete.js';
import { Utf8Buffer, createObjectWriter, packText, type PackedText } from './json-writer.js';
import { planProcess, type PlannedCase } from './suite-plan.js';
import type { Process } from '../sofl/specification.js';
import type { GenerateOptions } from './options.js';

export const CASES_PER_CHUNK = 2000;

export interface GenerationSummary {
  /** Number of cases that belong to a scenario. */
  validCount: number;
  readonly notes: string[];
  readonly incomplete: IncompleteReason[];
}

function createCaseWriter(
  { inputs, outputs, stores, unlisted }: Process,
  out: Utf8Buffer,
): (testCase: PlannedCase) => void {
  const preStateFields = stores.map(({ name, before }) => ({ name, type: before.type }));
  const postStateFields = stores.flatMap(({ name, after }) => (after ? [{ name, type: after.type }] : []));
  const writeInputs = createObjectWriter(',"inputs":', inputs, 0);
  const writeState = createObjectWriter(',"state":', preStateFields, inputs.length);
  const writeUnlisted = createObjectWriter(',"unlisted":', unlisted, inputs.length + stores.length);
  const writeOutputs = createObjectWriter(',"expected":{"outputs":', outputs, 0);
  const writePostState = createObjectWriter(',"state":', postStateFields, outputs.length);
  const prefixes = new Map<string | undefined, Partial<Record<CaseOrigin, PackedText>>>();
  const createEmptyPrefixes = (): Partial<Record<CaseOrigin, PackedText>> => ({});
  const end = packText('}');
  return ({ scenario, origin, inputValues, expected }) => {
    const id = scenario?.id;
    out.writePacked(
      (prefixes.getOrInsertComputed(id, createEmptyPrefixes)[origin] ??= packText(
        `\n        {"scenario":${JSON.stringify(id ?? null)},"origin":"${origin}"`,
      )),
    );
    writeInputs(out, inputValues);
    writeState(out, inputValues);
    if (unlisted.length > 0) writeUnlisted(out, inputValues);
    if (expected) {
      writeOutputs(out, expected);
      writePostState(out, expected);
      out.writePacked(end);
    }
    out.writePacked(end);
  };
}

/** Yields the JSON text of `process` in chunks, with one case per line so that diffs are readable. */
export function* serializeProcess(
  process: Process,
  options: GenerateOptions,
  summary: GenerationSummary,
): Generator<string> {
  const plan = planProcess(process, options);
  const out = new Utf8Buffer();
  const write = createCaseWriter(process, out);
  const scenarios = plan.scenarios.map((scenario) => `\n        ${JSON.stringify(scenario)}`).join();
  out.writeText(
    `    {\n      "name": ${JSON.stringify(process.name)},\n      "module": ${JSON.stringify(process.module)},\n      "scenarios": [${scenarios}\n      ],\n      "cases": [`,
  );
  const comma = packText(',');
  let caseCount = 0;
  for (const testCase of plan.generateCases((note) => summary.notes.push(note))) {
    if (caseCount > 0) out.writePacked(comma);
    write(testCase);
    if (testCase.scenario) summary.validCount++;
    if (++caseCount % CASES_PER_CHUNK === 0) yield out.drainText();
  }
  summary.incomplete.push(...plan.getIncompleteReasons());
  yield `${out.drainText()}\n      ]\n    }`;
}
