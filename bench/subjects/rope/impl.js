function collectItems(node, from, to, depth) {
  if (node.items) return node.items.slice(from, to);
  const { left, weight, right } = node;
  if (to <= weight) return collectItems(left, from, to, depth + 1);
  if (from >= weight) return collectItems(right, from - weight, to - weight, depth + 1);
  return [...collectItems(left, from, weight, depth + 1), ...collectItems(right, 0, to - weight, depth + 1)];
}

export function extract(rope, skipped, taken) {
  return collectItems(rope, skipped, skipped + taken, 1);
}
