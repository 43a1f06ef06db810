import * as fc from 'fast-check';
import { and, compare, constant, letIn, numeral, operation, or, reference, TRUE } from '../../src/logic/terms/build.js';
import { createRatio } from '../../src/logic/values/number.js';
import { printTerm } from '../../src/logic/terms/print.js';
import type { Binder, Binding, Func, Operator, Term, Variable } from '../../src/logic/terms/term.js';
import {
  BOOL,
  CHAR,
  INT,
  NAT,
  NAT0,
  NIL,
  REAL,
  createSeqType,
  createSetType,
  STRING,
  type Type,
} from '../../src/logic/terms/type.js';
import {
  internFieldNames,
  createMapValue,
  RecordValue,
  createSetValue,
  type Value,
} from '../../src/logic/values/value.js';
import type { Process } from '../../src/sofl/specification.js';

function createFunction(
  name: string,
  parameters: Record<string, Type>,
  result: Type,
  body: (self: Func, ...args: Term[]) => Term,
) {
  const variables = Object.entries(parameters).map(([parameter, type]) => ({ name: parameter, type }));
  const func: Func = { name, parameters: variables, result, body: TRUE };
  func.body = body(func, ...variables.map(reference));
  return func;
}

const createCall = (callee: Func, ...args: Term[]): Term => ({ kind: 'call', func: callee, args, type: callee.result });

export const COLOUR: Type = { kind: 'enum', name: 'Colour', literals: ['<Red>', '<Green>', '<Blue>'] };
export const DIGIT: Type = {
  ...NAT0,
  name: 'Digit',
  invariants: [createFunction('Digit', { d: NAT0 }, BOOL, (_, d) => compare('<=', d, numeral(3)))],
};
export const POINT: Type = {
  kind: 'record',
  name: 'Point',
  tuple: false,
  fields: [
    { name: 'x', type: INT },
    { name: 'n', type: NAT0 },
  ],
};
export const PAIR: Type = {
  kind: 'record',
  name: 'Pair',
  tuple: true,
  fields: [
    { name: '1', type: COLOUR },
    { name: '2', type: BOOL },
  ],
};
export const MAYBE: Type = { kind: 'union', members: [INT, NIL] };
export const SET = createSetType(INT);
export const SEQ = createSeqType(INT);
export const MAP: Type = { kind: 'map', key: INT, value: INT };
const SETS = createSetType(SET);
const SEQS = createSeqType(SEQ);

const HALF = createFunction('Half', { n: NAT0 }, NAT, (_, n) => operation('div', INT, n, numeral(2)));
const BELOW = createFunction('Below', { m: INT, n: INT }, BOOL, (_, m, n) => compare('<', m, n));
const TOTAL = createFunction('Total', { s: SEQ }, INT, (self, s) =>
  operation(
    'if',
    INT,
    compare('=', s, constant([], SEQ)),
    numeral(0),
    operation('+', INT, operation('hd', INT, s), createCall(self, operation('tl', SEQ, s))),
  ),
);

const createPoint = (x: number, n: number) => new RecordValue(internFieldNames([{ name: 'x' }, { name: 'n' }]), [x, n]);
const createPair = (...fields: Value[]) => new RecordValue(internFieldNames([{ name: '1' }, { name: '2' }]), fields);

// prettier-ignore
const DOMAINS = new Map<Type, Value[]>([
  [BOOL, [false, true]],
  [INT, [0, 1, 2, 3, -1, -2]],
  [NAT0, [0, 1, 2, 3]],
  [DIGIT, [0, 1, 2, 3]],
  [REAL, [0, 1, createRatio(1, 2), createRatio(-3, 2)]],
  [CHAR, ['a', 'b']],
  [COLOUR, ['<Red>', '<Green>', '<Blue>']],
  [MAYBE, [null, 0, 2]],
  [POINT, [createPoint(0, 0), createPoint(-1, 2), createPoint(2, 1)]],
  [PAIR, [createPair('<Red>', true), createPair('<Blue>', false)]],
  [SET, [[], [1], [0, 2], [-1, 1, 3]].map(createSetValue)],
  [SEQ, [[], [1], [2, 0], [3, -1, 3]]],
  [STRING, [[], ['a'], ['b', 'a']]],
  [MAP, [createMapValue([]), createMapValue([[1, 2]]), createMapValue([[0, 1], [2, 1]]), createMapValue([[1, 0], [2, 3], [3, 1]])]],
  [SETS, [createSetValue([]), createSetValue([createSetValue([1]), createSetValue([1, 2])])]],
  [SEQS, [[], [[1], [], [2, 0]]]],
]);

/** Returns the sample values of `type`, which must be a key of `DOMAINS`. */
export const getSampleValues = (type: Type): readonly Value[] => DOMAINS.get(type)!;

