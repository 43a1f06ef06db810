// Kahn's algorithm, one round at a time.
export function assignRounds(dependencies) {
  const waitingCounts = new Map();
  const dependents = new Map([...dependencies.keys()].map((task) => [task, []]));
  for (const [task, others] of dependencies) {
    waitingCounts.set(task, others.size);
    for (const other of others) dependents.get(other).push(task);
  }
  const rounds = new Map();
  let ready = [...dependencies.keys()].filter((task) => waitingCounts.get(task) === 0);
  for (let round = 1; ready.length > 0; round++) {
    const next = [];
    for (const task of ready) {
      rounds.set(task, round);
      for (const dependent of dependents.get(task)) {
        waitingCounts.set(dependent, waitingCounts.get(dependent) - 1);
        if (waitingCounts.get(dependent) === 0) next.push(dependent);
      }
    }
    ready = next;
  }
  return rounds;
}
