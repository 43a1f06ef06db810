import { isDeepStrictEqual } from 'node:util';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import { serializeValue } from '../logic/values/codec.js';
import type { Value } from '../logic/values/value.js';
import type { Scenario, ScenarioForm } from '../scenarios/scenario.js';
import { createUniquenessCheck, type ExpectedResult } from './expected-results.js';
import { createOracle, type OracleVerdict, type ResultSearch } from './oracle.js';
import { enumerateReadings, mayHaveSeveralReadings, type RawResults } from './union-readings.js';
import type { Violation } from './violation.js';

/** Maximum number of readings of one result that are judged. */
const MAX_READINGS = 256;

interface ReturnedOutcome {
  readonly kind: 'returned';
  readonly results: readonly Value[];
  /** The default is `results` in the native notation. */
  readonly raw?: RawResults;
}

/** The outcome of a call that returned no valid result. The kinds are those of a target's `Outcome`. */
export interface AbnormalOutcome {
  readonly kind: 'malformed' | 'mismatch' | 'error' | 'timeout';
  readonly message: string;
  readonly file?: string;
  readonly line?: number;
}

/** One call of a process, executed by a target or recorded elsewhere. */
export interface CompletedCall {
  readonly inputValues: readonly Value[];
  readonly outcome: ReturnedOutcome | AbnormalOutcome;
  /** The scenario for which the input was generated. A fault is attributed to it if the oracle determines none. */
  readonly scenario?: Scenario | undefined;
}

/** Decides whether the specification allows any result for an input, including where enumeration cannot. */
export interface ResultSolver {
  readonly findResultForFailure: ResultSearch;
}

export interface Fault {
  readonly kind: 'wrong-result' | 'error' | 'timeout' | 'spec-fault';
  readonly scenario: Scenario | undefined;
  /** The smallest violated subterm; null if `message` describes the fault. */
  readonly violated: string | null;
  readonly values: Violation['values'];
  readonly message: string | null;
  readonly file?: string;
  readonly line?: number;
}

export type CallVerdict =
  | Extract<OracleVerdict, { kind: 'pass' | 'inconclusive' | 'unspecified' }>
  /** `expectedResults` is one allowed result, if one was found. */
  | { readonly kind: 'fail'; readonly fault: Fault; readonly expectedResults?: readonly Value[] };

const getOraclesByTolerance = memoizeByIdentity(
  (_form: ScenarioForm) => new Map<number, ReturnType<typeof createOracle>>(),
);

export function toFault(outcome: AbnormalOutcome, scenario: Scenario | undefined): Fault {
  const kind = outcome.kind === 'malformed' ? 'wrong-result' : outcome.kind === 'mismatch' ? 'error' : outcome.kind;
  const location = 'line' in outcome && { file: outcome.file, line: outcome.line };
  return { kind, scenario, violated: null, values: [], message: outcome.message, ...location };
}

function createSpecFaultVerdict(scenario: Scenario | undefined, message: string): CallVerdict {
  return { kind: 'fail', fault: { kind: 'spec-fault', scenario, violated: null, values: [], message } };
}

/** Returns `fault`, or a `spec-fault` if `expected` proves that no implementation could have passed. */
function attributeFault(fault: Fault, expected: ExpectedResult | undefined): CallVerdict {
  if (expected?.kind === 'none')
    return createSpecFaultVerdict(fault.scenario, 'the specification allows no result for this input');
  return { kind: 'fail', fault, expectedResults: expected?.kind === 'result' ? expected.results : undefined };
}

/** Returns the verdict on the first reading of `outcome` that passes, or else on its default reading. */
function judgeReadings(
  form: ScenarioForm,
  inputValues: readonly Value[],
  outcome: ReturnedOutcome,
  judgeResults: (results: readonly Value[]) => OracleVerdict,
): OracleVerdict {
  const verdict = judgeResults(outcome.results);
  if (verdict.kind === 'pass' || verdict.kind === 'unspecified' || !mayHaveSeveralReadings(form.results))
    return verdict;
  const notation = outcome.raw?.notation ?? 'native';
  const serializeResults = (results: readonly Value[]): unknown[] =>
    form.results.map(({ type }, i) => serializeValue(results[i]!, type, notation));
  const raw = outcome.raw ?? { notation, data: serializeResults(outcome.results) };
  // The number of readings can be exponential, so the expected result is tried first.
  const expected = verdict.kind === 'wrong-result' && verdict.expected.kind === 'result' && verdict.expected;
  if (expected && isDeepStrictEqual(serializeResults(expected.results), raw.data))
    return { kind: 'pass', scenario: expected.scenario };
  let fallback: OracleVerdict = verdict;
  let readingCount = 0;
  for (const results of enumerateReadings(raw, form.results).drop(1)) {
    if (++readingCount >= MAX_READINGS) {
      const reason = `the result has more than ${MAX_READINGS} readings in its union types`;
      const isRefuted = expected && createUniquenessCheck(form)(inputValues);
      return isRefuted ? verdict : { kind: 'inconclusive', scenario: verdict.scenario, reason };
    }
    const alternative = judgeResults(results);
    if (alternative.kind === 'pass') return alternative;
    if (alternative.kind === 'inconclusive') fallback = alternative;
  }
  return fallback;
}

/**
 * Returns the verdict of `form` on one call. `solver` is consulted only for a failing call, and can turn its fault into
 * a `spec-fault`. `tolerance` is the relative error that reals may have in addition to rounding. An abnormal outcome is
 * a fault for any input, so the caller must exclude inputs that satisfy no test condition.
 */
export function judgeCall(
  form: ScenarioForm,
  { inputValues, outcome, scenario }: CompletedCall,
  solver?: ResultSolver,
  tolerance: number = 0,
): CallVerdict {
  if (outcome.kind !== 'returned')
    return attributeFault(toFault(outcome, scenario), solver?.findResultForFailure(inputValues, outcome.kind));
  const oracle = getOraclesByTolerance(form).getOrInsertComputed(tolerance, () => createOracle(form, tolerance));
  // The verdict on a result with several readings depends on the expected result, so its search is never skipped.
  const searchResult = mayHaveSeveralReadings(form.results) ? undefined : solver?.findResultForFailure;
  const verdict = judgeReadings(form, inputValues, outcome, (results) => oracle(inputValues, results, searchResult));
  if (verdict.kind === 'spec-fault') return createSpecFaultVerdict(verdict.scenario ?? scenario, verdict.reason);
  if (verdict.kind !== 'wrong-result') return verdict;
  const { expected, ...violation } = verdict;
  return attributeFault(
    { ...violation, message: null },
    expected.kind === 'unknown' && !searchResult
      ? solver?.findResultForFailure(inputValues, violation.violated)
      : expected,
  );
}
