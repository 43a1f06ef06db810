const LINEAR_SEARCH_LIMIT = 16;

/** Returns the index of the first interval that ends after `point`. */
function findFirst(intervals, point) {
  let [low, high] = [0, intervals.length];
  while (high - low > LINEAR_SEARCH_LIMIT) {
    const middle = (low + high) >> 1;
    if (intervals[middle].stop <= point) low = middle + 1;
    else high = middle;
  }
  while (low < high && intervals[low].stop <= point) low++;
  return low;
}

export function subtract(intervals, { start, stop }) {
  const first = findFirst(intervals, start);
  let end = first;
  while (end < intervals.length && intervals[end].start < stop) end++;
  if (end === first) return intervals;
  const pieces = [];
  if (intervals[first].start < start) pieces.push({ start: intervals[first].start, stop: start });
  if (stop < intervals[end - 1].stop) pieces.push({ start: stop, stop: intervals[end - 1].stop });
  return intervals.toSpliced(first, end - first, ...pieces);
}
