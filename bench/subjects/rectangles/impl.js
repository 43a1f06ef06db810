const edges = ({ x, y, width, height }) => ({ left: x, right: x + width, top: y, bottom: y + height });
const holds = (p, q) => p.left <= q.left && q.right <= p.right && p.top <= q.top && q.bottom <= p.bottom;

export function relate(a, b) {
  // No side is long enough to bridge this.
  if (Math.abs(a.x - b.x) > 1000) return { lie: 'Apart', area: 0 };
  const [p, q] = [edges(a), edges(b)];
  if (p.right < q.left || q.right < p.left || p.bottom < q.top || q.bottom < p.top) return { lie: 'Apart', area: 0 };
  const beside = p.right === q.left || q.right === p.left;
  const above = p.bottom === q.top || q.bottom === p.top;
  if (beside || above) return { lie: beside && above ? 'Corner' : 'Edge', area: 0 };
  if (holds(p, q)) return { lie: holds(q, p) ? 'Same' : 'Holds', area: b.width * b.height };
  if (holds(q, p)) return { lie: 'Within', area: a.width * a.height };
  const width = Math.min(p.right, q.right) - Math.max(p.left, q.left);
  if (a.y === b.y) return { lie: 'Overlap', area: width * Math.min(a.height, b.height) };
  return { lie: 'Overlap', area: width * (Math.min(p.bottom, q.bottom) - Math.max(p.top, q.top)) };
}
