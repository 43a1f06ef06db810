// An interpreter of terms over partial values. It ignores the type checks of calls, so its results are only guidance.
import { evaluateTerm } from '../../logic/evaluate.js';
import { chargeSteps } from '../../logic/limits.js';
import type { Bound, Call, Func, Let, Operation, Term, Variable } from '../../logic/terms/term.js';
import { getFreeVariables } from '../../logic/terms/traverse.js';
import { getUnionMembers, type Type } from '../../logic/terms/type.js';
import { conformsToType } from '../../logic/values/type-membership.js';
import { internFieldNames } from '../../logic/values/value.js';
import type { ConstraintStore } from './constraint-store.js';
import { applyOperator, foldTruth } from './partial-operations.js';
import {
  Blocked,
  Hole,
  PartialCollection,
  PartialRecord,
  isGround,
  isRecord,
  isStuck,
  mapOutcomes,
  resolveValue,
  toCollection,
  toGroundValue,
  type Outcome,
  type PartialValue,
} from './partial-value.js';

/** A linked list of bindings. A `let` whose value was blocked keeps `recompute`. */
export interface Scope {
  readonly variable: Variable;
  readonly outer: Scope | undefined;
  value: Outcome;
  readonly recompute: (() => Outcome) | undefined;
}

export function extendScope(
  outer: Scope | undefined,
  variable: Variable,
  value: Outcome,
  recompute?: () => Outcome,
): Scope {
  return { variable, outer, value, recompute };
}

export function createScope(variables: readonly Variable[], values: readonly PartialValue[]): Scope | undefined {
  return variables.reduce<Scope | undefined>(
    (outer, variable, i) => extendScope(outer, variable, values[i]),
    undefined,
  );
}

/** Returns true if the outermost constructor of `value` is that of a member of `type`. */
function matchesConstructor(value: PartialValue, type: Type): Outcome<boolean> {
  if (isGround(value)) return conformsToType(value, type);
  if (value instanceof Hole && !value.size && !value.node.isNumeric) return new Blocked(value);
  return getUnionMembers(type).some((member) => {
    if (value instanceof PartialRecord)
      return member.kind === 'record' && internFieldNames(member.fields) === value.names;
    const kind = value instanceof PartialCollection ? value.kind : value instanceof Hole ? value.node.kind : 'int';
    return member.kind === kind || (kind === 'int' && (member.kind === 'real' || member.kind === 'given'));
  });
}

export class PartialEvaluator {
  /** The results of unary functions, so that a recursive measure is computed once for each subvalue. */
  private readonly callResults = new Map<Func, Map<PartialValue, PartialValue>>();

  constructor(private readonly store: ConstraintStore) {}

  /** Returns the resolved value of `term`. */
  evaluateTerm(term: Term, scope: Scope | undefined): Outcome {
    chargeSteps(1);
    const outcome = this.evaluateNode(term, scope);
    return isStuck(outcome) ? outcome : resolveValue(outcome);
  }

  evaluateTerms(terms: readonly Term[], scope: Scope | undefined): Outcome<PartialValue[]> {
    return mapOutcomes(terms, (term) => this.evaluateTerm(term, scope));
  }

  evaluateTruth(term: Term, scope: Scope | undefined): Outcome<boolean> {
    const outcome = this.evaluateTerm(term, scope);
    if (outcome instanceof Hole) return new Blocked(outcome);
    return typeof outcome === 'boolean' || outcome instanceof Blocked ? outcome : undefined;
  }

  /** Returns the scope of the body of `term`. */
  enterLet({ variable, value }: Let, scope: Scope | undefined): Scope {
    const recompute = (): Outcome => this.evaluateTerm(value, scope);
    return extendScope(scope, variable, recompute(), recompute);
  }

  /** Returns a scope for each assignment of the bindings of `term`, which must all have a domain. */
  getInstances({ bindings }: Bound, scope: Scope | undefined): Outcome<(Scope | undefined)[]> {
    let instances = [scope];
    for (const { variable, domain } of bindings) {
      const extended: Scope[] = [];
      for (const outer of instances) {
        const members = toCollection(this.evaluateTerm(domain!, outer));
        if (isStuck(members)) return members;
        chargeSteps(members.items.length);
        for (const item of members.items) extended.push(extendScope(outer, variable, item));
      }
      instances = extended;
    }
    return instances;
  }

