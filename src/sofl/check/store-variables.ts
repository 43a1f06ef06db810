import type { Variable } from '../../logic/terms/term.js';
import { UNIVERSAL } from '../../logic/terms/type.js';
import { CompileError } from '../diagnostic-collector.js';
import type { NilInference } from './nil-inference.js';
import type { DeclaredSymbol } from './symbol.js';
import type { TypeResolver } from './type-resolver.js';

/** The variable of each declared store. State invariants refer to it, and each process makes its own copies. */
export class StoreVariables {
  private readonly variables = new Map<DeclaredSymbol, Variable>();

  constructor(
    private readonly types: TypeResolver,
    private readonly nilInference: NilInference,
  ) {}

  getVariable(symbol: DeclaredSymbol<'store'>): Variable {
    return this.variables.getOrInsertComputed(symbol, () => {
      const { name, body, declaration } = symbol;
      if (body && !body.type && symbol.module.findSymbol('value', name) === symbol) {
        const message = `no enclosing module declares a type for '${name}'`;
        symbol.reportError(new CompileError('unknown-store', message, declaration.name.span));
      }
      const type = body?.type
        ? this.nilInference.applyNullability(declaration, this.types.resolveType(body.type, symbol))
        : UNIVERSAL;
      return this.nilInference.registerTarget({ name, type }, declaration);
    });
  }
}
