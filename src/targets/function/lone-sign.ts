import { getConjuncts, isConstant, isOperation } from '../../logic/terms/build.js';
import type { Variable } from '../../logic/terms/term.js';
import { getUnionMembers } from '../../logic/terms/type.js';
import { deriveScenarios } from '../../scenarios/derive.js';
import type { Process, Signature } from '../../sofl/specification.js';

/**
 * Returns the outputs as an implementation returns them. `bound(done)` makes a lone sign nullable; if every scenario
 * requires it, nil is removed from its type, so that returning nothing stands for the sign.
 */
export function getReturnedOutputs(signature: Signature | Process): readonly Variable[] {
  const { outputs } = signature;
  const [output] = outputs;
  const sign = output && getUnionMembers(output.type).find(({ kind }) => kind === 'sign');
  if (!sign || outputs.length > 1 || !('post' in signature)) return outputs;
  const isAlwaysBound = deriveScenarios(signature).scenarios.every(({ defining }) =>
    getConjuncts(defining).some((term) => {
      const [left, right] = isOperation(term, '<>') ? term.args : [];
      return left?.kind === 'variable' && left.variable === output && isConstant(right!, null);
    }),
  );
  return isAlwaysBound ? [{ name: output.name, type: sign }] : outputs;
}
