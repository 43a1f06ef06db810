import { getAbsOperandInterval, intersectIntervals, type Interval } from '../../../logic/analysis/interval.js';
import { and, isOperation, reference } from '../../../logic/terms/build.js';
import type { Term, Variable } from '../../../logic/terms/term.js';
import { substituteVariables } from '../../../logic/terms/traverse.js';
import { INT, NAT, NAT0, type Type } from '../../../logic/terms/type.js';
import { getInvariantPredicate } from '../../../logic/values/type-membership.js';
import type { SymbolicInput } from '../../../snl/symbolic/concolic.js';
import { createRangeConstraint } from '../../../snl/symbolic/path-search.js';
import type { Signature } from '../../../sofl/specification.js';
import { getComponentTypes, getTextInputVariables } from '../../text-binding.js';
import { decodeScalar, getScalarEncoding } from './scalar-encoding.js';

/** Encodes the inputs of a signature with one integer variable for each token that the program reads. */
export abstract class SymbolicInputs {
  readonly inputs: SymbolicInput[] = [];
  protected readonly constraints: Term[] = [];
  /** The encoding of each input variable of the signature. */
  protected readonly values = new Map<Variable, Term>();

  constructor(protected readonly signature: Signature) {}

  protected abstract encodeCollection(type: Type, name: string): Term;

  protected declareInput(name: string, encoding: Interval & Pick<SymbolicInput, 'type'>): Term {
    const input = { variable: { name, type: encoding.low >= 1 ? NAT : encoding.low === 0 ? NAT0 : INT }, ...encoding };
    this.inputs.push(input);
    this.constraints.push(createRangeConstraint(input));
    return reference(input.variable);
  }

  protected encodeValue(type: Type, name: string): Term {
    if (type.kind !== 'record') {
      return getComponentTypes(type).length > 0
        ? this.encodeCollection(type, name)
        : decodeScalar(this.declareInput(name, getScalarEncoding(type)), type);
    }
    return {
      kind: 'record',
      type,
      args: type.fields.map((field) => this.encodeValue(field.type, `${name}.${field.name}`)),
    };
  }

  /** Encodes the inputs. Returns `pre` and the input types' invariants, expressed over the token variables. */
  protected encodeInputs(pre: Term): Term {
    const inputVariables = getTextInputVariables(this.signature);
    for (const variable of inputVariables) this.values.set(variable, this.encodeValue(variable.type, variable.name));
    return this.substituteInputs(
      and(pre, ...inputVariables.map((variable) => getInvariantPredicate(reference(variable)))),
    );
  }

  /**
   * Narrows the inputs' intervals by the constant bounds in `conditions`, which lets many run-time checks fold. Returns
   * the conjunction of all constraints.
   *
   * Infeasibility proofs depend on these intervals, so only exact constant bounds are used. `propagateIntervals` derives
   * more, but in floating point: from `x * 0.1 <= 0.3` it infers `x <= 2`.
   */
  protected narrowInputIntervals(conditions: readonly Term[]): Term {
    const indexes = new Map(this.inputs.map(({ variable }, i) => [variable, i]));
    const narrowTerm = (term: Term, range: Interval): void => {
      if (isOperation(term, 'abs')) narrowTerm(term.args[0]!, getAbsOperandInterval(range));
      const i = term.kind === 'variable' ? indexes.get(term.variable) : undefined;
      const input = this.inputs[i ?? -1];
      if (input) this.inputs[i!] = { ...input, ...intersectIntervals(input, range) };
    };
    for (const condition of conditions.filter((term) => isOperation(term, '<', '<=', '>', '>='))) {
      const [lesser, greater] = (condition.op.startsWith('<') ? condition.args : condition.args.toReversed()) as [
        Term,
        Term,
      ];
      const minDifference = condition.op.endsWith('=') ? 0 : 1;
      if (greater.kind === 'constant' && typeof greater.value === 'number')
        narrowTerm(lesser, { low: -Infinity, high: greater.value - minDifference });
      if (lesser.kind === 'constant' && typeof lesser.value === 'number')
        narrowTerm(greater, { low: lesser.value + minDifference, high: Infinity });
    }
    return and(...this.constraints, ...conditions);
  }

  substituteInputs(term: Term): Term {
    return substituteVariables(term, this.values);
  }

  /** The variables to solve for: the tokens, then the unlisted stores. */
  get variables(): Variable[] {
    return [...this.inputs.map(({ variable }) => variable), ...this.signature.unlisted];
  }
}
