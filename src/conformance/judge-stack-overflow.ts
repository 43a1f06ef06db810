import type { CallVerdict } from '../oracle/judge-call.js';
import type { ScenarioForm } from '../scenarios/scenario.js';
import { createFunctionTarget } from '../targets/function/function-target.js';
import type { FailingCase } from './failure-buckets.js';
import { minimizeFailure, SIZE_RELATED_TIMEOUT_REASON } from './minimize-failure.js';
import { PostconditionProperty } from './postcondition-property.js';

/** Returns the verdict that a test run gives `failingCase`, on which `implementation` overflowed the stack. */
export async function judgeStackOverflow(
  form: ScenarioForm,
  implementation: Function,
  failingCase: FailingCase,
): Promise<CallVerdict> {
  const bucket = { property: new PostconditionProperty(form), firstCase: 1, count: 1, simplest: failingCase };
  const target = createFunctionTarget(implementation, form.process);
  const { isSizeRelatedTimeout } = await minimizeFailure(bucket, target, 0, () => true);
  const { fault } = failingCase;
  return isSizeRelatedTimeout
    ? { kind: 'inconclusive', scenario: fault.scenario, reason: SIZE_RELATED_TIMEOUT_REASON }
    : { kind: 'fail', fault };
}
