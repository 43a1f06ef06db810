import type { DiagnosticCollector } from '../diagnostic-collector.js';
import type { SourceIndex } from '../source-index.js';
import type { Specification } from '../specification.js';
import type { FileNode } from '../syntax/tree.js';
import { ConstantChecker } from './constants.js';
import type { CheckContext } from './context.js';
import { FunctionChecker } from './functions.js';
import { InvariantClassification } from './invariant-classification.js';
import { InvariantChecker } from './invariants.js';
import { LoweringScheduler } from './lowering-scheduler.js';
import { NilInference } from './nil-inference.js';
import { ProcessChecker } from './processes.js';
import { propagateUntestableReasons } from './propagate-reasons.js';
import { RelationChecker } from './relations.js';
import { StoreVariables } from './store-variables.js';
import { SpecificationSymbolTable } from './symbol-table.js';
import { TypeResolver } from './type-resolver.js';

/**
 * Runs one pass of semantic analysis over `files`, and reports to `diagnostics`. The types of the declarations in
 * `nullableNodes` include `nil`; the pass adds to that set the declarations that it infers to be nullable.
 */
export function checkDeclarations(
  files: readonly FileNode[],
  nullableNodes: Set<object>,
  diagnostics: DiagnosticCollector,
  index?: SourceIndex,
): Pick<Specification, 'processes' | 'relations'> {
  const symbolTable = new SpecificationSymbolTable(files, diagnostics, index);
  const classification = new InvariantClassification(symbolTable);
  const nilInference = new NilInference(nullableNodes);
  const types = new TypeResolver(symbolTable, nilInference, diagnostics);
  const context: CheckContext = {
    diagnostics,
    index,
    symbolTable,
    nilInference,
    types,
    storeVariables: new StoreVariables(types, nilInference),
    scheduler: new LoweringScheduler((symbol) => {
      if (symbol.hasKind('constant')) constants.lowerDeclaration(symbol);
      else if (symbol.hasKind('function')) functions.lowerDeclaration(symbol);
      else if (symbol.hasKind('invariant')) invariants.lowerDeclaration(symbol);
      else if (symbol.hasKind('process')) processes.lowerDeclaration(symbol);
      else if (symbol.hasKind('relation')) relations.lowerDeclaration(symbol);
    }),
    references: {
      getConstantTerm: (symbol, span) => constants.getTerm(symbol, span),
      getFunction: (symbol) => functions.getFunction(symbol),
      getProcessFunction: (symbol, span) => processes.toFunction(symbol, span),
    },
    depth: 0,
  };
  const constants = new ConstantChecker(context);
  const functions = new FunctionChecker(context, classification);
  const invariants = new InvariantChecker(context, classification);
  const processes = new ProcessChecker(context, invariants);
  const relations = new RelationChecker(context, processes);

  types.declareTypes(classification.funcsByType);
  for (const store of symbolTable.getSymbolsOfKind('store')) {
    const variable = context.storeVariables.getVariable(store);
    index?.linkKeys(variable, store);
    index?.setType(store.declaration.name.span, variable.type);
  }
  for (const kind of ['constant', 'function', 'invariant', 'process', 'relation'] as const) {
    for (const symbol of symbolTable.getSymbolsOfKind(kind)) context.scheduler.ensureLowered(symbol);
  }
  processes.defineCalledProcesses();
  invariants.linkInvalidInvariants();
  propagateUntestableReasons(symbolTable.symbols);

  const processBySymbol = new Map(
    symbolTable.getSymbolsOfKind('process').map((symbol) => [symbol, processes.buildProcess(symbol)]),
  );
  return {
    processes: [...processBySymbol.values()],
    relations: symbolTable
      .getSymbolsOfKind('relation')
      .flatMap((symbol) => relations.buildRelation(symbol, processBySymbol) ?? []),
  };
}
