import { and, FALSE, ifThenElse, not, operation, or, reference, TRUE } from '../../../logic/terms/build.js';
import type { Term, Variable } from '../../../logic/terms/term.js';
import { substituteVariables } from '../../../logic/terms/traverse.js';
import type { Type } from '../../../logic/terms/type.js';
import { getInvariantPredicate } from '../../../logic/values/type-membership.js';
import {
  createConstantInteger,
  type ExpressionBuilder,
  negateCondition,
  SYMBOLIC_TRUE,
  type SymbolicBoolean,
  type SymbolicInteger,
} from '../../../snl/symbolic/expression-builder.js';
import { readStreamItem, type StreamItem } from '../../../snl/symbolic/stream.js';
import { getResultVariables, type Signature } from '../../../sofl/specification.js';
import { getComponentTypes, getFixedTokenCount } from '../../text-binding.js';
import { decodeScalar, getScalarEncoding } from './scalar-encoding.js';

const COMBINING_OPERATORS = { seq: 'conc', set: 'union', map: 'override' } as const;

/** Decodes results from a symbolic output stream, as the text binding does from concrete output. */
class SymbolicOutputReader {
  position: SymbolicInteger = createConstantInteger(0);
  /** Conditions under which the output cannot be decoded as a result. */
  readonly malformedConditions: Term[] = [];

  constructor(
    private readonly builder: ExpressionBuilder,
    private readonly output: readonly StreamItem[],
  ) {}

  private readToken(encoding: ReturnType<typeof getScalarEncoding>, isRequired: SymbolicBoolean): SymbolicInteger {
    const { builder } = this;
    const { found, value } = readStreamItem(builder, this.output, this.position, encoding.type);
    this.malformedConditions.push(
      builder.and(isRequired, negateCondition(builder.and(found, builder.isInInterval(value, encoding)))).term,
    );
    this.position = builder.applyArithmetic('+', this.position, createConstantInteger(1));
    return value;
  }

  /** Reads a collection of `type`. `isPresent(index)` is the condition under which the element at `index` exists. */
  readElements(type: Type, isRequired: SymbolicBoolean, isPresent: (index: number) => SymbolicBoolean): Term {
    const { builder } = this;
    const kind = type.kind as keyof typeof COMBINING_OPERATORS;
    const start = this.position;
    const unconditionalItems: Term[] = [];
    const conditionalItems: Term[] = [];
    let end = start;
    for (let index = 0; this.position.low < this.output.length; index++) {
      const present = isPresent(index);
      if (present.term === FALSE) break;
      const row = getComponentTypes(type).map((part) => this.readValue(part, builder.and(isRequired, present)));
      if (present.term === TRUE && conditionalItems.length === 0) unconditionalItems.push(...row);
      else conditionalItems.push(ifThenElse(present.term, operation(kind, type, ...row), operation(kind, type)));
      end = builder.ite(present, this.position, end);
    }
    this.position = end;
    return conditionalItems.reduce(
      (combined, item) => operation(COMBINING_OPERATORS[kind], type, combined, item),
      operation(kind, type, ...unconditionalItems),
    );
  }

  readValue(type: Type, isRequired: SymbolicBoolean): Term {
    const { builder } = this;
    if (type.kind === 'record')
      return { kind: 'record', type, args: getComponentTypes(type).map((part) => this.readValue(part, isRequired)) };
    if (getComponentTypes(type).length === 0)
      return decodeScalar(builder.toTerm(this.readToken(getScalarEncoding(type), isRequired)), type);
    const size = this.readToken({ low: 0, high: this.output.length - 1, type: 'integer' }, isRequired);
    return this.readElements(type, isRequired, (index) =>
      builder.compareIntegers('<', createConstantInteger(index), size),
    );
  }
}

/**
 * Returns a term that is true if the `outputCount` values of `output` are malformed, or decode to a result that
 * violates `post`.
 */
export function encodeViolation(
  builder: ExpressionBuilder,
  signature: Signature,
  post: Term,
  output: readonly StreamItem[],
  outputCount: SymbolicInteger,
): Term {
  builder.resetStepCount();
  const reader = new SymbolicOutputReader(builder, output);
  const variables = getResultVariables(signature);
  const results = new Map<Variable, Term>();
  variables.forEach((variable, i) => {
    if (signature.rest && i === signature.outputs.length - 1) {
      const end = builder.applyArithmetic(
        '-',
        outputCount,
        createConstantInteger(getFixedTokenCount(variables.slice(i + 1).map(({ type }) => type)) ?? 0),
      );
      results.set(
        variable,
        reader.readElements(variable.type, SYMBOLIC_TRUE, () => builder.compareIntegers('<', reader.position, end)),
      );
    } else results.set(variable, reader.readValue(variable.type, SYMBOLIC_TRUE));
  });
  const required = and(post, ...variables.map((variable) => getInvariantPredicate(reference(variable))));
  return or(
    ...reader.malformedConditions,
    negateCondition(builder.compareIntegers('=', reader.position, outputCount)).term,
    not(substituteVariables(required, results)),
  );
}
