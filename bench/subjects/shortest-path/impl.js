// The queue-based Bellman-Ford algorithm.
export function findDistances(nodeCount, edges, source) {
  const outgoing = Map.groupBy(edges, ({ origin }) => origin);
  const distances = new Map([[source, 0]]);
  let frontier = new Set([source]);
  for (let round = 0; round < nodeCount && frontier.size > 0; round++) {
    const changed = new Set();
    for (const node of frontier) {
      for (const { target, weight } of outgoing.get(node) ?? []) {
        const distance = distances.get(node) + weight;
        const isKnown = distances.has(target);
        if (isKnown && distances.get(target) <= distance) continue;
        distances.set(target, distance);
        changed.add(target);
      }
    }
    frontier = changed;
  }
  return distances;
}
