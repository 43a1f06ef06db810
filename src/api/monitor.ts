import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import { getProperty } from '../logic/values/codec.js';
import { CallChecker } from '../recording/call-checker.js';
import { CallMonitor, type MonitoredSystem, type MonitorSettings } from '../recording/call-monitor.js';
import { HiddenState } from '../recording/hidden-state.js';
import { createRows, formatCase, formatResult, formatRows, formatTermValues } from '../reports/view-model/format.js';
import type { NamedValues } from '../scenarios/case-json.js';
import {
  formatProcessNames,
  selectSingleProcess,
  selectUsableProcesses,
  type ProcessSelection,
} from '../scenarios/select-processes.js';
import type { Process, Specification } from '../sofl/specification.js';
import {
  createUnionValidator,
  FUNCTION_VALIDATOR,
  OBJECT_VALIDATOR,
  STRING_VALIDATOR,
  validateArgument,
} from '../source/validators.js';
import { VibratoError } from '../source/vibrato-error.js';
import { buildSystemModel, getClassName, isInitProcess } from '../stateful/model/system-model.js';
import type { ToleranceOption } from '../suites/options.js';
import { getExportNames } from '../targets/function/call-adapter.js';
import { OPTION_RULES, validateSpecificationAndOptions } from './validate-options.js';

export interface MonitorOptions extends Pick<ProcessSelection, 'process'>, ToleranceOption {
  /** The file to which each call is appended as a line of JSON. */
  readonly log?: string | undefined;
  /** For an instance, the inputs of `Init` with which it was created. */
  readonly init?: NamedValues | undefined;
  /** Returns the outputs that `error` stands for, or undefined if it is a violation. The default is the export `mapError`. */
  readonly mapError?: ((error: unknown) => unknown) | undefined;
}

const MONITOR_OPTION_RULES = {
  ...OPTION_RULES,
  log: STRING_VALIDATOR,
  init: OBJECT_VALIDATOR,
  mapError: FUNCTION_VALIDATOR,
};

function isClass(value: unknown): boolean {
  return typeof value === 'function' && /^class\b/.test(Function.prototype.toString.call(value));
}

function createViolationFactory({ name }: Process): MonitorSettings['createViolation'] {
  return ({ scenario, violated, values, message }, call, result, cause) => {
    const rows = [
      ...createRows('input', formatCase(call)),
      ...createRows('returned', result && formatResult(result)),
      ...createRows('violated', violated),
      ...createRows('where', formatTermValues(values)),
      ...createRows('cause', message),
    ];
    const title = `${name} violated its specification${scenario ? ` in scenario ${scenario.id}` : ''}`;
    return Object.assign(
      new VibratoError('violation', `${title}\n${formatRows(rows)}`),
      cause !== undefined && { cause },
    );
  };
}

/** Creates the proxies through which the calls of `processes` are monitored. */
class MonitorFactory {
  private readonly getModel = memoizeByIdentity((specification: Specification) =>
    buildSystemModel(specification, { tolerance: this.options.tolerance }),
  );
  private readonly getMonitor = memoizeByIdentity((process: Process) => {
    const { log, mapError, tolerance } = this.options;
    const isAmbiguous = this.specification.processes.some((other) => other !== process && other.name === process.name);
    const name = isAmbiguous ? `${process.module}.${process.name}` : process.name;
    const checker = new CallChecker(process, { tolerance, avoidsSolver: true });
    return new CallMonitor(checker, { name, log, mapError, createViolation: createViolationFactory(process) });
  });

  constructor(
    private readonly specification: Specification,
    private readonly processes: readonly Process[],
    private readonly options: MonitorOptions,
  ) {}

  findProcess(name: string | symbol): Process | undefined {
    return this.processes.find((process) => getExportNames(process.name).includes(name as string));
  }

  /** `receiver` replaces `this`, so that private fields work and a method's own calls are not monitored. */
  wrapFunction(original: Function, process: Process, getSystem: () => MonitoredSystem, receiver?: object): Function {
    return new Proxy(original, {
      apply: (_, self, args) =>
        this.getMonitor(process).observeCall(args, () => Reflect.apply(original, receiver ?? self, args), getSystem),
    });
  }

  wrapClass(original: Function): Function {
    return new Proxy(original, {
      construct: (_, args, newTarget) => this.wrapObject(Reflect.construct(original, args, newTarget), args),
    });
  }

