import { reference } from '../../logic/terms/build.js';
import { printType } from '../../logic/terms/print.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { substituteVariables } from '../../logic/terms/traverse.js';
import type { Span } from '../../source/source-file.js';
import { CompileError } from '../diagnostic-collector.js';
import type { Process, Store, StoreGroup } from '../specification.js';
import { getConjunctNodes, findFreeNames, type Body, type StoreUse } from '../syntax/tree.js';
import type { CheckContext } from './context.js';
import type { InvariantChecker, StateInvariant } from './invariants.js';
import type { DeclaredSymbol } from './symbol.js';
import { hasTypeOverlap } from './type-algebra.js';

/** The stores that one process accesses. */
export class ProcessState {
  readonly byName = new Map<string, Store>();
  private readonly storesBySymbol = new Map<DeclaredSymbol, Store>();

  /** Appends the post-state variable of each `wr` store to `results`. */
  constructor(
    private readonly context: CheckContext,
    private readonly symbol: DeclaredSymbol<'process'>,
    private readonly results: Variable[],
  ) {
    const { stores } = symbol.body!;
    const writableNames = new Set(stores.filter((use) => use.isWritable).map(({ name }) => name.text));
    for (const use of stores) {
      if (!this.byName.has(use.name.text))
        symbol.runWithRecovery(undefined, () => this.addListedStore(use, writableNames.has(use.name.text)));
    }
  }

  private addListedStore({ name, type: node }: StoreUse, isWritable: boolean): void {
    const { context, symbol } = this;
    const found = context.symbolTable.resolveSymbol('value', { module: undefined, name }, symbol);
    const type = node && context.types.resolveType(node, symbol);
    if (found?.hasKind('store') && (found.body?.type || !found.body || !type)) {
      const declaredType = this.addStore(context.storeVariables.getVariable(found), isWritable, found).before.type;
      if (type && !hasTypeOverlap(type, declaredType)) {
        throw new CompileError(
          'store-type-mismatch',
          `'${name.text}' is declared as ${printType(declaredType)}`,
          node.span,
        );
      }
    } else if (type) {
      if (!found)
        context.diagnostics.addVariant(
          { code: 'undeclared-store', message: `no 'var' declares '${name.text}', so it has the type given here` },
          name.span,
        );
      this.addStore(
        context.nilInference.registerTarget(
          { name: name.text, type: context.nilInference.applyNullability(node, type) },
          node,
        ),
        isWritable,
      );
    } else {
      this.addStore({ name: name.text, type: { kind: 'universal' } }, isWritable);
      throw context.symbolTable.createUnresolvedError(
        'value',
        'store',
        { module: undefined, name, span: name.span },
        symbol,
      );
    }
  }

  private addStore(variable: Variable, isWritable: boolean, declaration?: DeclaredSymbol): Store {
    const { nilInference } = this.context;
    const copyVariable = (name: string): Variable =>
      nilInference.registerTarget({ name, type: variable.type }, nilInference.getDeclarationNode(variable));
    const { name } = variable;
    const store = {
      name,
      before: copyVariable(isWritable ? `~${name}` : name),
      after: isWritable ? copyVariable(name) : undefined,
    };
    this.byName.set(name, store);
    if (declaration) this.storesBySymbol.set(declaration, store);
    if (store.after) this.results.push(store.after);
    return store;
  }

  /** Returns the store for `declaration`. If the `ext` list omits it, adds it and reports a warning at `span`. */
  resolveStore(declaration: DeclaredSymbol<'store'>, span: Span): Store {
    const existing = this.storesBySymbol.get(declaration);
    if (existing) return existing;
    const { name } = declaration;
    if (this.byName.has(name))
      throw new CompileError('duplicate-name', `this process already uses another store named '${name}'`, span);
    const isWritable = isInferredWritable(name, this.symbol.body!);
    const message = `'${name}' is not in the 'ext' list, and is read as 'ext ${isWritable ? 'wr' : 'rd'} ${name}'`;
    this.context.diagnostics.addVariant({ code: 'unlisted-store', message }, span);
    return this.addStore(this.context.storeVariables.getVariable(declaration), isWritable, declaration);
  }

  /** Returns the groups of the valid, visible stores that are neither in the `ext` list nor in `unlisted`. */
  private findFrameGroups(invariants: InvariantChecker, unlisted: readonly Variable[]): StoreGroup[] {
    const { module } = this.symbol;
    const passedNames = new Set([...this.byName.keys(), ...unlisted.map(({ name }) => name)]);
    const stores = module
      .getVisibleNames('value')
      .map((name) => module.findSymbol('value', name)!)
      .filter((symbol) => symbol.hasKind('store'));
    const groups = new Set(
      stores.filter(({ untestableReason }) => !untestableReason).map((store) => invariants.getStoreGroup(store)),
    );
    return this.byName.size === 0
      ? []
      : [...groups].filter(({ variables }) => !variables.some(({ name }) => passedNames.has(name)));
  }

  /**
   * Instantiates the connected state invariants for the pre-state (`assumptions`) and the post-state (`obligations`).
   */
  instantiateInvariants(
    invariants: InvariantChecker,
  ): Pick<Process, 'assumptions' | 'obligations' | 'unlisted' | 'getFrameGroups'> {
    const { context, storesBySymbol } = this;
    const connected = invariants.findConnectedInvariants([...storesBySymbol.keys()]);
    const unlistedStores = new Set(
      connected.flatMap(({ stores }) => stores).filter((store) => !storesBySymbol.has(store)),
    );
    const unlisted = new Map(
      [...unlistedStores].map((store) => [store, { ...context.storeVariables.getVariable(store) }]),
    );
    const instantiateInvariant = (
      { term, stores }: StateInvariant,
      selectVariable: (store: Store) => Variable,
    ): Term => {
      const getReference = (store: DeclaredSymbol<'store'>): Term =>
        reference(unlisted.get(store) ?? selectVariable(storesBySymbol.get(store)!));
      return substituteVariables(
        term,
        new Map(stores.map((store) => [context.storeVariables.getVariable(store), getReference(store)])),
      );
    };
    const affected = new Set(
      connected.filter(({ stores }) => stores.some((store) => storesBySymbol.get(store)?.after)),
    );
    const assumed =
      this.symbol.name.toLowerCase() === 'init' ? connected.filter((invariant) => !affected.has(invariant)) : connected;
    return {
      unlisted: [...unlisted.values()],
      getFrameGroups: () => this.findFrameGroups(invariants, [...unlisted.values()]),
      assumptions: assumed.map((invariant) => instantiateInvariant(invariant, ({ before }) => before)),
      obligations: [...affected].map((invariant) =>
        instantiateInvariant(invariant, ({ before, after }) => after ?? before),
      ),
    };
  }
}

/** Returns true if the postcondition uses `~name`, or has a conjunct of the form `name = ...`. */
function isInferredWritable(name: string, { post, scenarios = [] }: Body<'process'>): boolean {
  const results = [...(post ? [post] : []), ...scenarios.map(({ defining }) => defining)];
  const targets = results
    .flatMap(getConjunctNodes)
    .map((expr) => (expr.kind === 'comparison' && expr.ops[0]!.text === '=' ? expr.operands[0] : undefined));
  const isTarget = targets.some((target) => target?.kind === 'name' && target.name.text === name);
  return isTarget || findFreeNames(results).some((use) => use.old && use.name.text === name);
}
