import { findRecordType } from '../values/traverse.js';
import { isNum, getFractionParts, type Num } from '../values/number.js';
import { isComparison, isConstant, isOperation } from './build.js';
import { matchOrderedComprehension } from './ordered-comprehension.js';
import type { Binding, Bound, Operation, Operator, Term, Variable } from './term.js';
import { getFreeVariables } from './traverse.js';
import { getElementType, isString, getUnionMembers, UNIVERSAL, type Type } from './type.js';
import { isEnumLiteral, isSeq, MapValue, SetValue, type Value } from '../values/value.js';

/**
 * Maximum number of subterms printed; later ones print as `...`. The text of a term graph can be exponential in its
 * size.
 */
const MAX_PRINTED_TERMS = 100_000;

// Precedence levels; a higher level binds tighter. `OPEN` is for forms that extend as far to the right as possible.
const [OPEN, IFF, IMPLIES, OR, AND, NOT, RELATION, SUM, PRODUCT, POWER, SIGN, ATOM] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
] as const;

// prettier-ignore
const INFIX_PRECEDENCES: Partial<Record<Operator, number>> = {
  '<=>': IFF, '=>': IMPLIES, or: OR, and: AND,
  '=': RELATION, '<>': RELATION, '<': RELATION, '<=': RELATION, '>': RELATION, '>=': RELATION, inset: RELATION,
  '+': SUM, '-': SUM, '*': PRODUCT, '/': PRODUCT, div: PRODUCT, mod: PRODUCT, '**': POWER,
};

type Printed = readonly [text: string, level: number];

export function printType(type: Type): string {
  if (type.name !== undefined) return type.name;
  switch (type.kind) {
    case 'int':
      return type.min === undefined ? 'int' : type.min === 0 ? 'nat0' : 'nat';
    case 'never':
      return 'universal';
    case 'enum':
      return `{${type.literals.join(', ')}}`;
    case 'set':
    case 'seq':
      return isString(type) && type.of.name === undefined ? 'string' : `${type.kind} of ${printOperandType(type.of)}`;
    case 'map':
      return `map ${printType(type.key)} to ${printOperandType(type.value)}`;
    case 'record':
      if (type.tuple) return type.fields.map((field) => printOperandType(field.type)).join(' * ');
      return `composed of ${type.fields.map((field) => `${field.name}: ${printType(field.type)}`).join('; ')} end`;
    case 'union':
      return type.members.map(printType).join(' | ');
    default:
      return type.kind;
  }
}

function printOperandType(type: Type): string {
  const isCompound = type.name === undefined && (type.kind === 'union' || (type.kind === 'record' && type.tuple));
  return isCompound ? `(${printType(type)})` : printType(type);
}

function printNumber(value: Num): string {
  const [numerator, denominator] = getFractionParts(value);
  if (denominator === 1n) return String(numerator);
  const decimalPlaces = denominator.toString(2).length;
  const scaled = (numerator < 0n ? -numerator : numerator) * 10n ** BigInt(decimalPlaces);
  if (scaled % denominator !== 0n) return `${numerator} / ${denominator}`;
  const digits = String(scaled / denominator).padStart(decimalPlaces + 1, '0');
  return `${numerator < 0n ? '-' : ''}${digits.slice(0, -decimalPlaces)}.${digits.slice(-decimalPlaces).replace(/0+$/, '')}`;
}

/**
 * Returns `value` in SOFL syntax. `type` supplies record names, and distinguishes an empty string from an empty
 * sequence.
 */
export function printValue(value: Value, type: Type = UNIVERSAL): string {
  if (value === null) return 'nil';
  if (typeof value === 'boolean') return String(value);
  if (isNum(value)) return printNumber(value);
  // SOFL has no notation for a line break, and printing one as it is would split a line of a report.
  if (value === '\n' || value === '\r') return value === '\n' ? "'\\n'" : "'\\r'";
  if (typeof value === 'string') return isEnumLiteral(value) ? value : `'${value}'`;
  const printItems = (items: readonly Value[]): string =>
    items.map((item) => printValue(item, getElementType(type))).join(', ');
  if (value instanceof SetValue) return `{${printItems(value.items)}}`;
  if (isSeq(value)) {
    // Strings have no escapes, so one with a quote or a line break is written as a sequence.
    const isPlainText = value.every(
      (item) => typeof item === 'string' && !isEnumLiteral(item) && !'"\n\r'.includes(item),
    );
    return isPlainText && (value.length > 0 || isString(type))
      ? `"${(value as string[]).join('')}"`
      : `[${printItems(value)}]`;
  }
  if (value instanceof MapValue) {
    const map = getUnionMembers(type).find((member) => member.kind === 'map');
    const entries = value.keys.map(
      (key, i) => `${printValue(key, map?.key)} -> ${printValue(value.values[i]!, map?.value)}`,
    );
    return `{${entries.join(', ') || '->'}}`;
  }
  const record = findRecordType(value, type);
  const fields = value.fields.map((field, i) => printValue(field, record?.fields[i]!.type));
  return `mk_${record?.name ?? ''}(${fields.join(', ')})`;
}

