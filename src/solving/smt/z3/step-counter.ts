let totalSteps = 0;

/** Returns the cumulative number of solver steps, which is independent of the machine. */
export function getSolverStepCount(): number {
  return totalSteps;
}

export function chargeSolverSteps(steps: number): void {
  totalSteps += steps;
}
