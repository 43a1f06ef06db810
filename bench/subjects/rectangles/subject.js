import * as fc from 'fast-check';

const box = (x, y, width, height) => ({ x, y, width, height });

function pairs(most) {
  const [place, side] = [fc.integer({ min: -most, max: most }), fc.integer({ min: 1, max: most })];
  const one = fc.tuple(place, place, side, side).map((fields) => box(...fields));
  return fc.tuple(one, one);
}

// A small grid makes boxes touch; a large one uses the whole range.
export const arbitrary = fc.oneof(pairs(6), pairs(1000));

export const pre = (a, b) => [a.width, a.height, b.width, b.height].every((side) => side >= 1 && side <= 1000);

export function oracle([a, b], [lie, area]) {
  const w = Math.min(a.width, b.width, a.x + a.width - b.x, b.x + b.width - a.x);
  const h = Math.min(a.height, b.height, a.y + a.height - b.y, b.y + b.height - a.y);
  if (w < 0 || h < 0) return lie === 'Apart' && area === 0;
  const [allOfA, allOfB] = [a, b].map(({ width, height }) => width * height === w * h);
  const expected =
    w * h === 0 ? (w + h === 0 ? 'Corner' : 'Edge') : ['Overlap', 'Within', 'Holds', 'Same'][allOfA + 2 * allOfB];
  return lie === expected && area === w * h;
}

export const faults = [
  ['easy', ' || q.bottom < p.top', '', [box(0, 5, 2, 2), box(0, 0, 2, 2)]],
  ['easy', 'Math.max(p.top, q.top)', 'p.top', [box(0, 0, 3, 3), box(1, 1, 3, 3)]],
  ['boundary', 'q.right < p.left', 'q.right <= p.left', [box(2, 0, 2, 2), box(0, 0, 2, 2)]],
  ['boundary', 'q.bottom <= p.bottom', 'q.bottom < p.bottom', [box(0, 0, 4, 4), box(1, 1, 2, 3)]],
  ['shape', 'beside && above', 'beside && p.bottom === q.top', [box(0, 2, 2, 2), box(2, 0, 2, 2)]],
  ['shape', "holds(q, p) ? 'Same'", "a.width === b.width ? 'Same'", [box(0, 0, 2, 4), box(0, 1, 2, 2)]],
  ['shape', 'a.width * a.height', 'a.width * a.width', [box(1, 1, 1, 2), box(0, 0, 4, 4)]],
  ['internal', '> 1000', '>= 1000', [box(0, 0, 1000, 2), box(1000, 0, 2, 2)]],
  ['internal', 'Math.min(a.height, b.height)', 'a.height', [box(0, 0, 2, 4), box(1, 0, 2, 2)]],
];
