import { and, reference, TRUE } from '../../logic/terms/build.js';
import type { Variable } from '../../logic/terms/term.js';
import { substituteVariables } from '../../logic/terms/traverse.js';
import { CompileError } from '../diagnostic-collector.js';
import {
  getInputVariables,
  getResultVariables,
  type Process,
  type Relation,
  type Signature,
} from '../specification.js';
import type { ExprOf, Name } from '../syntax/tree.js';
import type { CheckContext } from './context.js';
import { ExpressionScope } from './lower-expression.js';
import { createNotAStoreError, createUnknownNameError, requireDistinctNames } from './name-errors.js';
import type { ProcessChecker } from './processes.js';
import { splitRunChains, type LoweredRun } from './run-chains.js';
import type { Scope } from './scope.js';
import type { DeclaredSymbol } from './symbol.js';
import { formatUntestableReason } from './untestable-reason.js';

interface LoweredRelation extends Omit<Relation, 'process' | 'runs'> {
  readonly runs: readonly LoweredRun[];
  /** The process of each of `runs`. */
  readonly processSymbols: readonly DeclaredSymbol<'process'>[];
}

function resolveRunProcesses(context: CheckContext, symbol: DeclaredSymbol<'relation'>): DeclaredSymbol<'process'>[] {
  return symbol.body!.runs.map(({ type }) => {
    if (type.kind !== 'named')
      throw new CompileError('not-a-process', 'a run is declared with the name of a process', type.span);
    const found = context.symbolTable.resolveSymbol('process', type.path, symbol);
    if (!found?.hasKind('process'))
      throw context.symbolTable.createUnresolvedError('process', 'process', type.path, symbol);
    // A relation requires only the signature and precondition, so it must not inherit the error of a missing
    // postcondition.
    symbol.dependencies.delete(found);
    return found;
  });
}

/** Resolves `s.x` or `~s.x` to a variable of the process `signature`. */
function resolveRunField(
  signature: Signature,
  { name, old, span }: ExprOf<'name'>,
  field: Name | undefined,
  inPost: boolean,
): Variable {
  const { inputs, outputs, stores } = signature;
  const members = [...inputs, ...outputs, ...stores].map((member) => member.name);
  if (!field)
    throw new CompileError(
      'run-as-value',
      `'${name.text}' is a run, not a value`,
      span,
      `select a field, as in '${name.text}.${members[0] ?? 'x'}'`,
    );
  const store = stores.find((candidate) => candidate.name === field.text);
  if (store) return inPost && !old ? (store.after ?? store.before) : store.before;
  const variable = [...inputs, ...outputs].find((candidate) => candidate.name === field.text);
  if (!variable)
    throw createUnknownNameError(
      'field',
      field,
      members,
      `${signature.name} has no input, output or store '${field.text}'`,
    );
  if (old) throw createNotAStoreError(field);
  return variable;
}

function lowerRelation(
  context: CheckContext,
  processes: ProcessChecker,
  symbol: DeclaredSymbol<'relation'>,
): LoweredRelation | undefined {
  const node = symbol.body!;
  requireDistinctNames(
    node.runs.map(({ name }) => name),
    'a run',
  );
  const processSymbols = resolveRunProcesses(context, symbol);
  const unusable = processSymbols.find((processSymbol) => !processes.getDefinitionForRelation(processSymbol));
  if (unusable) symbol.markUntestable({ kind: 'unusable-process', processName: unusable.name });
  if (!node.post) symbol.markUntestable({ kind: 'no-postcondition' });
  if (unusable || !node.post) return undefined;
  const declaredRuns = new Map(
    node.runs.map(({ name }, i) => {
      const processSymbol = processSymbols[i]!;
      const signature = { ...processes.getDefinitionForRelation(processSymbol)!, name: processSymbol.name };
      const copyVariable = (variable: Variable): Variable =>
        context.nilInference.registerTarget(
          { ...variable, name: variable.name.replace(/^~?/, `$&${name.text}.`) },
          context.nilInference.getDeclarationNode(variable),
        );
      const variables = [...getInputVariables(signature), ...getResultVariables(signature)];
      const runVariables = new Map(variables.map((variable) => [variable, copyVariable(variable)]));
      context.index?.addDeclaration(name, runVariables, 'variable');
      return [name.text, { signature, runVariables }];
    }),
  );
  const createScope = (inPost: boolean): Scope =>
    new ExpressionScope(context, symbol, {
      names: [...declaredRuns.keys()],
      namesAreRuns: true,
      resolveVariable: (use, field) => {
        const { signature, runVariables } = declaredRuns.get(use.name.text)!;
        const members = [...signature.inputs, ...signature.outputs, ...signature.stores];
        context.index?.addReference(use.name.span, runVariables);
        if (field) context.index?.addContext(field.span, () => members.map(({ name }) => ({ name, kind: 'field' })));
        const variable = resolveRunField(signature, use, field, inPost);
        context.index?.linkKeys(runVariables.get(variable)!, variable);
        return reference(runVariables.get(variable)!);
      },
    });
  const runs = [...declaredRuns].map(([name, { signature, runVariables }]): LoweredRun => ({
    name,
    inputVariables: getInputVariables(signature).map((variable) => runVariables.get(variable)!),
    resultVariables: getResultVariables(signature).map((variable) => runVariables.get(variable)!),
  }));
  const runValidities = [...declaredRuns.values()].map(({ signature, runVariables }) =>
    substituteVariables(
      and(...signature.assumptions, signature.pre),
      new Map(getInputVariables(signature).map((variable) => [variable, reference(runVariables.get(variable)!)])),
    ),
  );
  const pre = node.pre ? createScope(false).lowerPredicate(node.pre, TRUE) : TRUE;
  return {
    name: symbol.name,
    span: symbol.declaration.span,
    processSymbols,
    ...splitRunChains(runs, runValidities, pre),
    post: createScope(true).lowerPredicate(node.post, TRUE),
  };
}

export class RelationChecker {
  private readonly relations = new Map<DeclaredSymbol, LoweredRelation | undefined>();

  constructor(
    private readonly context: CheckContext,
    private readonly processes: ProcessChecker,
  ) {}

  lowerDeclaration(symbol: DeclaredSymbol<'relation'>): void {
    this.relations.set(symbol, lowerRelation(this.context, this.processes, symbol));
  }

  /**
   * Builds the `Relation` for `symbol`. If it is untestable, returns undefined and reports a warning, unless its own
   * error has already been reported. `propagateUntestableReasons` must have run.
   */
  buildRelation(
    symbol: DeclaredSymbol<'relation'>,
    processBySymbol: ReadonlyMap<DeclaredSymbol, Process>,
  ): Relation | undefined {
    const { untestableReason } = symbol;
    if (untestableReason?.kind === 'compile-error') return undefined;
    if (untestableReason) return this.reportSkipped(symbol, formatUntestableReason(untestableReason));
    const { processSymbols, ...relation } = this.relations.get(symbol)!;
    const runs = relation.runs.map((run, i) => ({ ...run, process: processBySymbol.get(processSymbols[i]!)! }));
    const invalidRun = runs.find(({ process }) => process.status === 'invalid');
    if (invalidRun) return this.reportSkipped(symbol, `process ${invalidRun.process.name} is invalid`);
    return { ...relation, runs, process: runs[0]!.process };
  }

  private reportSkipped({ label, declaration }: DeclaredSymbol, reason: string): undefined {
    const message = `${label} is not tested: ${reason}`;
    this.context.diagnostics.addDiagnostic('warning', 'relation-skipped', message, declaration.name.span);
  }
}
