import schema from '../../schemas/suite.schema.json' with { type: 'json' };
import type { CaseOrigin } from '../generation/case-generator.js';
import type { CaseData, NamedValues, ResultData, ScenarioData } from '../scenarios/case-json.js';
import { readJson } from '../source/read-json.js';

/** About three million simple cases, and just under V8's maximum string length. */
const MAX_SUITE_BYTES = 500 * 2 ** 20;

export interface SavedCase extends CaseData {
  readonly scenario: string | null;
  readonly origin: CaseOrigin;
  readonly expected?: ResultData | undefined;
}

export interface SavedProcess {
  readonly name: string;
  readonly module?: string | undefined;
  readonly scenarios: readonly ScenarioData[];
  readonly cases: readonly SavedCase[];
  /**
   * Set by `openSuite` in place of `cases`. `separators` are the byte offsets of the brackets and commas around each
   * block of cases in the file `path`.
   */
  readonly caseIndex?: { readonly path: string; readonly count: number; readonly separators: readonly number[] };
  readonly relations?: readonly { readonly relation: string; readonly runs: readonly CaseData[] }[] | undefined;
}

export interface SavedSequence {
  /** The inputs of `Init`. */
  readonly init: NamedValues;
  /** `outputs` links a key that the system chose to the later inputs that use it. It is not an expected result. */
  readonly calls: readonly {
    readonly process: string;
    readonly inputs: NamedValues;
    readonly outputs?: NamedValues | null;
  }[];
}

export interface SavedSuite {
  readonly format: 'vibrato-suite';
  /** 2 if the suite has `sequences`. */
  readonly version: 1 | 2;
  readonly seed: number;
  readonly processes: readonly SavedProcess[];
  readonly sequences?: readonly SavedSequence[] | undefined;
}

export function readSuite(path: string): SavedSuite {
  return readJson<SavedSuite>(path, schema, MAX_SUITE_BYTES);
}
