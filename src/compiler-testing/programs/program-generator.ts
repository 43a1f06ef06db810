import type { Random } from '../../solving/random.js';
import type { FeatureId } from '../features/catalog.js';
import { C_NAMES, MIPS_NAMES } from '../features/procedures.js';
import {
  StatementGenerator,
  type GeneratedVariable,
  type ProcedureSignature,
  type ProgramGeneratorOptions,
  type VariableRole,
} from './statement-generator.js';

/** The text of a valid program whose runs may still be undefined, and a generator of inputs for it. */
export interface GeneratedProgram {
  readonly text: string;
  readonly generateInput: () => number[];
}

export const PLAIN_NAMES = 'x y z u v w m n s t d e h k r'.split(' ');
const EXTREME_VALUES = [
  -(2 ** 31),
  1 - 2 ** 31,
  -2_000_000_000,
  -(2 ** 30) - 1,
  -1,
  0,
  2 ** 30,
  2_000_000_000,
  2 ** 31 - 1,
];
const MAX_NESTING_LEVEL = 3;
/** Length of each generated input; more than a run is expected to read. */
const INPUT_LENGTH = 60;

interface EnclosingScope {
  readonly level: number;
  readonly visible: readonly GeneratedVariable[];
  readonly callable: readonly ProcedureSignature[];
  /** An enclosing procedure that may be called recursively with a decremented fuel argument. */
  readonly recursive: ProcedureSignature | undefined;
}

class ProgramGenerator {
  private readonly random: Random;
  private readonly hasFeature: ProgramGeneratorOptions['hasFeature'];
  private readonly unusedNames: string[];
  private generatedNameCount = 0;
  private remainingProcedureCount: number;

  constructor(private readonly options: ProgramGeneratorOptions) {
    const { random, hasFeature } = options;
    [this.random, this.hasFeature] = [random, hasFeature];
    const reserved = [...(hasFeature('c-name') ? C_NAMES : []), ...(hasFeature('mips-name') ? MIPS_NAMES : [])];
    this.unusedNames = random.toShuffled([...PLAIN_NAMES, ...reserved]);
    this.remainingProcedureCount = hasFeature('procedure') ? random.nextInt(1, 3) : 0;
  }

  generateProgram(): { text: string; inputVariables: readonly GeneratedVariable[] } {
    const { random, hasFeature } = this;
    const { low, high, hasArrayField } = this.options;
    const inputVariables = [
      ...this.createVariables('integer', hasFeature('read') ? 2 : 1),
      ...this.createVariables('index', Number(hasFeature('read'))),
      ...this.createVariables(
        'wide',
        hasFeature('read') && hasFeature('extreme-comparison') ? random.nextInt(0, 2) : 0,
      ),
    ];
    const assigned = this.generateVariables(true);
    const array = `array [${low}..${high}] of integer`;
    const record = `record integer f; ${hasArrayField ? `${array} es;` : ''} integer g; end`;
    const block = this.generateBlock(
      { level: 0, visible: [], callable: [], recursive: undefined },
      inputVariables,
      assigned,
    );
    const text = hasFeature('type-name')
      ? `type vec = ${array}; pair = ${record}; ${block}`
      : block.replace(/\bvec\b/g, array).replace(/\bpair\b/g, record);
    return { text: `program demo ${text}.`, inputVariables };
  }

  private readonly createName = (): string => this.unusedNames.pop() ?? `n${++this.generatedNameCount}`;

  private createVariables(role: VariableRole, count: number): GeneratedVariable[] {
    return Array.from({ length: count }, () => ({ name: this.createName(), role }));
  }

  private generateVariables(allowComposite: boolean): GeneratedVariable[] {
    const { random, hasFeature } = this;
    const pickCount = (feature: FeatureId): number =>
      allowComposite && hasFeature(feature) ? random.pickElement([0, 1, 1, 2]) : 0;
    const integers =
      hasFeature('many-variables') && random.nextBoolean(0.2) ? random.nextInt(8, 12) : random.nextInt(1, 2);
    const all = [
      this.createVariables('integer', integers),
      this.createVariables('vec', pickCount('array')),
      this.createVariables('pair', pickCount('record')),
    ];
    return random.toShuffled(all.flat());
  }

  private generateSignature(visible: readonly GeneratedVariable[]): ProcedureSignature {
    const { random, hasFeature } = this;
    const count =
      hasFeature('many-parameters') && random.nextBoolean(0.3) ? random.nextInt(5, 9) : random.nextInt(0, 3);
    const parameters = Array.from({ length: count }, () => {
      const byReference = hasFeature('var-parameter') && random.nextBoolean(0.5);
      const { role } = random.pickElement(visible);
      const passingFeature = byReference ? 'var-compound' : role === 'vec' ? 'array-by-value' : 'record-by-value';
      const isCompound = (role === 'vec' || role === 'pair') && hasFeature('type-name') && hasFeature(passingFeature);
      return { name: this.createName(), role: isCompound ? role : 'integer', byReference } as const;
    });
    const fuel = this.createVariables('fuel', Number(hasFeature('recursion') && random.nextBoolean(0.5)));
    const all = [...parameters, ...fuel.map((item) => ({ ...item, byReference: false }))];
    return { name: this.createName(), parameters: random.toShuffled(all) };
  }

