function split(value, count) {
  return count > 9 ? [{ value, count: 9 }, ...split(value, count - 9)] : [{ value, count }];
}

// Long inputs are halved, and a run that the cut divides is joined again.
function group(values) {
  if (values.length > 16) {
    const middle = values.length >> 1;
    const [left, right] = [group(values.slice(0, middle)), group(values.slice(middle))];
    if (left.at(-1).value === right[0].value) left.at(-1).count += right.shift().count;
    return [...left, ...right];
  }
  const groups = [];
  for (const value of values) {
    const last = groups.at(-1);
    if (last && last.value === value) last.count++;
    else groups.push({ value, count: 1 });
  }
  return groups;
}

export function encode(values) {
  return group(values).flatMap(({ value, count }) => split(value, count));
}
