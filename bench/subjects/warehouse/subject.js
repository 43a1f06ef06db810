import * as fc from 'fast-check';
import { isDeepStrictEqual } from 'node:util';

const id = fc.integer({ min: 1, max: 12 });
const quantity = fc.integer({ min: 1, max: 300 });
const item = fc
  .tuple(fc.nat(500), fc.nat(200), fc.nat(50))
  .map(([free, reserved, safety]) => ({ onHand: free + reserved, reserved, safety }));
const mapOf = (value, minLength) =>
  fc
    .uniqueArray(fc.tuple(id, value), { minLength, maxLength: 6, selector: ([key]) => key })
    .map((entries) => new Map(entries));

export const arbitrary = mapOf(item, 1).chain((stock) => {
  const known = fc.constantFrom(...stock.keys());
  const orders = mapOf(
    fc.tuple(known, quantity).map(([item, quantity]) => ({ item, quantity })),
    0,
  );
  return fc.tuple(
    id,
    fc.oneof({ arbitrary: known, weight: 4 }, id),
    quantity,
    fc.boolean(),
    fc.constant(stock),
    orders,
  );
});

export const pre = (order, item, quantity, _urgent, stock, orders) =>
  Math.min(order, item, quantity) >= 1 &&
  orders.size <= 6 &&
  [...stock].every(
    ([key, { onHand, reserved, safety }]) => key >= 1 && safety >= 0 && reserved >= 0 && reserved <= onHand,
  ) &&
  [...orders].every(([key, line]) => key >= 1 && line.quantity >= 1 && stock.has(line.item));

export function oracle([order, item, quantity, urgent, stock, orders], results) {
  const entry = stock.get(item);
  const refusal = [
    ['Duplicate', orders.has(order)],
    ['Busy', orders.size === 6],
    ['NoSuchItem', !entry],
    ['Short', entry && entry.reserved + quantity + (urgent ? 0 : entry.safety) > entry.onHand],
  ].find(([, applies]) => applies);
  if (refusal) return isDeepStrictEqual(results, [refusal[0], stock, orders]);
  const after = new Map(stock).set(item, { ...entry, reserved: entry.reserved + quantity });
  return isDeepStrictEqual(results, ['Reserved', after, new Map(orders).set(order, { item, quantity })]);
}

/** Order 9, with item 1 in stock and `count` orders for it. */
function asking(item, quantity, urgent, [onHand, reserved, safety], count = 0) {
  const orders = Array.from({ length: count }, (_, i) => [i + 1, { item: 1, quantity: 1 }]);
  return [9, item, quantity, urgent, new Map([[1, { onHand, reserved, safety }]]), new Map(orders)];
}

export const faults = [
  ['easy', 'orders.set(order,', 'orders.set(item,', asking(1, 1, true, [5, 0, 0])],
  ['easy', '!urgent && ', '', asking(1, 3, true, [5, 0, 4])],
  ['boundary', 'quantity > free', 'quantity >= free', asking(1, 5, true, [5, 0, 0])],
  ['boundary', '< entry.safety', '<= entry.safety', asking(1, 3, false, [5, 0, 2])],
  ['boundary', 'orders.size >= 6', 'orders.size >= 5', asking(1, 1, true, [9, 5, 0], 5)],
  ['shape', 'orders.size >= 6)', 'orders.size >= 6 && stock.has(item))', asking(2, 1, true, [9, 6, 0], 6)],
  ['shape', '(!entry)', '(!entry?.onHand)', asking(1, 1, true, [0, 0, 0])],
  ['internal', 'quantity >= PALLET', 'quantity > PALLET', asking(1, 144, true, [200, 0, 0])],
  ['internal', 'quantity - loose', 'PALLET', asking(1, 290, true, [300, 0, 0])],
];
