import type { Random } from '../../solving/random.js';
import type { FeatureId } from '../features/catalog.js';

/**
 * `index` always holds a valid array index. `wide` holds any 32-bit value, so it is only compared, copied and written.
 * `fuel` bounds recursion depth. An `index` is modified only by its loop, and `fuel` only by the recursive call.
 */
export type VariableRole = 'integer' | 'index' | 'wide' | 'fuel' | 'vec' | 'pair';

export interface GeneratedVariable {
  readonly name: string;
  readonly role: VariableRole;
}

export interface ProcedureSignature {
  readonly name: string;
  readonly parameters: readonly (GeneratedVariable & { readonly byReference: boolean })[];
}

/** Options shared by all routines of one generated program. All its arrays have the bounds `low..high`. */
export interface ProgramGeneratorOptions {
  readonly random: Random;
  readonly hasFeature: (feature: FeatureId) => boolean;
  readonly low: number;
  readonly high: number;
  readonly hasArrayField: boolean;
}

const CONSTANTS = [3, 5, 6, 7, 9, 10, 11, 13, 25, 100];
const SPECIAL_CONSTANTS = [0, 1, 1, 2, 2, 4, 8, 16];
const LARGE_CONSTANTS = [32767, 32768, 65535, 65536, 100_000, 1_000_003];

/** Generates the statements of one routine. They are well typed, but may have undefined behaviour. */
export class StatementGenerator {
  /** Loop counters that the routine must declare. */
  readonly counters: string[] = [];
  private readonly previousExpressions: string[] = [];
  private readonly random: Random;
  private loopDepth = 0;

  constructor(
    private readonly options: ProgramGeneratorOptions,
    /** The initialized variables in scope. */
    public visible: readonly GeneratedVariable[],
    private readonly callable: readonly ProcedureSignature[],
    private readonly createName: () => string,
    private readonly isMain: boolean,
  ) {
    this.random = options.random;
  }

  /** Returns an access expression for each integer component of the variable. */
  listCells({ name, role }: GeneratedVariable): string[] {
    const { low, high, hasArrayField } = this.options;
    const listElements = (array: string): string[] =>
      Array.from({ length: high - low + 1 }, (_, i) => `${array}[${low + i}]`);
    if (role === 'pair') return [`${name}.f`, ...(hasArrayField ? listElements(`${name}.es`) : []), `${name}.g`];
    return role === 'vec' ? listElements(name) : [name];
  }

  generateExpression(depth: number = this.random.nextInt(0, 2)): string {
    const { random, previousExpressions } = this;
    if (depth === 0) return random.nextBoolean(0.7) ? this.generateOperand() : this.generateConstant();
    if (previousExpressions.length > 0 && this.shouldUseFeature('repeated-expression', 0.3))
      return random.pickElement(previousExpressions);
    const operators = { '+': 'addition', '-': 'subtraction', '*': 'multiplication', '/': 'division' } as const;
    const op = random.pickElement(['+', '+', '-', '-', '*', '*', '/'] as const);
    if (!this.options.hasFeature(operators[op])) return this.generateOperand();
    const left =
      depth === 1 && !this.shouldUseFeature('constant-expression', 0.2)
        ? this.generateOperand()
        : this.generateExpression(depth - 1);
    const right =
      '*/'.includes(op) && random.nextBoolean(0.6)
        ? this.generateConstant()
        : this.generateExpression(random.nextInt(0, depth - 1));
    previousExpressions.push(`(${left} ${op} ${right})`);
    return previousExpressions.at(-1)!;
  }

  generateStatements(count: number, depth: number = 2): string {
    return Array.from({ length: count }, () => this.generateStatement(depth)).join('; ');
  }

  /** `fuel` is the argument for a fuel parameter. */
  generateCall({ name, parameters }: ProcedureSignature, fuel: string = String(this.random.nextInt(1, 3))): string {
    const referenceArguments: string[] = [];
    const args = parameters.map(({ role, byReference }) => {
      if (role === 'fuel') return fuel;
      if (role !== 'integer') return this.random.pickElement(this.getNamesByRole(role)) as string | undefined;
      if (!byReference) return this.generateExpression(this.random.nextInt(0, 1));
      referenceArguments.push(
        referenceArguments.length > 0 && this.shouldUseFeature('aliasing', 0.5)
          ? this.random.pickElement(referenceArguments)
          : this.generateLvalue(),
      );
      return referenceArguments.at(-1);
    });
    return args.includes(undefined) ? `write(${fuel})` : `${name}(${args.join(', ')})`;
  }

  private shouldUseFeature(feature: FeatureId, probability: number): boolean {
    return this.options.hasFeature(feature) && this.random.nextBoolean(probability);
  }

  private getNamesByRole(...roles: VariableRole[]): string[] {
    return this.visible.filter(({ role }) => roles.includes(role)).map(({ name }) => name);
  }

