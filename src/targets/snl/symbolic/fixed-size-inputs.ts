import { evaluateTerm } from '../../../logic/evaluate.js';
import { compare, getConjuncts, operation } from '../../../logic/terms/build.js';
import type { Term } from '../../../logic/terms/term.js';
import type { Type } from '../../../logic/terms/type.js';
import type { Value } from '../../../logic/values/value.js';
import {
  createConstantInteger,
  type ExpressionBuilder,
  SYMBOLIC_TRUE,
} from '../../../snl/symbolic/expression-builder.js';
import type { StreamItem } from '../../../snl/symbolic/stream.js';
import type { Signature } from '../../../sofl/specification.js';
import { getComponentTypes } from '../../text-binding.js';
import type { CollectionSizes } from './collection-sizes.js';
import { SymbolicInputs } from './symbolic-inputs.js';

/** Symbolic inputs whose collections have the given `sizes`. */
export class FixedSizeInputs extends SymbolicInputs {
  readonly pre: Term;
  private readonly sizes: Iterator<number>;

  constructor(signature: Signature, pre: Term, sizes: CollectionSizes) {
    super(signature);
    this.sizes = sizes.values();
    this.pre = this.narrowInputIntervals(getConjuncts(this.encodeInputs(pre)));
  }

  protected encodeCollection(type: Type, name: string): Term {
    const size = this.sizes.next().value as number;
    this.declareInput(name, { low: size, high: size, type: 'integer' });
    const rows = Array.from({ length: size }, (_, i) =>
      getComponentTypes(type).map((part) => this.encodeValue(part, `${name}(${i + 1})`)),
    );
    if (type.kind !== 'seq') {
      // Set members and map keys are sent in ascending order. For non-integer types, only distinctness is encoded.
      const keys = rows.map(([key]) => key!);
      const ordered = getComponentTypes(type)[0]!.kind === 'int';
      keys.forEach((key, i) => {
        for (const earlier of keys.slice(ordered ? Math.max(0, i - 1) : 0, i))
          this.constraints.push(compare(ordered ? '<' : '<>', earlier, key));
      });
    }
    return operation(type.kind as 'seq' | 'set' | 'map', type, ...rows.flat());
  }

  createInputStream(builder: ExpressionBuilder): StreamItem[] {
    return this.inputs.map((input, i) => ({
      present: SYMBOLIC_TRUE,
      position: createConstantInteger(i),
      value: builder.createVariable(input.variable, input),
      type: input.type,
    }));
  }

  /** Returns the input values that `model`, an assignment to `variables`, encodes. */
  decodeInputValues(model: readonly Value[]): Value[] {
    const env = new Map(this.variables.map((variable, i) => [variable, model[i]]));
    return [
      ...Array.from(this.values.values(), (term) => evaluateTerm(term, env)!),
      ...model.slice(this.inputs.length),
    ];
  }
}
