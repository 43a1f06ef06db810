import { and, operation, reference, TRUE } from '../../logic/terms/build.js';
import type { Func, Term, Variable } from '../../logic/terms/term.js';
import type { Type } from '../../logic/terms/type.js';
import type { Span } from '../../source/source-file.js';
import { CompileError } from '../diagnostic-collector.js';
import type { Process, Store } from '../specification.js';
import type { Body } from '../syntax/tree.js';
import type { CheckContext } from './context.js';
import { createChoiceTerm, guardWithPrecondition } from './functions.js';
import { indexStores } from './index-names.js';
import type { InvariantChecker } from './invariants.js';
import { ExpressionScope } from './lower-expression.js';
import { lowerPostcondition } from './lower-postcondition.js';
import { createNotAStoreError, createOutputInConditionError } from './name-errors.js';
import { lowerPorts } from './ports.js';
import { ProcessState } from './process-state.js';
import type { Scope } from './scope.js';
import type { DeclaredSymbol } from './symbol.js';
import { narrowType } from './type-algebra.js';
import { formatUntestableReason } from './untestable-reason.js';

type ProcessDefinition = Omit<
  Process,
  'name' | 'module' | 'span' | 'status' | 'reason' | 'hasPostcondition' | 'ignoredInvariants'
>;
type PortSignature = Record<'inputs' | 'outputs', ReturnType<typeof lowerPorts>>;
type Clause = 'pre' | 'test' | 'post';

// prettier-ignore
const EMPTY_DEFINITION: ProcessDefinition = {
  inputs: [], outputs: [], rest: false, stores: [], unlisted: [],
  assumptions: [], pre: TRUE, post: TRUE, declaredScenarios: undefined, obligations: [],
};

function hasRestOutput({ inputs, outputs }: Body<'process'>, variables: readonly Variable[]): boolean {
  const last = outputs.at(-1)?.at(-1);
  const misplaced = [...inputs, ...outputs]
    .flat()
    .find((node) => node.rest && (node !== last || !narrowType(variables.at(-1)!.type, 'seq')));
  if (misplaced)
    throw new CompileError(
      'misplaced-rest',
      "only the last output can be 'rest', and it must be a sequence",
      misplaced.name.span,
    );
  return last?.rest === true;
}

export class ProcessChecker {
  private readonly signatures = new Map<DeclaredSymbol, PortSignature | undefined>();
  private readonly definitions = new Map<DeclaredSymbol, ProcessDefinition>();
  private readonly symbolsWithValidPrecondition = new Set<DeclaredSymbol>();
  private readonly calledProcesses = new Map<DeclaredSymbol, Func>();

  constructor(
    private readonly context: CheckContext,
    private readonly invariants: InvariantChecker,
  ) {}

  /** Follows the chain of `equal` aliases from `symbol`, and returns the process at its end. */
  private resolveAlias(symbol: DeclaredSymbol<'process'>): DeclaredSymbol<'process'> {
    const chain = new Set([symbol]);
    for (const current of chain) {
      const path = current.body?.alias;
      const target = path && this.context.symbolTable.resolveSymbol('process', path, current);
      if (!path) return current;
      if (target?.hasKind('process')) chain.add(target);
      else current.reportError(this.context.symbolTable.createUnresolvedError('process', 'process', path, current));
    }
    const last = [...chain].at(-1)!;
    if (!last.untestableReason)
      last.reportError(
        new CompileError('circular-alias', `process ${last.name} is an alias of itself`, last.body!.alias!.span),
      );
    return last;
  }

  private getSignature(symbol: DeclaredSymbol<'process'>): PortSignature | undefined {
    const lowerSide = (side: keyof PortSignature): PortSignature['inputs'] =>
      lowerPorts(this.context, symbol, symbol.body![side]);
    return this.signatures.getOrInsertComputed(symbol, () =>
      symbol.runWithRecovery(undefined, () => ({ inputs: lowerSide('inputs'), outputs: lowerSide('outputs') })),
    );
  }

  /** Returns the process as a function whose result is a record of its outputs. */
  toFunction(callee: DeclaredSymbol<'process'>, span: Span): Func | undefined {
    const symbol = this.resolveAlias(callee);
    const signature = symbol.body && !symbol.body.alias && this.getSignature(symbol);
    if (!signature) return undefined;
    if (symbol.body!.stores.length > 0) throw this.createStatefulCallError(symbol, span);
    const { inputs, outputs } = signature;
    return this.calledProcesses.getOrInsertComputed(symbol, () => {
      const result: Type = { kind: 'record', tuple: false, fields: outputs.variables };
      return { name: symbol.name, parameters: inputs.variables, result, body: operation('undefined', result) };
    });
  }

  private createStatefulCallError({ name }: DeclaredSymbol, span: Span): CompileError {
    return new CompileError('stateful-call', `process ${name} uses stores, so an expression cannot call it`, span);
  }

