function parseVersion(text) {
  const [core, label] = text.split('-');
  return { numbers: core.split('.').map(Number), label };
}

export function compare(left, right) {
  const [a, b] = [parseVersion(left), parseVersion(right)];
  for (let i = 0; i < 3; i++) {
    if (a.numbers[i] !== b.numbers[i]) return a.numbers[i] < b.numbers[i] ? -1 : 1;
  }
  if (a.label === b.label) return 0;
  if (a.label === undefined) return 1;
  if (b.label === undefined) return -1;
  return a.label < b.label ? -1 : 1;
}