const createVariables = (types: Record<string, Type>): Variable[] =>
  Object.entries(types).map(([name, type]) => ({ name, type }));

// prettier-ignore
export const VARIABLES = createVariables({
  a: INT, b: INT, n: NAT0, x: REAL, p: BOOL, ch: CHAR, c: COLOUR, o: MAYBE, pt: POINT, pr: PAIR, s: SET, q: SEQ, w: STRING, m: MAP,
});

export function createEnvironmentArbitrary(variables: readonly Variable[] = VARIABLES) {
  return fc.tuple(...variables.map(({ type }) => fc.constantFrom(...getSampleValues(type))));
}

export function enumerateEnvironments(variables: readonly Variable[]): Value[][] {
  return variables.reduce<Value[][]>(
    (rows, { type }) => rows.flatMap((row) => getSampleValues(type).map((value) => [...row, value])),
    [[]],
  );
}

type Signature = [Operator, ...Type[]];
const createSignatures = (ops: Operator[], ...args: Type[]) => ops.map((op): Signature => [op, ...args]);

// prettier-ignore
const OPERATORS = new Map<Type, Signature[]>([
  [BOOL, [
    ...createSignatures(['and', 'or', 'and', 'or', '=>', '<=>'], BOOL, BOOL), ['not', BOOL], ['not', BOOL], ['and', BOOL, BOOL, BOOL],
    ...createSignatures(['=', '<>', '<', '<=', '>', '>='], INT, INT), ...createSignatures(['=', '<', '>='], REAL, REAL),
    ...[...DOMAINS.keys()].map((type, i): Signature => [i % 3 ? '=' : '<>', type, type]),
    ['sorted', SEQ], ['sorted', STRING], ['permutation', SEQ, SEQ],
    ['inset', INT, SET], ['inset', INT, SET], ['inset', SET, SETS], ...createSignatures(['subset', 'psubset'], SET, SET),
  ]],
  [INT, [
    ...createSignatures(['+', '-', '+', '-', '*', 'div', 'mod', 'quot'], INT, INT), ...createSignatures(['negate', 'abs'], INT), ['floor', REAL], ['+', MAYBE, INT],
    ...createSignatures(['card', 'get'], SET), ...createSignatures(['len', 'hd'], SEQ), ['len', STRING], ['index', SEQ, INT], ['lookup', MAP, INT],
    ['sum', SEQ], ['sum', SET], ['min', SEQ], ['max', SET], ['count', SEQ, INT], ['textOrder', STRING, STRING],
  ]],
  [REAL, [...createSignatures(['+', '-', '*', '/'], REAL, REAL), ['/', INT, INT], ['*', INT, REAL], ['abs', REAL], ['**', REAL, DIGIT]]],
  [CHAR, [['hd', STRING], ['index', STRING, INT], ['upper', CHAR], ['max', STRING]]],
  [SET, [
    ...createSignatures(['union', 'inter', 'diff'], SET, SET), ...createSignatures(['dunion', 'dinter'], SETS), ...createSignatures(['elems', 'inds'], SEQ),
    ...createSignatures(['dom', 'rng'], MAP), ['set', INT], ['set', INT, INT], ['setRange', NAT0, DIGIT],
  ]],
  [SEQ, [['tl', SEQ], ['reverse', SEQ], ['conc', SEQ, SEQ], ['dconc', SEQS], ['slice', SEQ, INT, INT], ['seq', INT, INT], ['seqRange', NAT0, DIGIT]]],
  [STRING, [['tl', STRING], ['conc', STRING, STRING], ['seq', CHAR], ['upper', STRING], ['lower', STRING], ['charRange', CHAR, CHAR]]],
  [MAP, [
    ...createSignatures(['domrt', 'domrb'], SET, MAP), ...createSignatures(['rngrt', 'rngrb'], MAP, SET), ...createSignatures(['override', 'comp'], MAP, MAP),
    ['inverse', MAP], ['map', INT, INT], ['map', INT, INT, INT, INT],
  ]],
  [SETS, [['power', SET], ['set', SET, SET]]],
  [SEQS, [['seq', SEQ, SEQ]]],
]);

export interface TermOptions {
  readonly variables?: readonly Variable[];
  readonly depth?: number;
  /** Whether `get` and `choose` may occur. */
  readonly choice?: boolean;
}

/**
 * Generates terms from a list of random numbers. Smaller numbers and shorter lists produce simpler terms, which
 * supports shrinking.
 */
export class TermGenerator {
  private nextIndex = 0;
  private variableCount = 0;

  constructor(
    private readonly numbers: readonly number[],
    private readonly choice = true,
  ) {}

  pickOption<T>(options: readonly T[]): T {
    return options[(this.numbers[this.nextIndex++] ?? 0) % options.length]!;
  }

