import { createObject, getProperty, isObject } from '../../logic/values/codec.js';
import type { Signature } from '../../sofl/specification.js';
import { VibratoError } from '../../source/vibrato-error.js';
import {
  applyErrorMapping,
  createCallAdapter,
  getExportNames,
  toThrownOutcome,
  type CallAdapter,
} from '../function/call-adapter.js';
import type { FailureOutcome, Outcome } from '../target.js';
import { DISPOSE_INDEX, encodeSessionOutcome, INIT_INDEX, type SystemSignature } from './session-protocol.js';

/** Inputs by name. Their types come from the specification, which TypeScript does not see. */
// oxlint-disable-next-line typescript/no-explicit-any
type Inputs = Record<string, any>;

/** Connects the processes of a specification to a live system. Each function may return a promise. */
export interface Binding<System = unknown> {
  /** Receives the inputs of `Init`, and returns a new system. */
  create(inputs: Inputs): System | PromiseLike<System>;
  dispose?(system: System): unknown;
  /** A process with no entry calls the system's method of that name, with the inputs in order. */
  readonly processes?: Readonly<Record<string, { call(system: System, inputs: Inputs): unknown }['call']>>;
  /** Returns the outputs that `error` stands for, or undefined if it is a failure. */
  mapError?(error: unknown): unknown;
  /** Returns an object with any subset of the stores. It is compared with the model after each call. */
  observe?(system: System): unknown;
}

/** Returns `binding`. It only adds types. */
export function defineBinding<System>(binding: Binding<System>): Binding<System> {
  return binding;
}

function findMethod(owner: unknown, processName: string): Function | undefined {
  return getExportNames(processName)
    .map((name) => getProperty(Object(owner), name))
    .find((member) => typeof member === 'function');
}

function createClassBinding(exports: Record<string, unknown>, signature: SystemSignature, file: string): Binding {
  const { className, operations } = signature;
  const candidate: unknown = exports[className] ?? Object(exports.default)[className] ?? exports.default ?? exports;
  const isClass = typeof candidate === 'function' && /^class\b/.test(Function.prototype.toString.call(candidate));
  // Exported functions and static methods implement single calls.
  const hasFunctions = operations
    .slice(1)
    .some(({ name }) => findMethod(exports, name) ?? findMethod(exports.default, name));
  if (!isClass || hasFunctions)
    throw new VibratoError(
      'missing-class',
      `${file} must export a class named ${className} or a default class, and no function named as a process; or use --binding`,
    );
  const { inputs } = operations[INIT_INDEX]!;
  return {
    create: (values) =>
      Reflect.construct(
        candidate,
        inputs.map(({ name }) => values[name]),
      ),
    dispose: (system) => (Object(system)[Symbol.asyncDispose] ?? Object(system)[Symbol.dispose])?.call(system),
    mapError: exports.mapError as Binding['mapError'],
  };
}

/** Returns the binding that the module `file` exports, or one for the class that it exports. */
export function findBinding(exports: unknown, signature: SystemSignature, file: string): Binding {
  if (signature.isClass) return createClassBinding(Object(exports), signature, file);
  const binding: unknown = Object(exports).default ?? exports;
  if (isObject(binding) && typeof binding.create === 'function') return binding as unknown as Binding;
  throw new VibratoError(
    'invalid-binding',
    `${file} has no function create(inputs); a binding is an object with one, as the default export`,
  );
}

/** Returns an adapter that executes the requests of `session-protocol.ts` through `binding`. */
export function createSessionAdapter(
  binding: Binding,
  { operations, stores }: SystemSignature,
  convertThrown: (thrown: unknown) => FailureOutcome = toThrownOutcome,
): CallAdapter {
  let current: { readonly system: unknown } | undefined;
  const nameInputs = ({ inputs }: Signature, args: readonly unknown[]): Inputs =>
    createObject(
      inputs.map(({ name }) => name),
      args,
    );

  const createInvoker = (operation: Signature): Function => {
    const handler = findMethod(binding.processes, operation.name);
    return (...args: unknown[]): unknown => {
      const { system } = current!;
      if (handler) return handler.call(binding.processes, system, nameInputs(operation, args));
      const method = findMethod(system, operation.name);
      if (method) return method.apply(system, args);
      const names = getExportNames(operation.name).join(' or ');
      throw new Error(`the system has no method ${names}; add it, or add processes.${operation.name} to a binding`);
    };
  };
  const createSystem = async (...args: unknown[]): Promise<void> => {
    current = { system: await binding.create(nameInputs(operations[INIT_INDEX]!, args)) };
  };
  const mapError = binding.mapError?.bind(binding);
  const adapters = operations.map((operation, index) =>
    createCallAdapter(
      index === INIT_INDEX ? createSystem : applyErrorMapping(createInvoker(operation), mapError),
      operation,
      convertThrown,
    ),
  );

  return async ([operationIndex, ...inputs]): Promise<Outcome> => {
    let stage = 'dispose';
    try {
      if (current && (operationIndex === INIT_INDEX || operationIndex === DISPOSE_INDEX)) {
        const { system } = current;
        current = undefined;
        await binding.dispose?.(system);
      }
      if (operationIndex === DISPOSE_INDEX) return { kind: 'returned', results: [[], []] };
      const outcome = await adapters[operationIndex as number]!(inputs);
      if (outcome.kind !== 'returned') return outcome;
      stage = 'observe';
      return encodeSessionOutcome(outcome.results, await binding.observe?.(current!.system), stores, 'native');
    } catch (thrown) {
      const failure = convertThrown(thrown);
      return { ...failure, message: `${stage} ${failure.message}` };
    }
  };
}
