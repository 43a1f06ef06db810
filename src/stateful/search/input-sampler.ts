import { and, getConjuncts } from '../../logic/terms/build.js';
import type { Type, Variable } from '../../logic/terms/term.js';
import { getReachableTerms, memoizeByIdentity } from '../../logic/terms/traverse.js';
import { getElementType, getUnionMembers, isString } from '../../logic/terms/type.js';
import { getItems } from '../../logic/values/items.js';
import { fromDouble, isNum, toDouble } from '../../logic/values/number.js';
import { findRecordType, mapValue } from '../../logic/values/traverse.js';
import { binarySearch, MapValue, RecordValue, type Value } from '../../logic/values/value.js';
import { inferHints } from '../../solving/input-model/infer-hints.js';
import type { InputNode } from '../../solving/input-model/input-node.js';
import { Mutator } from '../../solving/input-model/mutator.js';
import { LocalSearchSolver } from '../../solving/local-search/local-search-solver.js';
import { solveQuery } from '../../solving/portfolio.js';
import type { Random } from '../../solving/random.js';
import { getKeyVariables, getSortName } from '../model/keys.js';
import { toInputValues, type Operation, type SystemModel } from '../model/system-model.js';
import { getPath, type SearchNode } from './search-node.js';

/** Reals are multiples of 1 / `REAL_SCALE`, so that their sums are exact in doubles and no rounding accumulates. */
const REAL_SCALE = 4;
const MAX_LOOKBACK = 40;
const MAX_DESCENT_ATTEMPTS = 4;
const MAX_CODE_CONSTANTS = 64;
const LETTER_COUNT = 26;

/** The value distribution of one phase of a sequence. */
export interface ValueProfile {
  /** The number of distinct new keys. */
  readonly alphabetSize: number;
  /** The probability that an input takes a value from an earlier call or from the state. */
  readonly reuseProbability: number;
  /** The probability that a new number is near the low end of its range. */
  readonly smallProbability: number;
  /** True if numbers mostly come from those that the last calls stored. */
  readonly isProbing?: boolean;
  /** Swarm testing on parameters: the numeric inputs that keep one value, or null for those that vary. Filled lazily. */
  readonly pinnedInputs?: Map<Variable, Value>;
  /** 1 if new numbers ascend with the calls, and -1 if they descend. */
  readonly trend?: number;
}

/** Draws inputs from the earlier calls, the state, the constants, and the ranges that the precondition allows. */
export class InputSampler {
  private readonly keys: ReadonlySet<Variable>;
  private readonly constants: number[];
  private readonly codeConstants: number[] = [];

  constructor(
    private readonly model: SystemModel,
    private readonly random: Random,
  ) {
    this.keys = getKeyVariables(model);
    const terms = getReachableTerms(...model.operations.flatMap(({ process }) => [process.pre, process.post]));
    const values = [...terms].flatMap((term) =>
      term.kind === 'constant' && isNum(term.value) ? toDouble(term.value) : [],
    );
    this.constants = [...new Set([0, ...values])];
  }

  readonly getInputModel = memoizeByIdentity(({ form }: Operation) => {
    const { inputVariables, assumption, pre, scenarios } = form;
    const { roots } = inferHints(
      inputVariables,
      and(assumption, pre),
      scenarios.map(({ guard }) => guard),
    );
    const mutator = new Mutator(roots, this.random);
    return {
      roots,
      mutator,
      search: new LocalSearchSolver(inputVariables, roots, mutator),
      goals: scenarios.map(({ guard }) => getConjuncts(and(guard, assumption, pre))),
    };
  });

  /** Adds an operand of one of the implementation's comparisons to the constants. */
  addCodeConstant(value: number): void {
    if (this.codeConstants.includes(value)) return;
    const { length } = this.codeConstants;
    this.codeConstants[length < MAX_CODE_CONSTANTS ? length : this.random.nextInt(0, length - 1)] = value;
  }

  /** Returns inputs for `operation` after `node`. They may violate the precondition. */
  drawInputs(operation: Operation, node: SearchNode | undefined, profile: ValueProfile): Value[] {
    const { roots } = this.getInputModel(operation);
    // Keys are copied from one earlier call together, so that pairs such as a job and its worker stay consistent.
    const template = node && this.random.nextBoolean(profile.reuseProbability) ? this.pickEarlierCall(node) : undefined;
    return operation.process.inputs.map((input, i) => {
      const isKey = this.keys.has(input);
      const pinned =
        node && !profile.isProbing
          ? profile.pinnedInputs?.getOrInsertComputed(input, () => this.drawPinnedValue(roots[i]!, isKey))
          : undefined;
      if (pinned !== undefined && pinned !== null && this.random.nextBoolean(0.9)) return pinned;
      const isCopied = template && this.random.nextBoolean(!isKey ? 0.15 : roots[i]!.choices ? 0.4 : 0.85);
      const value = isCopied ? this.findEarlierValue(template, input, isKey) : undefined;
      return value ?? this.drawInput(operation, input, roots[i]!, node, profile);
    });
  }

