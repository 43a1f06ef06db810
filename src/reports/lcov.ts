import type { CoverageStatus, RoutineCoverage, RunCoverage } from '../coverage/result.js';

function toHitCount(status: CoverageStatus): number {
  return Number(status === 'covered');
}

function formatTotals(prefix: string, hitCounts: readonly number[]): string[] {
  return [`${prefix}F:${hitCounts.length}`, `${prefix}H:${hitCounts.filter((count) => count > 0).length}`];
}

function renderFileRecord(file: string, routines: readonly RoutineCoverage[]): string[] {
  const names = routines.map(({ name, line, column }, i) =>
    (routines.findIndex((other) => other.name === name) < i ? `${name}@${line}:${column}` : name).replace(
      /[\s,]/g,
      '_',
    ),
  );
  const entryHitCounts = routines.map(({ statements }) => toHitCount(statements[0]!.status));
  const branches = routines.flatMap((routine, routineIndex) =>
    routine.branches
      .filter(({ status }) => status !== 'infeasible')
      .map((branch) => ({ ...branch, blockKey: `${routineIndex}:${branch.condition}` })),
  );
  const blocks = [...Map.groupBy(branches, ({ blockKey }) => blockKey).values()];
  const lines = [
    ...Map.groupBy(
      routines.flatMap(({ statements }) => statements),
      ({ line }) => line,
    ),
  ]
    .map(([line, statements]) => [line, Math.max(...statements.map(({ status }) => toHitCount(status)))] as const)
    .sort(([a], [b]) => a - b);
  return [
    'TN:',
    `SF:${file.replace(/[\r\n]/g, ' ')}`,
    ...routines.map(({ line }, i) => `FN:${line},${names[i]}`),
    ...names.map((name, i) => `FNDA:${entryHitCounts[i]},${name}`),
    ...formatTotals('FN', entryHitCounts),
    ...blocks.flatMap((arms, block) =>
      arms.map(({ line, status }, i) => `BRDA:${line},${block},${i},${toHitCount(status)}`),
    ),
    ...formatTotals(
      'BR',
      branches.map(({ status }) => toHitCount(status)),
    ),
    ...lines.map(([line, hitCount]) => `DA:${line},${hitCount}`),
    ...formatTotals(
      'L',
      lines.map(([, hitCount]) => hitCount),
    ),
    'end_of_record',
  ];
}

/** Renders an LCOV tracefile. Each hit count is 0 or 1, and branches that are proved infeasible are omitted. */
export function renderLcov({ routines }: RunCoverage): string {
  return [...Map.groupBy(routines, ({ file }) => file)]
    .flatMap(([file, fileRoutines]) => renderFileRecord(file, fileRoutines))
    .map((line) => `${line}\n`)
    .join('');
}