  /** Sets the bodies of the functions that `toFunction` returned. All processes must have been lowered. */
  defineCalledProcesses(): void {
    for (const [symbol, func] of this.calledProcesses) {
      const { stores, outputs, pre, post, assumptions, obligations } = this.definitions.get(symbol) ?? EMPTY_DEFINITION;
      const record: Term = { kind: 'record', args: outputs.map(reference), type: func.result };
      if (stores.length > 0) symbol.reportError(this.createStatefulCallError(symbol, symbol.declaration.name.span));
      else
        func.body = guardWithPrecondition(
          and(...assumptions, pre),
          createChoiceTerm(outputs, and(post, ...obligations), record),
        );
    }
  }

  lowerDeclaration(symbol: DeclaredSymbol<'process'>): void {
    const node = symbol.body!;
    if (node.alias) return void this.resolveAlias(symbol);
    const signature = this.getSignature(symbol);
    if (!signature) return;
    const { inputs, outputs } = signature;
    const results = [...outputs.variables];
    const state = new ProcessState(this.context, symbol, results);
    const inputNames = new Set(inputs.variables.map(({ name }) => name));
    const outputNames = new Set(outputs.variables.map(({ name }) => name));
    const duplicate =
      node.outputs.flat().find(({ name }) => inputNames.has(name.text)) ??
      node.stores.find(({ name }) => inputNames.has(name.text) || outputNames.has(name.text));
    if (duplicate)
      throw new CompileError(
        'duplicate-name',
        `there is already a parameter named '${duplicate.name.text}'`,
        duplicate.name.span,
      );
    const createClauseScope = (clause: Clause): Scope => this.createScope(symbol, clause, state, results);
    const pre = node.pre ? createClauseScope('pre').lowerPredicate(node.pre, TRUE) : TRUE;
    if (!symbol.untestableReason) this.symbolsWithValidPrecondition.add(symbol);
    const postcondition = lowerPostcondition(node, createClauseScope('test'), createClauseScope('post'));
    if (this.context.index) indexStores(this.context.index, symbol, state.byName.values());
    if (!node.post && !node.scenarios) {
      symbol.markUntestable({
        kind: 'no-postcondition',
        decomposition: node.decom?.text,
        hasExplicitBody: node.explicit,
      });
    }
    const { unlisted, getFrameGroups, assumptions, obligations } = state.instantiateInvariants(this.invariants);
    this.definitions.set(symbol, {
      inputs: inputs.variables,
      outputs: outputs.variables,
      rest: hasRestOutput(node, outputs.variables),
      stores: [...state.byName.values()],
      unlisted,
      getFrameGroups,
      assumptions: [...inputs.portConstraints, ...assumptions],
      pre,
      ...postcondition,
      obligations: [...outputs.portConstraints, ...obligations],
    });
  }

  private createScope(
    symbol: DeclaredSymbol<'process'>,
    clause: Clause,
    state: ProcessState,
    results: readonly Variable[],
  ): Scope {
    const { inputs, outputs } = this.getSignature(symbol)!;
    const parameters = new Map(
      [...inputs.variables, ...outputs.variables].map((variable) => [variable.name, variable]),
    );
    const getStoreReference = ({ name, before, after }: Store, old: boolean, span: Span): Term => {
      if (after && !old && clause === 'test') {
        const message = `in a test condition, '${name}' is read as the old value '~${name}'`;
        this.context.diagnostics.addVariant({ code: 'new-state-in-test', message, replacement: `~${name}` }, span);
      }
      return reference(clause === 'post' && !old ? (after ?? before) : before);
    };
    return new ExpressionScope(this.context, symbol, {
      names: [...parameters.keys(), ...state.byName.keys()],
      resolveVariable: ({ name, old, span }) => {
        const parameter = parameters.get(name.text);
        if (!parameter) return getStoreReference(state.byName.get(name.text)!, old, span);
        if (old) throw createNotAStoreError(name);
        if (clause !== 'post' && outputs.variables.includes(parameter))
          throw createOutputInConditionError(name.text, span);
        return reference(parameter);
      },
      resolveStore: (store, { old, span }) => getStoreReference(state.resolveStore(store, span), old, span),
      results,
      outputs: outputs.variables,
    });
  }

  /** Builds the `Process` for `symbol`. `propagateUntestableReasons` must have run. */
  buildProcess(symbol: DeclaredSymbol<'process'>): Process {
    const { name, module, declaration, status, untestableReason } = symbol;
    const original = this.resolveAlias(symbol);
    const definition = this.definitions.get(original) ?? EMPTY_DEFINITION;
    return {
      name,
      module: module.name,
      span: declaration.span,
      status,
      reason: untestableReason && formatUntestableReason(untestableReason),
      hasPostcondition: Boolean(original.body?.post ?? original.body?.scenarios),
      ignoredInvariants: original.module.getScopeChain().flatMap(({ ignoredInvariants }) => ignoredInvariants),
      ...definition,
    };
  }

  /**
   * Returns the definition of the process if its signature and precondition are valid and formal, which is all that a
   * relation requires.
   */
  getDefinitionForRelation(symbol: DeclaredSymbol<'process'>): ProcessDefinition | undefined {
    const original = this.resolveAlias(symbol);
    return this.symbolsWithValidPrecondition.has(original) ? this.definitions.get(original) : undefined;
  }
}
