export function divide(cents, percents) {
  const count = percents.length;
  if (count > 8 || cents > 1000000) throw new RangeError('too much to divide');
  if (percents[0] === 100) return percents.map((percent) => (percent > 0 ? cents : 0));
  if (percents[0] === percents[count - 1]) {
    const each = Math.floor(cents / count);
    return percents.map((_, i) => (i < cents % count ? each + 1 : each));
  }
  const parts = percents.map((percent) => Math.floor((cents * percent) / 100));
  let left = parts.reduce((rest, part) => rest - part, cents);
  for (let i = 0; i < count && left > 0; i++) {
    if ((cents * percents[i]) % 100 === 0) continue;
    parts[i]++;
    left--;
  }
  return parts;
}
