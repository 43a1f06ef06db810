import { memoizeByIdentity } from '../logic/terms/traverse.js';
import type { Value } from '../logic/values/value.js';
import type { Fault } from '../oracle/judge-call.js';
import { getComplexity, isSimpler, type Complexity } from '../shrinking/order.js';
import { buildInputModel } from '../solving/input-model/input-node.js';
import type { Execution } from '../targets/target.js';
import type { Property } from './property.js';
import type { Failure } from './result.js';

/** Maximum number of failure buckets. Failures with further keys are counted in the last bucket. */
const MAX_FAILURE_BUCKETS = 100;

export interface FailingCase {
  readonly values: readonly Value[];
  readonly executions: readonly Execution[];
  readonly fault: Fault;
}

/** The failing cases that share one failure key. */
export interface FailureBucket {
  readonly property: Property;
  readonly firstCase: number;
  count: number;
  simplest: FailingCase;
  complexity: Complexity;
}

const getInputNodes = memoizeByIdentity(
  ({ variables }: Property) => buildInputModel(variables.map(({ type }) => type)).roots,
);

/**
 * Returns the deduplication key of a fault. Errors with the same location and normalized message have one key, whatever
 * their scenario.
 */
export function getFailureKey({ kind, scenario, violated, message, file, line }: Fault): string {
  if (violated !== null) return JSON.stringify([kind, scenario?.id, violated]);
  const normalizedMessage = message?.split('\n')[0]!.replace(/-?\d+(\.\d+)?|(['"]).*?\2|[[{].*/g, '');
  return JSON.stringify([kind, file, line, normalizedMessage, kind === 'spec-fault' ? scenario?.id : null]);
}

/** Converts `bucket` to a `Failure` that reports its simplest case. */
export function toFailure({ property, count, firstCase, simplest }: Omit<FailureBucket, 'complexity'>): Failure {
  const { kind, scenario, ...fault } = simplest.fault;
  const description = property.describeFailure(simplest.values, simplest.executions, simplest.fault);
  return { kind, scenario: scenario?.id ?? null, ...description, ...fault, count, firstCase, flaky: false };
}

/** Groups failing cases by property and failure key, and keeps the simplest case of each group. */
export class FailureBuckets {
  private readonly bucketsByKey = new Map<string, FailureBucket>();

  /** Returns the buckets in order of first occurrence. */
  toArray(): FailureBucket[] {
    return [...this.bucketsByKey.values()];
  }

  addFailure(property: Property, failingCase: FailingCase, caseNumber: number): void {
    const complexity = getComplexity(getInputNodes(property), failingCase.values);
    const key = (property.relation ?? '') + getFailureKey(failingCase.fault);
    const bucket = this.bucketsByKey.get(key);
    if (bucket) {
      bucket.count++;
      if (isSimpler(complexity, bucket.complexity)) [bucket.simplest, bucket.complexity] = [failingCase, complexity];
    } else if (this.bucketsByKey.size < MAX_FAILURE_BUCKETS) {
      this.bucketsByKey.set(key, { property, firstCase: caseNumber, count: 1, simplest: failingCase, complexity });
    } else {
      this.toArray().at(-1)!.count++;
    }
  }
}
