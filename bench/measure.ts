export const SEEDS = [1, 2, 3];
/** Number of warm-up cases that precede the timed ones. */
export const WARM_UP_CASES = 20_000;

export function computeMean(numbers: number[]): number {
  return numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
}

export function computeMedian(numbers: number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return computeMean([sorted[sorted.length >> 1], sorted[(sorted.length - 1) >> 1]]);
}

export function computeGeometricMean(numbers: number[]): number {
  return Math.exp(computeMean(numbers.map(Math.log)));
}

/** Returns the minimum time of `repeatCount` calls of `run`, in milliseconds, because noise only adds time. */
export async function measureBestTime(run: () => unknown, repeatCount = 3): Promise<number> {
  let best = Infinity;
  for (let i = 0; i < repeatCount; i++) {
    const start = performance.now();
    await run();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

/** Returns the milliseconds per case of `run` over `count` cases that follow `WARM_UP_CASES` untimed ones. */
export async function measureWarmCost(count: number, run: (options: object) => Promise<unknown>): Promise<number> {
  let [start, warmUpCount, end] = [0, 0, 0];
  const onProgress = (done: number) => {
    end = performance.now();
    if (done <= WARM_UP_CASES) [start, warmUpCount] = [end, done];
  };
  await run({ cases: WARM_UP_CASES + count, onProgress });
  return (end - start) / (WARM_UP_CASES + count - warmUpCount);
}

function formatCell(value: string | number): string {
  if (typeof value === 'string') return value;
  return value.toLocaleString(
    'en',
    value >= 100 || Number.isInteger(value)
      ? { maximumFractionDigits: 0 }
      : { maximumSignificantDigits: value < 1 ? 2 : 3 },
  );
}

/** Prints a Markdown table in the format of docs/benchmarks.md. */
export function printTable(title: string, header: string[], rows: (string | number)[][]): void {
  const formatRow = (cells: string[]) => `| ${cells.join(' | ')} |`;
  const rule = header.map((_, i) => (i === 0 ? '---' : '--:'));
  console.log(
    `\n### ${title}\n\n${[header, rule, ...rows.map((row) => row.map(formatCell))].map(formatRow).join('\n')}`,
  );
}