  createVariable(type: Type): Variable {
    return { name: `v${this.variableCount++}`, type };
  }

  generateTerm(type: Type, scope: readonly Variable[], depth: number): Term {
    const generateSubterm = (of: Type, inner = scope) => this.generateTerm(of, inner, depth - 1);
    const generateLeaf = () => {
      const usable = scope.filter((v) => v.type === type || (type === INT && v.type.kind === 'int')).map(reference);
      const literal = constant(this.pickOption(getSampleValues(type)), type);
      return this.pickOption([literal, ...usable, ...usable, ...usable.slice(-1)]);
    };
    if (depth <= 0 || type === NAT0 || type === DIGIT) return generateLeaf();
    const operators = (OPERATORS.get(type) ?? []).filter(([op]) => this.choice || op !== 'get');
    const generateOperation = () => {
      if (operators.length === 0) return generateLeaf();
      const [op, ...args] = this.pickOption(operators);
      return operation(op, type, ...args.map((arg) => generateSubterm(arg)));
    };
    const generateBinder = (binder: Binder, ...yields: Type[]): Term => {
      const bindings: Binding[] = [];
      const inner = [...scope];
      do {
        const of = this.pickOption([INT, INT, INT, COLOUR, BOOL]);
        bindings.push({
          variable: this.createVariable(of),
          domain: of === INT ? generateSubterm(SET, [...inner]) : undefined,
        });
        inner.push(bindings.at(-1)!.variable);
      } while (bindings.length < 2 && this.pickOption([false, false, false, true]));
      return {
        kind: 'bound',
        binder,
        bindings,
        condition: generateSubterm(BOOL, inner),
        yields: yields.map((of) => generateSubterm(of, inner)),
        type,
      };
    };
    const general = [
      () => operation('if', type, generateSubterm(BOOL), generateSubterm(type), generateSubterm(type)),
      () => {
        const variable = this.createVariable(this.pickOption([INT, BOOL, SET]));
        return letIn(variable, generateSubterm(variable.type), generateSubterm(type, [...scope, variable]));
      },
      () => (this.choice && this.pickOption([false, true]) ? generateBinder('choose', type) : generateOperation()),
      () =>
        this.pickOption([false, false, false, true])
          ? operation('if', type, generateSubterm(BOOL), generateSubterm(type), operation('undefined', type))
          : generateOperation(),
    ];
    const createFieldGenerator = (of: Type, name: string) => (): Term => ({
      kind: 'field',
      of: generateSubterm(of),
      name,
      type,
    });
    const createRecordGenerator =
      (...fields: Type[]) =>
      (): Term => ({ kind: 'record', args: fields.map((of) => generateSubterm(of)), type });
    const special = new Map<Type, (() => Term)[]>([
      [
        BOOL,
        [
          ...(['forall', 'exists', 'forall', 'exists', 'unique'] as const).map(
            (binder) => () => generateBinder(binder),
          ),
          () => ({ kind: 'is', of: generateSubterm(MAYBE), tested: this.pickOption([INT, NAT, DIGIT]), type }),
          () => createCall(BELOW, generateSubterm(INT), generateSubterm(INT)),
          createFieldGenerator(PAIR, '2'),
        ],
      ],
      [
        INT,
        [
          createFieldGenerator(POINT, 'x'),
          createFieldGenerator(POINT, 'n'),
          () => createCall(HALF, generateSubterm(INT)),
          () => createCall(TOTAL, generateSubterm(SEQ)),
        ],
      ],
      [COLOUR, [createFieldGenerator(PAIR, '1')]],
      [MAYBE, [() => generateSubterm(INT)]],
      [
        POINT,
        [
          createRecordGenerator(INT, INT),
          () => ({
            kind: 'modify',
            of: generateSubterm(POINT),
            name: this.pickOption(['x', 'n']),
            to: generateSubterm(INT),
            type,
          }),
        ],
      ],
      [PAIR, [createRecordGenerator(COLOUR, BOOL)]],
      [SET, [() => generateBinder('set', INT)]],
      [SEQ, [() => generateBinder('seq', INT)]],
      [STRING, [() => generateBinder('seq', CHAR)]],
      [MAP, [() => generateBinder('map', INT, INT)]],
    ]).get(type) ?? [generateOperation];
    return this.pickOption([
      generateLeaf,
      generateOperation,
      generateOperation,
      generateOperation,
      generateOperation,
      generateOperation,
      () => this.pickOption(general)(),
      () => this.pickOption(special)(),
      () => this.pickOption(special)(),
    ])();
  }