  private generateConstant(): string {
    if (this.shouldUseFeature('large-constant', 0.08)) return String(this.random.pickElement(LARGE_CONSTANTS));
    return String(this.random.pickElement(this.shouldUseFeature('identity', 0.4) ? SPECIAL_CONSTANTS : CONSTANTS));
  }

  private generateIndex(): string {
    const { low, high } = this.options;
    const indexes = this.getNamesByRole('index');
    if (indexes.length === 0 || !this.shouldUseFeature('computed-index', 0.7))
      return String(this.random.nextInt(low, high));
    return `${this.random.nextBoolean(0.25) ? `${low + high} - ` : ''}${this.random.pickElement(indexes)}`;
  }

  /** Generates an assignable integer variable, array element or record field. */
  private generateLvalue(): string {
    const variable = this.random.pickElement(
      this.visible.filter(({ role }) => ['integer', 'vec', 'pair'].includes(role)),
    );
    return this.random.pickElement(this.listCells(variable)).replace(/\[\d+\]/, () => `[${this.generateIndex()}]`);
  }

  private generateOperand(): string {
    const counters = this.getNamesByRole('index', 'fuel');
    return counters.length > 0 && this.random.nextBoolean(0.15)
      ? this.random.pickElement(counters)
      : this.generateLvalue();
  }

  private generateDeepExpression(depth: number): string {
    return depth === 0
      ? this.generateOperand()
      : `(${this.generateExpression(1)} ${this.random.pickElement(['+', '-'])} ${this.generateDeepExpression(depth - 1)})`;
  }

  private generateCondition(): string {
    const wide = this.getNamesByRole('wide');
    const generateSide = (): string => {
      if (wide.length > 0 && this.random.nextBoolean(0.4)) return this.random.pickElement(wide);
      return this.generateExpression(this.shouldUseFeature('computed-condition', 0.4) ? 1 : 0);
    };
    const left = this.shouldUseFeature('constant-condition', 0.1) ? this.generateConstant() : generateSide();
    return `${left} ${this.shouldUseFeature('equality', 0.3) ? '=' : '<'} ${generateSide()}`;
  }

  private generateLoop(depth: number): string {
    const { random, visible } = this;
    const { low, high, hasFeature } = this.options;
    const counter = (this.counters[this.loopDepth++] ??= this.createName());
    const [start] = this.getNamesByRole('index');
    this.visible = [...visible, { name: counter, role: 'index' }];
    const body = this.generateStatements(random.nextInt(1, 3), depth);
    this.visible = visible;
    this.loopDepth--;
    const generateInitialValue = (bound: number): string =>
      start && !this.shouldUseFeature('constant-in-loop', 0.6) ? start : String(bound);
    return low > 0 && hasFeature('subtraction') && random.nextBoolean(0.3)
      ? `${counter} := ${generateInitialValue(high)}; while ${low - 1} < ${counter} do ${body}; ${counter} := ${counter} - 1 endwh`
      : `${counter} := ${generateInitialValue(low)}; while ${counter} < ${high + 1} do ${body}; ${counter} := ${counter} + 1 endwh`;
  }

  private generateStatement(depth: number): string {
    const { random, callable } = this;
    const innerDepth = this.options.hasFeature('nesting') ? depth - 1 : 0;
    if (depth > 0 && this.shouldUseFeature('if', 0.2)) {
      const hasReturn = this.shouldUseFeature(this.isMain ? 'return-from-program' : 'return', this.isMain ? 0.05 : 0.3);
      const generateBranch = (): string => this.generateStatements(random.nextInt(1, 2), innerDepth);
      return `if ${this.generateCondition()} then ${generateBranch()}${hasReturn ? '; return' : ''} else ${generateBranch()} fi`;
    }
    if (depth > 0 && this.shouldUseFeature('while', 0.2)) return this.generateLoop(innerDepth);
    if (callable.length > 0 && random.nextBoolean(0.25)) return this.generateCall(random.pickElement(callable));
    for (const [role, feature] of [
      ['vec', 'array-assignment'],
      ['pair', 'record-assignment'],
    ] as const) {
      const [target, source] = random.toShuffled(this.getNamesByRole(role));
      if (source && this.shouldUseFeature(feature, 0.12)) return `${target} := ${source}`;
    }
    if (this.shouldUseFeature(this.isMain ? 'read' : 'read-in-procedure', 0.06))
      return `read(${random.pickElement(this.getNamesByRole('integer'))})`;
    if (this.shouldUseFeature('deep-expression', 0.06))
      return `write(${this.generateDeepExpression(random.nextInt(5, 10))})`;
    if (random.nextBoolean(0.25)) return `write(${this.generateExpression()})`;
    const target = this.generateLvalue();
    if (this.shouldUseFeature('accumulation', this.loopDepth > 0 ? 0.5 : 0.1))
      return `${target} := ${target} + ${this.generateExpression(random.nextInt(0, 1))}`;
    return `${target} := ${this.generateExpression()}`;
  }
}
