const PALLET = 144;

export function reserve(order, item, quantity, urgent, { stock, orders }) {
  if (orders.has(order)) return 'Duplicate';
  if (orders.size >= 6) return 'Busy';
  const entry = stock.get(item);
  if (!entry) return 'NoSuchItem';
  const free = entry.onHand - entry.reserved;
  if (quantity > free) return 'Short';
  if (!urgent && free - quantity < entry.safety) return 'Short';

  // Whole pallets are booked first, then loose units.
  const loose = quantity % PALLET;
  if (quantity >= PALLET) entry.reserved += quantity - loose;
  if (loose > 0) entry.reserved += loose;
  orders.set(order, { item, quantity });
  return 'Reserved';
}
