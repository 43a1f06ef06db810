import { meter, throwStepLimitError, throwDepthLimitError } from '../limits.js';
import { isOperation } from '../terms/build.js';
import type { Bound, Func, Term, Variable } from '../terms/term.js';
import { getElementType, isSubtype, type Type } from '../terms/type.js';
import { areValuesEqual, MapValue, RecordValue, binarySearch, SetValue, type Value } from '../values/value.js';
import type { TypeCheck } from './type-checks.js';

/** Bounds the time of `isGuaranteed` on terms with much sharing. */
const MAX_INSPECTED_DEPTH = 8;

export interface Callable {
  /** Calls the function. The caller has already checked `args` against the parameter types. */
  run: (...args: Value[]) => Value | undefined;
}

/** Resolves the type checks, functions and enumerators that generated code refers to. */
export interface Linker {
  getTypeCheck(type: Type): TypeCheck;
  getCallable(func: Func): Callable;
  /** See `planInstances`. */
  planInstances(
    term: Bound,
    knownVariables: readonly Variable[],
  ): (values: (Value | undefined)[]) => (Value | undefined)[][];
}

/** Generated code that charges one step: `chargeSteps(1)`, inlined. */
export const CHARGE_STEP_CODE = 'if(++meter.steps>meter.ceiling)throwStepLimitError();';

/** The bindings that are in scope in generated code. `UNSET` marks a slot that has not been computed. */
const RUNTIME = {
  meter,
  throwStepLimitError,
  throwDepthLimitError,
  areValuesEqual,
  binarySearch,
  SetValue,
  MapValue,
  RecordValue,
  UNSET: Symbol('unset'),
};

/**
 * One unit of generated JavaScript. User-supplied names and strings enter it as captured values, never as source text.
 */
export class CompilationUnit {
  /** The number of lines of code emitted for each term. */
  readonly lineCounts = new Map<Term, number>();
  readonly outlinedFunctions = new Map<Term, string>();
  /** Cache slots of terms without free variables, which persist across evaluations. */
  readonly closedTermSlots = new Map<Term, string>();
  /** The guaranteed type of each variable bound by a `let` or a domain. Any other variable has its declared type. */
  readonly boundTypes = new Map<Variable, Type | undefined>();
  readonly declarations: string[] = [];
  private readonly captured = new Map<unknown, string>();
  private readonly guaranteedTypes = new Map<Term, Type | undefined>();
  private nameCount = 0;

  constructor(readonly linker: Linker) {}

  createName(): string {
    return `t${this.nameCount++}`;
  }

  captureValue(value: unknown): string {
    if (typeof value === 'number' || typeof value === 'boolean' || value === null) return `(${value})`;
    return this.captured.getOrInsert(value, `k${this.captured.size}`);
  }

  /** Returns code that tests whether `name`, the value of `term`, is defined and belongs to `type`. */
  getTypeCheckCode(name: string, term: Term | undefined, type: Type): string {
    if (term && this.isGuaranteed(term, type)) return `${name}!==undefined`;
    const check = `${this.captureValue(this.linker.getTypeCheck(type))}(${name})`;
    if (type.kind !== 'int' || type.invariants?.length) return check;
    return `(typeof ${name}==='number'?${type.min === undefined ? true : `${name}>=${type.min}`}:${check})`;
  }

  /**
   * Returns a type that the value of `term` belongs to if it is defined. `term.type` may be narrower than what was
   * checked at run time.
   */
  getGuaranteedType(term: Term): Type | undefined {
    if (!this.guaranteedTypes.has(term)) this.guaranteedTypes.set(term, this.inferType(term));
    return this.guaranteedTypes.get(term);
  }

  /**
   * Returns true if the value of `term` belongs to `type` whenever it is defined. It looks into the collections that
   * `term` builds, so that a recursive function does not check its whole result at every level.
   */
  private isGuaranteed(term: Term, type: Type, depth: number = 0): boolean {
    const guaranteedType = this.getGuaranteedType(term);
    if (guaranteedType && isSubtype(guaranteedType, type)) return true;
    if (depth > MAX_INSPECTED_DEPTH) return false;
    const areGuaranteed = (parts: readonly Term[], partType: Type): boolean =>
      parts.every((part) => this.isGuaranteed(part, partType, depth + 1));
    if (term.kind === 'let') return areGuaranteed([term.body], type);
    if (isOperation(term, 'if')) return areGuaranteed(term.args.slice(1), type);
    if ((type.kind !== 'seq' && type.kind !== 'set') || type.invariants?.length) return false;
    if (term.kind === 'constant') return areValuesEqual(term.value, type.kind === 'seq' ? [] : new SetValue([]));
    if (isOperation(term, type.kind)) return areGuaranteed(term.args, type.of);
    return isOperation(term, 'conc', 'union') && areGuaranteed(term.args, type);
  }

  private inferType(term: Term): Type | undefined {
    switch (term.kind) {
      case 'variable':
        return this.boundTypes.has(term.variable) ? this.boundTypes.get(term.variable) : term.variable.type;
      case 'call':
        return term.func.result;
      case 'record':
        return term.type;
      case 'let':
        return this.getGuaranteedType(term.body);
      case 'field': {
        const record = this.getGuaranteedType(term.of);
        return record?.kind === 'record' ? record.fields.find(({ name }) => name === term.name)?.type : undefined;
      }
      case 'operation':
        return term.args[0] && getResultType(term.op, this.getGuaranteedType(term.args[0]));
      default:
        return undefined;
    }
  }

  linkFunction<F>(main: string): F {
    const captures = [...this.captured.values()].map((name, i) => `const ${name}=captured[${i}];`);
    const source = [`'use strict';const {${Object.keys(RUNTIME).join()}}=runtime;`, ...captures, ...this.declarations];
    // oxlint-disable-next-line typescript/no-implied-eval
    return new Function('runtime', 'captured', `${source.join('\n')}\nreturn ${main}`)(RUNTIME, [
      ...this.captured.keys(),
    ]) as F;
  }
}

function getResultType(op: string, collectionType: Type | undefined): Type | undefined {
  if (collectionType?.kind === 'map') {
    if (op === 'lookup') return collectionType.value;
    return op === 'dom' || op === 'rng'
      ? { kind: 'set', of: op === 'dom' ? collectionType.key : collectionType.value }
      : undefined;
  }
  if (collectionType?.kind !== 'seq' && collectionType?.kind !== 'set') return undefined;
  if (op === 'index' || op === 'hd' || op === 'get') return getElementType(collectionType);
  if (op === 'tl' || op === 'slice') return { kind: 'seq', of: collectionType.of };
  return op === 'elems' || op === 'diff' || op === 'inter' ? { kind: 'set', of: collectionType.of } : undefined;
}
