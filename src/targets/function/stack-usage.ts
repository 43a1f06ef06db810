/** Calls `run` with only `freeFraction` of the stack left. */
export function runWithReducedStack<R>(freeFraction: number, run: () => R): R {
  let maxDepth: number | undefined;
  const fillStack = (depth: number): R => {
    try {
      return fillStack(depth + 1);
    } catch (overflow) {
      if (depth > (maxDepth ??= depth) * (1 - freeFraction)) throw overflow;
      return run();
    }
  };
  return fillStack(0);
}
