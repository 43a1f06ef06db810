interface Version {
  major: number;
  minor: number;
  patch: number;
  prerelease: string[];
}

function compareLabels(a: string, b: string): number {
  const [isFirstNumeric, isSecondNumeric] = [/^\d+$/.test(a), /^\d+$/.test(b)];
  if (isFirstNumeric && isSecondNumeric) return Math.sign(Number(a) - Number(b));
  if (isFirstNumeric !== isSecondNumeric) return isFirstNumeric ? -1 : 1;
  return a < b ? -1 : a > b ? 1 : 0;
}

export function compare(a: Version, b: Version): number {
  const releaseOrder = a.major - b.major || a.minor - b.minor || a.patch - b.patch;
  if (releaseOrder !== 0) return Math.sign(releaseOrder);
  if (a.prerelease.length === 0 || b.prerelease.length === 0)
    return Math.sign(b.prerelease.length - a.prerelease.length);
  for (let i = 0; i < Math.min(a.prerelease.length, b.prerelease.length); i++) {
    const labelOrder = compareLabels(a.prerelease[i]!, b.prerelease[i]!);
    if (labelOrder !== 0) return labelOrder;
  }
  return Math.sign(a.prerelease.length - b.prerelease.length);
}
