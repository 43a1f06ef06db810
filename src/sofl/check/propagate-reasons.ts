// Multi-source breadth-first search over the reversed dependency graph.
import type { DeclaredSymbol } from './symbol.js';
import { STATUSES_BY_SEVERITY, type UntestableReason } from './untestable-reason.js';

/** Marks the transitive dependents of each untestable symbol with the nearest cause of the most severe status. */
export function propagateUntestableReasons(symbols: readonly DeclaredSymbol[]): void {
  const dependents = new Map(symbols.map((symbol): [DeclaredSymbol, DeclaredSymbol[]] => [symbol, []]));
  for (const symbol of symbols) for (const dependency of symbol.dependencies) dependents.get(dependency)!.push(symbol);
  const sources = symbols.flatMap((symbol) => {
    const { status, untestableReason: cause } = symbol;
    return cause ? [{ symbol, status, reason: { kind: 'dependency', label: symbol.label, cause } as const }] : [];
  });
  for (const status of STATUSES_BY_SEVERITY) {
    const queue = new Map<DeclaredSymbol, UntestableReason>(
      sources.filter((source) => source.status === status).map(({ symbol, reason }) => [symbol, reason]),
    );
    for (const [symbol, reason] of queue) {
      for (const dependent of dependents.get(symbol)!) queue.getOrInsert(dependent, reason);
      symbol.markUntestable(reason);
    }
  }
}