  private evaluateNode(term: Term, scope: Scope | undefined): Outcome {
    switch (term.kind) {
      case 'constant':
        return term.value;
      case 'variable':
        return this.lookUpVariable(term.variable, scope);
      case 'let':
        return this.evaluateTerm(term.body, this.enterLet(term, scope));
      case 'field': {
        const record = this.evaluateTerm(term.of, scope);
        if (isRecord(record)) return record.fields[record.names.indexOf(term.name)];
        return record instanceof Hole ? new Blocked(record) : isStuck(record) ? record : undefined;
      }
      case 'is': {
        const value = this.evaluateTerm(term.of, scope);
        return isStuck(value) ? value : matchesConstructor(value, term.tested);
      }
      case 'record': {
        const fields = this.evaluateTerms(term.args, scope);
        if (isStuck(fields)) return fields;
        if (term.type.kind === 'record') return new PartialRecord(internFieldNames(term.type.fields), fields);
        break;
      }
      case 'call':
        return this.evaluateCall(term, scope);
      case 'operation':
        return this.evaluateOperation(term, scope);
      case 'bound':
        if (term.bindings.every(({ domain }) => domain)) return this.evaluateBinder(term, scope);
        break;
      default:
        break;
    }
    return this.evaluateCompiled(term, scope);
  }

  private lookUpVariable(variable: Variable, scope: Scope | undefined): Outcome {
    while (scope && scope.variable !== variable) scope = scope.outer;
    const entry = scope!;
    const { value } = entry;
    if (value instanceof Blocked && value.hole.value !== undefined) {
      entry.value = entry.recompute!();
      this.store.recordUndo(() => (entry.value = value));
    }
    return entry.value;
  }

  /** Evaluates `term` with the compiled evaluator, once its free variables are ground. */
  private evaluateCompiled(term: Term, scope: Scope | undefined): Outcome {
    const variables = [...getFreeVariables(term)];
    const values = mapOutcomes(variables, (variable) => {
      const value = this.lookUpVariable(variable, scope);
      return isStuck(value) ? value : toGroundValue(value);
    });
    return isStuck(values) ? values : evaluateTerm(term, { get: (variable) => values[variables.indexOf(variable)] });
  }

  private evaluateCall({ func, args }: Call, scope: Scope | undefined): Outcome {
    const values = this.evaluateTerms(args, scope);
    if (isStuck(values)) return values;
    const bodyScope = createScope(func.parameters, values);
    if (values.every(isGround)) return this.evaluateCompiled(func.body, bodyScope);
    if (values.length > 1) return this.evaluateTerm(func.body, bodyScope);
    const results = this.callResults.getOrInsertComputed(func, () => new Map());
    const [argument] = values as [PartialValue];
    if (results.has(argument)) return results.get(argument);
    const result = this.evaluateTerm(func.body, bodyScope);
    if (isStuck(result)) return result;
    results.set(argument, result);
    this.store.recordUndo(() => results.delete(argument));
    return result;
  }

  private evaluateOperation({ op, args }: Operation, scope: Scope | undefined): Outcome {
    if (op === 'and' || op === 'or')
      return foldTruth(args.length, op === 'or', (i) => this.evaluateTerm(args[i]!, scope));
    if (op === 'not' || op === 'if' || op === '=>' || op === '<=>') {
      const first = this.evaluateTruth(args[0]!, scope);
      if (isStuck(first)) return first;
      if (op === 'not') return !first;
      if (op === 'if') return this.evaluateTerm(args[first ? 1 : 2]!, scope);
      if (op === '=>' && !first) return true;
      const second = this.evaluateTruth(args[1]!, scope);
      return isStuck(second) ? second : first === second;
    }
    const values = this.evaluateTerms(args, scope);
    return isStuck(values) ? values : applyOperator(op, values);
  }

  private evaluateBinder(term: Bound, scope: Scope | undefined): Outcome {
    const { binder, condition, yields, bindings } = term;
    // The order of a sequence comprehension is that of its domains, so it is known only if they are ground.
    const isOrdered =
      binder === 'seq' &&
      bindings.every(({ domain }) => domain!.kind === 'operation' && ['inds', 'setRange'].includes(domain!.op));
    if (binder !== 'forall' && binder !== 'exists' && binder !== 'set' && !isOrdered)
      return this.evaluateCompiled(term, scope);
    const instances = this.getInstances(term, scope);
    if (isStuck(instances)) return instances;
    const items: PartialValue[] = [];
    for (const instance of instances) {
      const truth = this.evaluateTruth(condition, instance);
      if (isStuck(truth) || (yields.length === 0 && truth === (binder === 'exists'))) return truth;
      if (!truth || yields.length === 0) continue;
      const item = this.evaluateTerm(yields[0]!, instance);
      if (isStuck(item)) return item;
      items.push(item);
    }
    return binder === 'set' || binder === 'seq' ? new PartialCollection(binder, items) : binder === 'forall';
  }
}