  /** Generates a formula of connectives over the atoms that `atom` returns, in the forms typical of postconditions. */
  generateFormula(atom: (scope: readonly Variable[]) => Term, scope: readonly Variable[], depth: number): Term {
    const generateSubterm = (inner = scope) => this.generateFormula(atom, inner, depth - 1);
    const generateGuard = () => this.generateTerm(BOOL, scope, 1);
    if (depth <= 0) return atom(scope);
    return this.pickOption<() => Term>([
      () => atom(scope),
      () => and(generateSubterm(), generateSubterm()),
      () => and(generateSubterm(), generateSubterm()),
      () => or(generateSubterm(), generateSubterm()),
      () => or(and(generateGuard(), generateSubterm()), and(generateGuard(), generateSubterm())),
      () => operation('if', BOOL, generateGuard(), generateSubterm(), generateSubterm()),
      () =>
        operation(
          this.pickOption(['=>', '<=>']),
          BOOL,
          this.pickOption([generateGuard, generateSubterm])(),
          generateSubterm(),
        ),
      () =>
        this.pickOption([
          () => operation('not', BOOL, generateSubterm()),
          () => operation('if', BOOL, generateSubterm(), generateSubterm(), generateSubterm()),
        ])(),
      () => {
        const variable = this.createVariable(INT);
        return letIn(variable, this.generateTerm(INT, scope, 1), generateSubterm([...scope, variable]));
      },
    ])();
  }
}

/** Returns an arbitrary of the values that `build` creates with a `TermGenerator`. `format` prints a counterexample. */
export function createGeneratorArbitrary<T extends object>(
  build: (generator: TermGenerator) => T,
  format: (value: T) => string,
  choice = true,
) {
  const number = fc.noBias(fc.nat(27719));
  return fc.array(number, { minLength: 150, maxLength: 150 }).map((numbers) => {
    const value = build(new TermGenerator(numbers, choice));
    return Object.defineProperty({ ...value }, fc.toStringMethod, { value: () => format(value) });
  });
}

/**
 * Returns an arbitrary of well-typed terms of any type, with every operator and binder. Every binder has a finite
 * range.
 */
export function createTermArbitrary({ variables = VARIABLES, depth = 3, choice }: TermOptions = {}) {
  return createGeneratorArbitrary(
    (generator) =>
      generator.generateTerm(generator.pickOption([BOOL, INT, BOOL, INT, ...DOMAINS.keys()]), variables, depth),
    printTerm,
    choice,
  );
}

export function createPredicateArbitrary({ variables = VARIABLES, depth = 3, choice }: TermOptions = {}) {
  return createGeneratorArbitrary(
    (generator) => generator.generateFormula((scope) => generator.generateTerm(BOOL, scope, depth - 1), variables, 2),
    printTerm,
    choice,
  );
}

export function createProcess(
  inputs: Variable[],
  outputs: Variable[],
  post: Term,
  overrides: Partial<Process> = {},
): Process {
  const base = {
    name: 'P',
    module: 'M',
    status: 'testable',
    reason: undefined,
    rest: false,
    stores: [],
    unlisted: [],
    written: undefined,
  };
  return { ...base, inputs, outputs, assumptions: [], pre: TRUE, post, obligations: [], ...overrides } as Process;
}

/**
 * Returns an arbitrary of processes with two inputs and outputs of finite types, so that
 * `enumerateEnvironments(outputs)` lists every possible result.
 */
export function createProcessArbitrary({ choice = false }: TermOptions = {}) {
  const build = (generator: TermGenerator) => {
    const inputs = createVariables({
      a: INT,
      b: generator.pickOption([INT, BOOL, COLOUR, SET, SEQ, MAP, POINT, MAYBE]),
    });
    const outputs = createVariables({ r: DIGIT, t: generator.pickOption([BOOL, COLOUR, DIGIT]) });
    const atom = (scope: readonly Variable[]) => {
      const output = generator.pickOption(outputs);
      const type = output.type === DIGIT ? INT : output.type;
      const op = type === INT ? generator.pickOption(['=', '=', '=', '<', '>=', '<>'] as const) : '=';
      return generator.pickOption([
        () => compare(op, reference(output), generator.generateTerm(type, scope, 1)),
        () => compare(op, reference(output), generator.generateTerm(type, scope, 2)),
        () => generator.generateTerm(BOOL, [...scope, ...outputs], 2),
      ])();
    };
    const pre = generator.pickOption([() => TRUE, () => TRUE, () => generator.generateTerm(BOOL, inputs, 1)])();
    const obligations = generator.pickOption([[], [], [], [compare('<>', reference(outputs[0]!), numeral(2))]]);
    return createProcess(inputs, outputs, generator.generateFormula(atom, inputs, 3), { pre, obligations });
  };
  return createGeneratorArbitrary(
    build,
    ({ pre, post, obligations }) => [pre, post, ...obligations].map(printTerm).join('\n;; '),
    choice,
  );
}
