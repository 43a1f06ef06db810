export function remove(heap, index) {
  const last = heap.pop();
  let hole = index - 1;
  if (hole === heap.length) return heap;
  while (hole > 0 && heap[(hole - 1) >> 1] > last) {
    heap[hole] = heap[(hole - 1) >> 1];
    hole = (hole - 1) >> 1;
  }
  for (let child = 2 * hole + 1, level = 0; child < heap.length; child = 2 * hole + 1, level++) {
    if (child + 1 < heap.length && heap[child + 1] < heap[child]) child++;
    if (heap[child] >= last) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = last;
  return heap;
}
