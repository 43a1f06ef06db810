import type { Arbitrary } from 'fast-check';

/** A class with private state. `create` takes the name of a fault, or undefined, and the input `size` of `Init`. */
// oxlint-disable-next-line typescript/no-explicit-any
export interface StatefulSubject<System = any, Model = any> {
  readonly name: string;
  readonly specification: string;
  readonly faults: readonly string[];
  create(fault: string | undefined, size: number): System;
  /** The peer's largest input of `Init`, model and commands. A command throws if the system disagrees with the model. */
  readonly maxSize: number;
  createModel(size: number): Model;
  readonly commands: readonly Arbitrary<(model: Model, system: System) => void>[];
}
