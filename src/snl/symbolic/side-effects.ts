import { flattenSteps, type Procedure, type Step, type Storage } from '../check/ir.js';

/** The possible side effects of a list of steps, including those of all transitively called procedures. */
export interface SideEffects {
  /** Variables that may be modified, including every `var` argument. */
  readonly changed: ReadonlySet<Storage>;
  readonly called: ReadonlySet<Procedure>;
  readonly reads: boolean;
  /** The constant operands of `if` and `while` conditions. */
  readonly constants: ReadonlySet<number>;
}

export function collectSideEffects(steps: readonly Step[]): SideEffects {
  const effects = {
    changed: new Set<Storage>(),
    called: new Set<Procedure>(),
    reads: false,
    constants: new Set<number>(),
  };
  const bodies = new Set([steps]);
  for (const body of bodies) {
    for (const step of flattenSteps(body)) {
      if (step.kind === 'store') effects.changed.add(step.to.storage);
      if (step.source.kind === 'read') effects.reads = true;
      if (step.kind === 'if' || step.kind === 'while') {
        for (const side of [step.test.left, step.test.right])
          if (side.kind === 'constant') effects.constants.add(side.value);
      }
      if (step.kind !== 'call') continue;
      effects.called.add(step.callee);
      bodies.add(step.callee.body);
      for (const arg of step.args) if (arg.kind === 'address') effects.changed.add(arg.from.storage);
    }
  }
  return effects;
}