  /** Returns a view of `original` whose functions and classes are monitored. `initArguments` are the inputs of `Init`. */
  wrapObject(original: object, initArguments?: readonly unknown[]): object {
    const getSystem = this.createSystemGetter(initArguments);
    const wrappers = new Map<string | symbol, { member: Function; wrapper: Function }>();
    const wrapMember = (member: Function, key: string | symbol): Function => {
      const process = this.findProcess(key);
      if (process) return this.wrapFunction(member, process, getSystem, original);
      if (isClass(member)) return this.isSystemClass(member, key) ? this.wrapClass(member) : member;
      return key === 'constructor'
        ? member
        : new Proxy(member, { apply: (_, _self, args) => Reflect.apply(member, original, args) });
    };
    // A proxy cannot replace the members of a frozen target.
    return new Proxy(Object.isFrozen(original) ? Object.create(original) : original, {
      get(_, key) {
        const member: unknown = Reflect.get(original, key);
        if (typeof member !== 'function') return member;
        if (wrappers.get(key)?.member !== member) wrappers.set(key, { member, wrapper: wrapMember(member, key) });
        return wrappers.get(key)!.wrapper;
      },
      set: (_, key, value) => Reflect.set(original, key, value),
    });
  }

  isSystemClass(member: unknown, key: string | symbol): boolean {
    return isClass(member) && (key === 'default' || this.processes.some((process) => getClassName(process) === key));
  }

  /** Returns a function that starts tracking a system on its first call, since not every specification has `Init`. */
  createSystemGetter(initArguments?: readonly unknown[]): () => MonitoredSystem {
    let system: MonitoredSystem | undefined;
    return () => {
      if (system) return system;
      const model = this.getModel(this.specification);
      const init = model.operations[0]!.process;
      const { init: inputs } = this.options;
      if (!initArguments && !inputs && init.inputs.length > 0)
        throw new VibratoError(
          'usage',
          `Init has the inputs ${formatProcessNames(init.inputs)}; pass them in the option init, or monitor the class`,
        );
      const created = { state: new HiddenState(model), operations: model.operations, pending: [] };
      const args = init.inputs.map(({ name }, i) => (initArguments ? initArguments[i] : getProperty(inputs!, name)));
      this.getMonitor(init).observeCall(
        args,
        () => undefined,
        () => created,
      );
      return (system = created);
    };
  }
}

/**
 * Returns a proxy of `implementation`, which is a function, a module, a class or an instance. Each call of a process
 * through it is appended to `options.log`, and throws a `VibratoError` with the code `violation` if it violates
 * `specification`.
 */
export function monitor<Subject extends object>(
  specification: Specification,
  implementation: Subject,
  options: MonitorOptions = {},
): Subject {
  validateSpecificationAndOptions(specification, options, MONITOR_OPTION_RULES);
  validateArgument('the implementation', implementation, createUnionValidator(FUNCTION_VALIDATOR, OBJECT_VALIDATOR));
  const { usable } = selectUsableProcesses(specification, options);
  const log = options.log === undefined ? undefined : resolve(options.log);
  if (log !== undefined) mkdirSync(dirname(log), { recursive: true });
  const members = implementation as Record<string, unknown>;
  const mapError =
    options.mapError ?? ('mapError' in members ? (members.mapError as MonitorOptions['mapError']) : undefined);
  const factory = new MonitorFactory(specification, usable, { ...options, log, mapError });
  if (typeof implementation === 'function') {
    if (isClass(implementation)) return factory.wrapClass(implementation) as Subject;
    const process =
      factory.findProcess((implementation as Function).name) ??
      selectSingleProcess(specification, [options.process].flat()[0]);
    return factory.wrapFunction(implementation, process, factory.createSystemGetter()) as Subject;
  }
  const names = usable.filter((process) => !isInitProcess(process)).flatMap(({ name }) => getExportNames(name));
  if (
    !names.some((name) => name in members) &&
    !Object.entries(members).some(([key, member]) => factory.isSystemClass(member, key))
  )
    throw new VibratoError(
      'missing-export',
      `the implementation has no function named as one of ${formatProcessNames(usable)}`,
    );
  return factory.wrapObject(implementation) as Subject;
}