  /** Solves for inputs that satisfy the test condition of a scenario after `node`. Only `Init` is worth an SMT query. */
  solveInputs(operation: Operation, scenarioIndex: number, node: SearchNode | undefined): Value[] | undefined {
    const { search, goals } = this.getInputModel(operation);
    const { inputVariables: variables, process } = operation.form;
    const inputCount = process.inputs.length;
    if (inputCount === 0) return [];
    const stateValues = node ? toInputValues(operation, [], node.state!) : [];
    const fixedValues = new Map(stateValues.map((value, i) => [variables[inputCount + i]!, value]));
    const result = solveQuery(
      { variables, conditions: goals[scenarioIndex]!, fixedValues },
      {
        localSearch: { search, attemptCount: node ? 1 : 20, maxRounds: 8 },
        smt: node ? undefined : { budgetFactor: 0.1 },
      },
    );
    return result.kind === 'sat' ? result.values.slice(0, inputCount).map((value) => roundReals(value)) : undefined;
  }

  /** Returns the inputs of `candidate` with one number moved by the distance of a comparison to its boundary. */
  vibrateInputs({ operation, inputs, comparisons }: SearchNode): Value[] | undefined {
    const { random } = this;
    const index = random.nextInt(0, inputs.length - 1);
    const value = inputs[index];
    if (!isNum(value) || comparisons.length === 0) return undefined;
    const difference = comparisons[2 * random.nextInt(0, comparisons.length / 2 - 1) + 1]!;
    const target = toDouble(value) + random.nextSign() * difference + this.drawOffset();
    return inputs.with(index, toInputNumber(target, this.getInputModel(operation).roots[index]!));
  }

  private drawPinnedValue(root: InputNode, isKey: boolean): Value {
    if (!root.isNumeric || !this.random.nextBoolean(isKey ? 0.2 : 0.35)) return null;
    const ends = [root.low, root.high].filter(Number.isFinite);
    return ends.length > 0 ? toInputNumber(this.random.pickElement(ends), root) : null;
  }

  private drawOffset(): number {
    return this.random.pickElement([-1, -1, 0, 0, 0, 1]);
  }

  private pickEarlierCall(node: SearchNode): SearchNode {
    let at = node;
    const distance = this.random.nextBoolean(0.4) ? 0 : this.random.nextLogUniform(Math.min(node.depth, MAX_LOOKBACK));
    for (let i = 0; i < distance && at.parent; i++) at = at.parent;
    return at;
  }

  /** Returns the latest value up to `node` with the name of `input` or, for a key, of an output of the same sort. */
  private findEarlierValue(node: SearchNode, input: Variable, isKey: boolean): Value | undefined {
    const sort = getSortName(input.type);
    const allowsOtherName = isKey && this.random.nextBoolean(0.2);
    const isMatch = ({ name, type }: Variable): boolean =>
      getSortName(type) === sort && (name === input.name || allowsOtherName);
    for (let at: SearchNode | undefined = node, i = 0; at && i < MAX_LOOKBACK; at = at.parent, i++) {
      const { inputs, outputs } = at.operation.process;
      const value = at.outputs[outputs.findIndex(isMatch)] ?? at.inputs[inputs.findIndex(isMatch)];
      if (value !== undefined && value !== null) return value;
    }
    return undefined;
  }

  /** Returns a component of `value` of the sort `sort`, found by one random descent. */
  private descendValue(value: Value | undefined, type: Type, sort: string): Value | undefined {
    const { random } = this;
    if (value === undefined || value === null) return undefined;
    if (getSortName(type) === sort) return value;
    if (value instanceof RecordValue) {
      const index = random.nextInt(0, value.fields.length - 1);
      const field = findRecordType(value, type)?.fields[index];
      return field && this.descendValue(value.fields[index], field.type, sort);
    }
    if (value instanceof MapValue) {
      const mapType = getUnionMembers(type).find((member) => member.kind === 'map');
      if (!mapType) return undefined;
      return getSortName(mapType.key) === sort && random.nextBoolean(0.6)
        ? random.pickElement(value.keys)
        : this.descendValue(random.pickElement(value.values), mapType.value, sort);
    }
    if (typeof value !== 'object' || isString(type)) return undefined;
    return this.descendValue(random.pickElement(getItems(value)), getElementType(type), sort);
  }

