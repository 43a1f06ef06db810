import type { Operator, Term, Variable } from '../terms/term.js';
import { hasHook } from '../analysis/totality.js';
import { getFreeVariables } from '../terms/traverse.js';
import { CHARGE_STEP_CODE, type CompilationUnit } from './compilation-unit.js';

/** A term whose code exceeds this many lines is not emitted a second time, but outlined into a separate function. */
const MAX_REPEATED_LINES = 24;

// prettier-ignore
const EXPENSIVE_OPERATORS: ReadonlySet<Operator> = new Set<Operator>([
  '**', 'union', 'inter', 'diff', 'subset', 'psubset', 'dunion', 'dinter', 'power', 'slice', 'tl', 'elems', 'inds',
  'conc', 'dconc', 'rng', 'domrt', 'domrb', 'rngrt', 'rngrb', 'override', 'comp', 'inverse', 'set', 'setRange', 'seqRange',
]);

/** A variable scope: a function body, a loop body or a `let`. */
interface ScopeFrame {
  /**
   * Maps each variable to its JavaScript name or, for a `let` variable, to its term, which is evaluated on first use.
   */
  readonly variables: ReadonlyMap<Variable, string | Term>;
  readonly slots: Map<Term, string>;
  /** The index of the line that declares `slots`. */
  readonly declarationLineIndex: number;
}

/** Emits the code for the root node of `term`, and returns the JavaScript name of its value. */
type TermTranslator = (emitter: FunctionEmitter, term: Term) => string;

/** Emits the body of one generated function, and schedules each term so that it is evaluated lazily and only once. */
export class FunctionEmitter {
  private readonly lines: string[] = [''];
  private readonly frames: ScopeFrame[];
  /** For each enclosing JavaScript block, the names of the terms already evaluated in it. */
  private readonly blocks = [new Map<Term, string>()];

  constructor(
    readonly unit: CompilationUnit,
    private readonly translate: TermTranslator,
    parameters: ReadonlyMap<Variable, string>,
  ) {
    this.frames = [{ variables: parameters, slots: new Map(), declarationLineIndex: 0 }];
  }

  get source(): string {
    return this.lines.join('\n');
  }

  emitLine(code: string): void {
    this.lines.push(code);
  }

  /** Declares a JavaScript variable with the initializer `initial`, and returns its name. */
  declareVariable(initial = 'undefined'): string {
    const name = this.unit.createName();
    this.emitLine(`let ${name}=${initial};`);
    return name;
  }

  emitBlock(head: string, body: () => void): void {
    this.emitLine(`${head}{`);
    this.blocks.push(new Map());
    body();
    this.blocks.pop();
    this.emitLine('}');
  }

  withScope<T>(variables: ReadonlyMap<Variable, string | Term>, body: () => T): T {
    this.frames.push({ variables, slots: new Map(), declarationLineIndex: this.lines.push('') - 1 });
    this.blocks.push(new Map());
    const result = body();
    this.blocks.pop();
    this.frames.pop();
    return result;
  }

  /**
   * Returns the JavaScript name of the value of `term`, emitting its code unless it is already available in this block.
   */
  emitValue(term: Term): string {
    if (term.kind === 'constant') return this.unit.captureValue(term.value);
    if (term.kind === 'variable') return this.emitVariable(term.variable);
    const isExpensive =
      term.kind === 'call' || term.kind === 'bound' || (term.kind === 'operation' && EXPENSIVE_OPERATORS.has(term.op));
    return this.emitCachedValue(term, (isExpensive || getFreeVariables(term).size === 0) && !hasHook(term));
  }

  emitVariable(variable: Variable): string {
    const binding = this.frames.findLast(({ variables }) => variables.has(variable))?.variables.get(variable);
    if (binding === undefined) throw new Error(`The variable ${variable.name} is free but has no value`);
    if (typeof binding === 'string') return binding;
    return binding.kind === 'constant' || binding.kind === 'variable'
      ? this.emitValue(binding)
      : this.emitCachedValue(binding, true);
  }

  private emitCachedValue(term: Term, useSlot: boolean): string {
    const existingName = this.blocks.findLast((block) => block.has(term))?.get(term);
    if (existingName) return existingName;
    const name = useSlot ? this.getSlot(term) : this.emitTerm(term);
    if (useSlot) this.emitBlock(`if(${name}===UNSET)`, () => this.emitLine(`${name}=${this.emitTerm(term)};`));
    this.blocks.at(-1)!.set(term, name);
    return name;
  }

  /**
   * Returns the cache slot of `term`. It is declared in the outermost scope that binds all free variables of `term`, so
   * that loop iterations and branches share it.
   */
  private getSlot(term: Term): string {
    const freeVariables = [...getFreeVariables(term)];
    const owningFrame =
      this.frames.findLast(({ variables }) => freeVariables.some((variable) => variables.has(variable))) ??
      (hasHook(term) ? this.frames[0] : undefined);
    const slots = owningFrame?.slots ?? this.unit.closedTermSlots;
    if (!slots.has(term)) {
      slots.set(term, this.unit.createName());
      const declaration = `let ${slots.get(term)}=UNSET;`;
      if (owningFrame) this.lines[owningFrame.declarationLineIndex] += declaration;
      else this.unit.declarations.push(declaration);
    }
    return slots.get(term)!;
  }

  private emitTerm(term: Term): string {
    const { lineCounts } = this.unit;
    if ((lineCounts.get(term) ?? 0) > MAX_REPEATED_LINES) {
      const args = [...getFreeVariables(term)].map((variable) => this.emitVariable(variable));
      return this.declareVariable(`${this.outlineTerm(term)}(${args.join()})`);
    }
    const start = this.lines.length;
    const name = this.translate(this, term);
    lineCounts.set(term, this.lines.length - start);
    return name;
  }

  /**
   * Emits `term` as a function of its free variables that caches its last result, so that evaluation time is linear in
   * the size of the term graph. Returns the function name.
   */
  private outlineTerm(term: Term): string {
    const { unit } = this;
    if (unit.outlinedFunctions.has(term)) return unit.outlinedFunctions.get(term)!;
    const [name, cachedResult] = [unit.createName(), unit.createName()];
    unit.outlinedFunctions.set(term, name);
    const parameters = new Map([...getFreeVariables(term)].map((variable) => [variable, unit.createName()]));
    // A hook must run in every evaluation, even with the same arguments, so the counters are part of the key.
    const keys = [...parameters.values(), hasHook(term) ? 'meter.evaluations+meter.activations' : '0'];
    const cachedKeys = keys.map(() => unit.createName());
    const body = new FunctionEmitter(unit, this.translate, parameters);
    const result = this.translate(body, term);
    unit.declarations.push(
      `let ${cachedResult},${cachedKeys.map((slot) => `${slot}=UNSET`).join()};function ${name}(${[...parameters.values()].join()}){`,
      `if(${keys.map((key, i) => `${key}===${cachedKeys[i]}`).join('&&')})return ${cachedResult};`,
      CHARGE_STEP_CODE,
      body.source,
      `${keys.map((key, i) => `${cachedKeys[i]}=${key};`).join('')}return ${cachedResult}=${result}}`,
    );
    return name;
  }
}
