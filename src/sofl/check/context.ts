import type { Func, Term } from '../../logic/terms/term.js';
import type { Span } from '../../source/source-file.js';
import type { DiagnosticCollector } from '../diagnostic-collector.js';
import type { SourceIndex } from '../source-index.js';
import type { LoweringScheduler } from './lowering-scheduler.js';
import type { NilInference } from './nil-inference.js';
import type { StoreVariables } from './store-variables.js';
import type { SpecificationSymbolTable } from './symbol-table.js';
import type { DeclaredSymbol } from './symbol.js';
import type { TypeResolver } from './type-resolver.js';

/**
 * Resolves references from an expression to other declarations. Declarations contain expressions and expressions refer
 * to declarations, so expression lowering depends on this interface instead of on the declaration checkers. `span` is
 * the location of the reference.
 */
export interface ReferenceResolver {
  getConstantTerm(symbol: DeclaredSymbol<'constant'>, span: Span): Term;
  /** Returns undefined if the declaration has a syntax error. */
  getFunction(symbol: DeclaredSymbol<'function'>): Func | undefined;
  /** Returns the process as a function of its inputs, or undefined if its signature has an error. */
  getProcessFunction(symbol: DeclaredSymbol<'process'>, span: Span): Func | undefined;
}

/** The state and services that all declarations share in one pass of semantic analysis. */
export interface CheckContext {
  readonly diagnostics: DiagnosticCollector;
  /** Receives every resolved name, if the caller asked for an index. */
  readonly index: SourceIndex | undefined;
  readonly symbolTable: SpecificationSymbolTable;
  readonly nilInference: NilInference;
  readonly types: TypeResolver;
  readonly storeVariables: StoreVariables;
  readonly scheduler: LoweringScheduler;
  readonly references: ReferenceResolver;
  /** The depth of the expression being lowered, including the expressions whose forward references led to it. */
  depth: number;
}
