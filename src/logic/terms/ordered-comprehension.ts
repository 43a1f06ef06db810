// `[e | x in s & p]` is represented as `dconc([let x = s(i) in [e] | i: inds(s) & let x = s(i) in p])`. The items of
// that comprehension are not numbers, so they stay in the order of `i`.
import { isConstant, isOperation, letIn, operation, reference } from './build.js';
import type { Term, Variable } from './term.js';
import { hasFreeVariable } from './traverse.js';
import { createSeqType, createSetType, NAT } from './type.js';

export interface OrderedComprehension {
  readonly variable: Variable;
  readonly sequence: Term;
  readonly condition: Term;
  readonly item: Term;
}

export function createOrderedComprehension({ variable, sequence, condition, item }: OrderedComprehension): Term {
  const index: Variable = { name: `${variable.name}_index`, type: NAT };
  const element = operation('index', variable.type, sequence, reference(index));
  const type = createSeqType(item.type);
  return operation('dconc', type, {
    kind: 'bound',
    binder: 'seq',
    bindings: [{ variable: index, domain: operation('inds', createSetType(NAT), sequence) }],
    condition: isConstant(condition, true) ? condition : letIn(variable, element, condition),
    yields: [letIn(variable, element, operation('seq', type, item))],
    type: createSeqType(type),
  });
}

/** The inverse of `createOrderedComprehension`. Returns undefined if `term` has another form. */
export function matchOrderedComprehension(term: Term): OrderedComprehension | undefined {
  const inner = isOperation(term, 'dconc') ? term.args[0] : undefined;
  if (inner?.kind !== 'bound' || inner.bindings.length !== 1) return undefined;
  const [{ variable: index, domain }, yielded] = [inner.bindings[0]!, inner.yields[0]!];
  if (yielded.kind !== 'let' || !domain || !isOperation(domain, 'inds')) return undefined;
  const { variable, value, body } = yielded;
  if (!isOperation(value, 'index') || !isOperation(body, 'seq') || body.args.length !== 1) return undefined;
  const [sequence, position] = value.args as [Term, Term];
  const filter = inner.condition;
  const condition =
    filter.kind === 'let' && filter.variable === variable && filter.value === value ? filter.body : filter;
  const isMatch =
    sequence === domain.args[0] &&
    position.kind === 'variable' &&
    position.variable === index &&
    ![condition, body].some((part) => hasFreeVariable(part, [index]));
  return isMatch ? { variable, sequence, condition, item: body.args[0]! } : undefined;
}