export function printTerm(term: Term): string {
  return new Printer().printOperand(OPEN, term);
}

/** Reverses the lowering of a comparison of characters or strings, and of a set range of characters. */
function restoreTextOperators(term: Operation): Operation {
  const [first, second] = term.args as [Term, Term];
  if (term.op === 'elems' && isOperation(first, 'charRange')) return { ...term, op: 'setRange', args: first.args };
  if (!isComparison(term) || term.op === '=' || term.op === '<>') return term;
  if (isOperation(first, 'textOrder') && isConstant(second, 0)) return { ...term, args: first.args };
  return isOperation(first, 'ord') && isOperation(second, 'ord')
    ? { ...term, args: [...first.args, ...second.args] }
    : term;
}

class Printer {
  private remainingTermCount = MAX_PRINTED_TERMS;
  private readonly renamed = new Map<Variable, string>();

  printOperand(minPrecedence: number, term: Term): string {
    if (this.remainingTermCount-- <= 0) return '...';
    const [text, precedence] = this.printNode(term);
    return precedence < minPrecedence ? `(${text})` : text;
  }

  private printList(terms: readonly Term[]): string {
    return terms.map((term) => this.printOperand(OPEN, term)).join(', ');
  }

  private getName(variable: Variable): string {
    return this.renamed.get(variable) ?? variable.name;
  }

  /**
   * Returns the printed name of `variable`, with a suffix if substitution has put a free variable of the same name in
   * `scope`.
   */
  private declareVariable(variable: Variable, scope: Term): string {
    const usedNames = new Set([...getFreeVariables(scope)].map((freeVariable) => this.getName(freeVariable)));
    let name = variable.name;
    for (let suffix = 2; usedNames.has(name); suffix++) name = `${variable.name}_${suffix}`;
    this.renamed.set(variable, name);
    return name;
  }

  private printNode(term: Term): Printed {
    switch (term.kind) {
      case 'constant': {
        const text = term.name ?? printValue(term.value, term.type);
        return [text, !isNum(term.value) ? ATOM : text.includes('/') ? PRODUCT : text.startsWith('-') ? SIGN : ATOM];
      }
      case 'variable':
        return [this.getName(term.variable), ATOM];
      case 'operation':
        return this.printOrderedComprehension(term) ?? this.printOperation(term);
      case 'call':
        return [`${term.func.name}(${this.printList(term.args)})`, ATOM];
      case 'record':
        return [`mk_${term.type.name ?? ''}(${this.printList(term.args)})`, ATOM];
      case 'field':
        return [this.printOperand(ATOM, term.of) + (/^\d/.test(term.name) ? `(${term.name})` : `.${term.name}`), ATOM];
      case 'modify': {
        const changes: string[] = [];
        let base: Term = term;
        for (; base.kind === 'modify'; base = base.of)
          changes.unshift(`${base.name} -> ${this.printOperand(OPEN, base.to)}`);
        return [`modify(${this.printOperand(OPEN, base)}, ${changes.join(', ')})`, ATOM];
      }
      case 'is':
        return [`is_${printOperandType(term.tested)}(${this.printOperand(OPEN, term.of)})`, ATOM];
      case 'let':
        return [
          `let ${this.declareVariable(term.variable, term)} = ${this.printOperand(IFF, term.value)} in ${this.printOperand(OPEN, term.body)}`,
          OPEN,
        ];
      case 'bound':
        return this.printBinder(term);
      case 'hook':
        return [`hook(${this.printList(term.args)})`, ATOM];
    }
  }

  private printOrderedComprehension(term: Term): Printed | undefined {
    const parts = matchOrderedComprehension(term);
    if (!parts) return undefined;
    const generator = `${this.declareVariable(parts.variable, term)} in ${this.printOperand(SUM, parts.sequence)}`;
    const condition = this.printOperand(OPEN, parts.condition);
    return [
      `[${this.printOperand(IFF, parts.item)} | ${generator}${condition === 'true' ? '' : ` & ${condition}`}]`,
      ATOM,
    ];
  }