  /** Generates a procedure declaration. `parentVariables` are the variables visible in the routine that declares it. */
  private generateProcedure(
    enclosing: EnclosingScope,
    parentVariables: readonly GeneratedVariable[],
  ): { signature: ProcedureSignature; text: string } {
    const { random, hasFeature } = this;
    const signature = this.generateSignature(parentVariables);
    const { name, parameters } = signature;
    const locals = this.generateVariables(hasFeature('local-compound') && random.nextBoolean(0.3));
    const shadowedVariable = random.pickElement(parentVariables.filter(({ role }) => role === 'integer'));
    if (hasFeature('shadowing') && random.nextBoolean(0.5)) locals.push(shadowedVariable);
    const recursive = parameters.some(({ role }) => role === 'fuel') ? signature : enclosing.recursive;
    const declared = parameters.map((item) => `${item.byReference ? 'var ' : ''}${formatDeclaration(item)}`);
    const block = this.generateBlock({ ...enclosing, recursive }, parameters, locals);
    return { signature, text: `procedure ${name}(${declared.join('; ')}); ${block}` };
  }

  /**
   * Generates declarations and a body. `initializedVariables` are a procedure's parameters, or the variables that the
   * main program reads.
   */
  private generateBlock(
    enclosing: EnclosingScope,
    initializedVariables: readonly GeneratedVariable[],
    locals: readonly GeneratedVariable[],
  ): string {
    const { random, hasFeature } = this;
    const { level, recursive } = enclosing;
    const isMain = level === 0;
    const outer = enclosing.visible.filter(({ name }) => !locals.some((local) => local.name === name));
    const exposesVariables = hasFeature(isMain ? 'global' : 'enclosing-variable');
    const visibleVariables = [...outer, ...initializedVariables, ...locals];

    const procedures: { signature: ProcedureSignature; text: string }[] = [];
    const getCallableProcedures = (): ProcedureSignature[] => [
      ...enclosing.callable,
      ...procedures.map(({ signature }) => signature),
    ];
    while (
      this.remainingProcedureCount > 0 &&
      (isMain || (level < MAX_NESTING_LEVEL && hasFeature('nested-procedure') && random.nextBoolean(0.6)))
    ) {
      this.remainingProcedureCount--;
      const innerScope = { level: level + 1, visible: visibleVariables, callable: getCallableProcedures(), recursive };
      procedures.push(
        this.generateProcedure(exposesVariables ? innerScope : { ...innerScope, visible: outer }, visibleVariables),
      );
    }

    const statementGenerator = new StatementGenerator(
      this.options,
      [...outer, ...initializedVariables],
      getCallableProcedures(),
      this.createName,
      isMain,
    );
    const body = isMain ? initializedVariables.map(({ name }) => `read(${name})`) : [];
    for (const local of locals) {
      const canCompute = statementGenerator.visible.some(({ role }) => role === 'integer');
      for (const cell of statementGenerator.listCells(local)) {
        body.push(
          `${cell} := ${canCompute && random.nextBoolean(0.5) ? statementGenerator.generateExpression(1) : random.nextInt(2, 60)}`,
        );
      }
      statementGenerator.visible = [...statementGenerator.visible, local];
    }
    const statements = [
      statementGenerator.generateStatements(random.nextInt(1, isMain ? 4 : 2)),
      statementGenerator.generateStatements(random.nextInt(1, isMain ? 3 : 1)),
    ];
    statements.push(...procedures.map(({ signature }) => statementGenerator.generateCall(signature)));
    const fuel = recursive?.parameters.find(({ role }) => role === 'fuel')?.name;
    if (recursive && visibleVariables.some(({ name }) => name === fuel)) {
      statements.push(
        `if 0 < ${fuel} then ${statementGenerator.generateCall(recursive, `${fuel} - 1`)} else ${statementGenerator.generateStatements(1, 0)} fi`,
      );
    }
    const outputCells = [...initializedVariables, ...locals]
      .flatMap((name) => statementGenerator.listCells(name))
      .filter(() => random.nextBoolean(isMain ? 0.9 : 0.6));
    body.push(...random.toShuffled(statements), ...outputCells.map((cell) => `write(${cell})`));

    const counters = statementGenerator.counters.map((name) => ({ name, role: 'index' }) as const);
    const variables = [...(isMain ? initializedVariables : []), ...locals, ...counters].map(
      (name) => `${formatDeclaration(name)};`,
    );
    return `var ${variables.join(' ')} ${procedures.map(({ text }) => text).join(' ')} begin ${body.join('; ')} end`;
  }
}

function formatDeclaration({ name, role }: GeneratedVariable): string {
  return `${role === 'vec' || role === 'pair' ? role : 'integer'} ${name}`;
}

/** Generates a random program that is biased towards `features`. */
export function generateRandomProgram(random: Random, features: ReadonlySet<FeatureId>): GeneratedProgram {
  const hasFeature = (feature: FeatureId): boolean => features.has(feature);
  const low = hasFeature('low-bound') ? random.pickElement([0, 1, 1, 2, 7, 40]) : 0;
  const high = low + random.nextInt(1, 2);
  const hasArrayField = hasFeature('array') && hasFeature('array-field') && random.nextBoolean(0.5);
  const { text, inputVariables } = new ProgramGenerator({
    random,
    hasFeature,
    low,
    high,
    hasArrayField,
  }).generateProgram();
  const generateValue = (role: VariableRole | undefined): number => {
    if (role === 'index') return random.nextInt(low, high);
    if (role === 'wide') return random.pickElement(EXTREME_VALUES);
    return random.nextInt(hasFeature('negative-input') ? -20 : 1, 40);
  };
  return {
    text,
    generateInput: () => Array.from({ length: INPUT_LENGTH }, (_, i) => generateValue(inputVariables[i]?.role)),
  };
}
