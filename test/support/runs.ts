/** Seeded options for a property. VIBRATO_RUNS multiplies the number of runs, for a long search. */
export function createRunParameters(count: number) {
  return { seed: Number(process.env.VIBRATO_SEED ?? 1), numRuns: count * Number(process.env.VIBRATO_RUNS ?? 1) };
}
