import type { DeclaredSymbol } from './symbol.js';

/** Lowers each declaration once, on demand, so that a constant can be evaluated before its position in the source. */
export class LoweringScheduler {
  private readonly isLoweredBySymbol = new Map<DeclaredSymbol, boolean>();
  private readonly evaluableSymbols = new Set<DeclaredSymbol>();

  constructor(private readonly lowerDeclaration: (symbol: DeclaredSymbol) => void) {}

  /** Lowers `symbol` on the first call. Returns false if its lowering is in progress, which indicates a cycle. */
  ensureLowered(symbol: DeclaredSymbol): boolean {
    if (!this.isLoweredBySymbol.has(symbol)) {
      this.isLoweredBySymbol.set(symbol, false);
      if (symbol.body) symbol.runWithRecovery(undefined, () => this.lowerDeclaration(symbol));
      this.isLoweredBySymbol.set(symbol, true);
    }
    return this.isLoweredBySymbol.get(symbol)!;
  }

  /** Lowers the transitive dependencies of `symbol`. Returns true if `symbol` can then be evaluated. */
  lowerDependencies(symbol: DeclaredSymbol): boolean {
    const dependencies = new Set(symbol.dependencies);
    for (const dependency of dependencies) {
      if (this.evaluableSymbols.has(dependency)) continue;
      if (dependency.hasKind('process') || !this.ensureLowered(dependency) || dependency.untestableReason) return false;
      for (const next of dependency.dependencies) dependencies.add(next);
    }
    for (const dependency of dependencies) this.evaluableSymbols.add(dependency);
    return !symbol.untestableReason;
  }
}
