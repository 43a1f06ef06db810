import type { Variable } from '../../logic/terms/term.js';
import type { Value } from '../../logic/values/value.js';
import { deriveScenarios } from '../../scenarios/derive.js';
import type { ScenarioForm } from '../../scenarios/scenario.js';
import { formatProcessNames, selectUsableProcesses, type ProcessSelection } from '../../scenarios/select-processes.js';
import type { Process, Specification } from '../../sofl/specification.js';
import { isError } from '../../source/diagnostic.js';
import { VibratoError } from '../../source/vibrato-error.js';
import type { ToleranceOption } from '../../suites/options.js';

/** The value of each store, by store index. It is empty before `Init`. */
export type ModelState = readonly Value[];

/** A process as a transition of the system. */
export interface Operation {
  readonly index: number;
  readonly process: Process;
  readonly form: ScenarioForm;
  /** The store index of each pre-state variable, in the order of `form.inputVariables`. */
  readonly readIndexes: readonly number[];
  /** The store index of each post-state variable, in the order of `form.results`. */
  readonly writeIndexes: readonly number[];
  /** The scenarios of all operations are numbered consecutively. This is the number of the first of this one. */
  readonly firstScenarioNumber: number;
}

/** A specification as a state machine. */
export interface SystemModel {
  readonly stores: readonly Variable[];
  /** `Init`, then the other processes in source order. */
  readonly operations: readonly Operation[];
  readonly scenarioCount: number;
  /** The relative error that a real may have in addition to rounding. */
  readonly tolerance: number;
}

export function isInitProcess({ name }: { readonly name: string }): boolean {
  return name.toLowerCase() === 'init';
}

/** Returns the name of the class that implements the module of `process`. */
export function getClassName({ module }: Process): string {
  return module.replace(/^SYSTEM_/, '');
}

function describeInitTemplate(storeNames: readonly string[]): string {
  const lines = [
    'process Init()',
    ...(storeNames.length > 0 ? [`ext  ${storeNames.map((name) => `wr ${name}`).join(' ')}`] : []),
    `post ${storeNames.map((name) => `${name} = ...`).join(' and ') || 'true'}`,
    'end_process;',
  ];
  return `Write one that gives each store its initial value:\n\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

function getStoreNames({ stores, unlisted }: Process): string[] {
  return [...stores, ...unlisted].map(({ name }) => name);
}

function findInitProcess(specification: Specification, processes: readonly Process[]): Process {
  const allInits = specification.processes.filter(isInitProcess);
  const inits = allInits.filter(
    (init) => allInits.length === 1 || processes.some(({ module }) => module === init.module),
  );
  const [init] = inits;
  if (inits.length > 1) {
    const modules = formatProcessNames(inits.map(({ module }) => ({ name: module })));
    throw new VibratoError(
      'ambiguous-process',
      `${modules} each have an Init; select one module's processes with --process`,
    );
  }
  const errors = specification.diagnostics.filter(isError);
  if (init?.status === 'testable') return init;
  const cause = init ? `Init is not testable (${init.reason ?? init.status})` : 'the specification has none';
  const template = describeInitTemplate([...new Set(processes.flatMap(getStoreNames))]);
  throw new VibratoError(
    'missing-init',
    `a call sequence starts with a process Init, but ${cause}. ${template}`,
    errors,
  );
}

/**
 * Returns the state machine of `Init` and the testable processes in `selection`. Throws `missing-init` unless `Init`
 * initializes every store that they use.
 */
export function buildSystemModel(
  specification: Specification,
  { process, tolerance = 0 }: ProcessSelection & ToleranceOption = {},
): SystemModel {
  const processes = selectUsableProcesses(specification, { process }).usable.filter((each) => !isInitProcess(each));
  const init = findInitProcess(specification, processes);
  const stores = init.stores.flatMap(({ after }) => after ?? []);
  const names = stores.map(({ name }) => name);
  const uninitialized = [...new Set([init, ...processes].flatMap(getStoreNames))].filter(
    (name) => !names.includes(name),
  );
  if (uninitialized.length > 0) {
    const template = describeInitTemplate([...names, ...uninitialized]);
    throw new VibratoError('missing-init', `the process Init does not write ${uninitialized.join(', ')}. ${template}`);
  }
  let scenarioCount = 0;
  const operations = [init, ...processes].map((each, index): Operation => {
    const form = deriveScenarios(each);
    scenarioCount += form.scenarios.length;
    return {
      index,
      process: each,
      form,
      readIndexes: getStoreNames(each).map((name) => names.indexOf(name)),
      writeIndexes: each.stores.flatMap(({ name, after }) => (after ? names.indexOf(name) : [])),
      firstScenarioNumber: scenarioCount - form.scenarios.length,
    };
  });
  return { stores, operations, scenarioCount, tolerance };
}

/** Returns the values of `form.inputVariables` for a call in `state`. Before `Init`, every store is nil. */
export function toInputValues({ readIndexes }: Operation, inputs: readonly Value[], state: ModelState): Value[] {
  const values = inputs.slice();
  for (const index of readIndexes) values.push(state[index] ?? null);
  return values;
}

/** Returns `state` with the post-state values that start at `offset` in `values`. */
export function applyWrites(
  { writeIndexes }: Operation,
  state: ModelState,
  values: readonly (Value | undefined)[],
  offset: number,
): ModelState {
  if (writeIndexes.length === 0) return state;
  const next = state.slice();
  for (let i = 0; i < writeIndexes.length; i++) next[writeIndexes[i]!] = values[offset + i]!;
  return next;
}