  private drawStateValue({ state }: SearchNode, storeIndexes: readonly number[], sort: string): Value | undefined {
    const { random, model } = this;
    for (let attempt = 0; attempt < MAX_DESCENT_ATTEMPTS && model.stores.length > 0; attempt++) {
      const index = random.pickElement(storeIndexes) ?? random.nextInt(0, model.stores.length - 1);
      const value = this.descendValue(state![index], model.stores[index]!.type, sort);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  /** Returns a number in the state, or its distance from a scalar store or a constant, such as the time to a deadline. */
  private drawStateNumber(
    operation: Operation,
    node: SearchNode,
    root: InputNode,
    isProbing: boolean = false,
  ): number | undefined {
    const { random } = this;
    const stored =
      isProbing || random.nextBoolean(0.3)
        ? random.pickElement(getStoredNumbers(isProbing ? node : this.pickEarlierCall(node)))
        : undefined;
    const value = stored ?? this.drawStateValue(node, random.nextBoolean() ? operation.readIndexes : [], root.kind);
    if (!isNum(value)) return undefined;
    const scalars = operation.readIndexes.map((index) => node.state![index]).filter(isNum);
    const origin = random.nextBoolean(0.85) ? (random.pickElement(scalars) ?? 0) : random.pickElement(this.constants);
    return (origin === 0 ? toDouble(value) : Math.abs(toDouble(value) - toDouble(origin))) + this.drawOffset();
  }

  private drawInput(
    operation: Operation,
    input: Variable,
    root: InputNode,
    node: SearchNode | undefined,
    profile: ValueProfile,
  ): Value {
    const { random } = this;
    const isKey = this.keys.has(input);
    const sort = getSortName(input.type);
    if (node && random.nextBoolean(profile.reuseProbability * (isKey ? 0.6 : 0.2))) {
      const value = this.drawStateValue(node, operation.readIndexes, sort);
      if (value !== undefined) return root.isNumeric && isNum(value) ? toInputNumber(toDouble(value), root) : value;
    }
    if (sort === 'string' && root.kind === 'seq' && random.nextBoolean(0.93)) {
      const index = random.nextInt(0, profile.alphabetSize - 1);
      const suffix = index < LETTER_COUNT ? '' : String(Math.floor(index / LETTER_COUNT));
      return Array.from(String.fromCharCode('a'.charCodeAt(0) + (index % LETTER_COUNT)) + suffix);
    }
    const number = root.isNumeric ? this.drawNumber(operation, root, node, profile) : undefined;
    if (number !== undefined) return toInputNumber(number, root);
    return roundReals(this.getInputModel(operation).mutator.drawValue(root));
  }

  private drawNumber(
    operation: Operation,
    root: InputNode,
    node: SearchNode | undefined,
    profile: ValueProfile,
  ): number | undefined {
    const { random } = this;
    const origin = Math.max(root.low, Math.min(0, root.high));
    if (node && profile.trend && root.high - origin > profile.alphabetSize)
      return origin + (profile.trend > 0 ? node.depth : profile.alphabetSize - node.depth);
    if (node && profile.isProbing && random.nextBoolean(0.8)) return this.drawStateNumber(operation, node, root, true);
    if (random.nextBoolean(profile.smallProbability))
      return origin + (random.nextBoolean() ? random.nextLogUniform(4) : random.nextInt(0, profile.alphabetSize));
    const source = random.nextInt(0, 9);
    if (source < 4) return node && this.drawStateNumber(operation, node, root);
    if (source === 4) return Number.isFinite(root.high) ? root.high : undefined;
    if (source > 6) return undefined;
    const constant = random.pickElement(
      source === 5 && this.codeConstants.length > 0 ? this.codeConstants : this.constants,
    );
    return constant + this.drawOffset();
  }
}

/** Appends the numbers in `after` that are not at the same position in `before`. It skips shared components. */
function collectNewNumbers(before: Value | undefined, after: Value, numbers: Value[]): void {
  if (before === after) return;
  if (isNum(after)) numbers.push(after);
  else if (after instanceof RecordValue)
    after.fields.forEach((field, i) =>
      collectNewNumbers(before instanceof RecordValue ? before.fields[i] : undefined, field, numbers),
    );
  else if (after instanceof MapValue)
    after.values.forEach((value, i) =>
      collectNewNumbers(
        before instanceof MapValue ? before.values[binarySearch(before.keys, after.keys[i]!)] : undefined,
        value,
        numbers,
      ),
    );
  else if (typeof after === 'object') {
    const oldItems = new Set(getItems(before));
    for (const item of getItems(after)) if (!oldItems.has(item)) collectNewNumbers(undefined, item, numbers);
  }
}

/** Returns the numbers that the latest call up to `node` stored in a collection or record. */
const getStoredNumbers = memoizeByIdentity((node: SearchNode): readonly Value[] => {
  const numbers: Value[] = [];
  for (const { state, parent, operation } of getPath(node, MAX_DESCENT_ATTEMPTS).reverse()) {
    for (const index of operation.writeIndexes)
      if (!isNum(state![index])) collectNewNumbers(parent?.state![index], state![index]!, numbers);
    if (numbers.length > 0) break;
  }
  return numbers;
});

function toInputNumber(number: number, { kind, low, high }: InputNode): Value {
  const scale = kind === 'real' ? REAL_SCALE : 1;
  const clamped = Math.max(low, -(2 ** 40), Math.min(high, 2 ** 40, number));
  return fromDouble(Math.round(clamped * scale) / scale + 0);
}

function roundReals(value: Value): Value {
  return mapValue(value, (scalar) =>
    typeof scalar === 'object' && isNum(scalar)
      ? fromDouble(Math.ceil(toDouble(scalar) * REAL_SCALE) / REAL_SCALE + 0)
      : scalar,
  );
}