  private printOperation(term: Operation): Printed {
    const { op, args } = restoreTextOperators(term);
    const [first, second, third] = args as [Term, Term, Term];
    const precedence = INFIX_PRECEDENCES[op];
    if (args.length === 0 && precedence !== undefined) return [String(op === 'and'), ATOM];
    if (precedence !== undefined) {
      // Unary minus binds tighter than `**`, and `=>` is right-associative, but both are parenthesized for readability.
      const left = op === '**' ? ATOM : precedence === RELATION || op === '=>' ? precedence + 1 : precedence;
      const right = op === 'and' || op === 'or' ? precedence : precedence + 1;
      return [args.map((arg, i) => this.printOperand(i === 0 ? left : right, arg)).join(` ${op} `), precedence];
    }
    switch (op) {
      case 'not':
        if (first.kind !== 'operation' || first.op !== 'inset') return [`not ${this.printOperand(ATOM, first)}`, NOT];
        return [first.args.map((arg) => this.printOperand(SUM, arg)).join(' notin '), RELATION];
      case 'negate':
        return [`-${this.printOperand(ATOM, first)}`, SIGN];
      case 'if':
        return [
          `if ${this.printOperand(IFF, first)} then ${this.printOperand(IFF, second)} else ${this.printOperand(OPEN, third)}`,
          OPEN,
        ];
      case 'quot': {
        const [a, b] = [this.printOperand(PRODUCT, first), this.printOperand(SIGN, second)];
        return [`if ${a} >= 0 then ${a} div ${b} else -(abs(${a}) div ${b})`, OPEN];
      }
      case 'index':
      case 'lookup':
      case 'slice':
        return [`${this.printOperand(ATOM, first)}(${this.printList(args.slice(1))})`, ATOM];
      case 'set':
        return [`{${this.printList(args)}}`, ATOM];
      case 'seq':
        return [`[${this.printList(args)}]`, ATOM];
      case 'map':
        return [`{${this.printMaplets(args) || '->'}}`, ATOM];
      case 'setRange':
        return [`{${this.printOperand(OPEN, first)}, ..., ${this.printOperand(OPEN, second)}}`, ATOM];
      case 'textOrder': {
        const [a, b] = [this.printOperand(SUM, first), this.printOperand(SUM, second)];
        return [`if ${a} < ${b} then -1 else if ${a} = ${b} then 0 else 1`, OPEN];
      }
      case 'seqRange':
      case 'charRange':
        return [`[${this.printOperand(OPEN, first)}, ..., ${this.printOperand(OPEN, second)}]`, ATOM];
      case 'undefined':
        return ['undefined', ATOM];
      default:
        return [`${op}(${this.printList(args)})`, ATOM];
    }
  }

  private printMaplets(keysAndValues: readonly Term[]): string {
    return keysAndValues
      .map((term, i) => (i === 0 ? '' : i % 2 === 0 ? ', ' : ' -> ') + this.printOperand(IFF, term))
      .join('');
  }

  private printBinder(term: Bound): Printed {
    const printBinding = ({ variable, domain }: Binding): string =>
      `${this.declareVariable(variable, term)}: ${domain ? this.printOperand(SUM, domain) : printOperandType(variable.type)}`;
    const bindings = term.bindings.map(printBinding);
    const condition = this.printOperand(term.binder === 'choose' ? IFF : OPEN, term.condition);
    const filter = `${bindings.join(', ')} & ${condition}`;
    switch (term.binder) {
      case 'set':
        return [`{${this.printOperand(IFF, term.yields[0]!)} | ${filter}}`, ATOM];
      case 'seq':
        return [`[${this.printOperand(IFF, term.yields[0]!)} | ${filter}]`, ATOM];
      case 'map':
        return [`{${this.printMaplets(term.yields)} | ${filter}}`, ATOM];
      case 'choose': {
        const choice = bindings.join(', ') + (condition === 'true' ? '' : ` | ${condition}`);
        return [`let ${choice} in ${this.printOperand(OPEN, term.yields[0]!)}`, OPEN];
      }
      default:
        return [`${term.binder === 'unique' ? 'exists!' : term.binder}[${bindings.join(', ')}] | ${condition}`, OPEN];
    }
  }
}

/** Formats `values` as `name = value` pairs, in the order of `variables`. */
export function formatAssignments(variables: readonly Variable[], values: readonly Value[]): string {
  return variables.map(({ name, type }, i) => `${name} = ${printValue(values[i]!, type)}`).join(', ');
}
