import {
  and,
  compare,
  isOperation,
  letIn,
  createMembershipTest,
  createQuantifier,
  createTypeTest,
} from '../terms/build.js';
import { areAllContained, BUILTINS } from '../values/builtins.js';
import type { Bound, Builtin, Operation, Term } from '../terms/term.js';
import { isTotal } from '../analysis/totality.js';
import { getFreeVariables } from '../terms/traverse.js';
import { getFiniteValues } from '../enumeration/finite.js';
import { isSeq, SetValue, type Value } from '../values/value.js';
import type { FunctionEmitter } from './function-emitter.js';

const MAX = Number.MAX_SAFE_INTEGER;

/** Returns code that evaluates to `undefined` if any of `operands` is undefined, and to `result` otherwise. */
export function liftStrict(operands: readonly string[], result: string): string {
  // Captured values and literals are never undefined.
  const possiblyUndefined = operands.filter((name) => name.startsWith('t'));
  return possiblyUndefined.length === 0
    ? result
    : `(${possiblyUndefined.map((name) => `${name}===undefined`).join('||')}?undefined:${result})`;
}

export function translateOperation(emitter: FunctionEmitter, term: Operation): string {
  const { op, args } = term;
  const [first, second, third] = args as [Term, Term, Term];
  switch (op) {
    case 'and':
    case 'or':
      return emitJunction(emitter, op === 'or', args);
    case '=>':
      return emitJunction(emitter, true, [{ ...term, op: 'not', args: [first] }, second]);
    case 'not': {
      const a = emitter.emitValue(first);
      return emitter.declareVariable(`${a}===true?false:${a}===false?true:undefined`);
    }
    case '<=>': {
      const [a, b] = args.map((arg) => emitter.emitValue(arg));
      return emitter.declareVariable(`typeof ${a}==='boolean'&&typeof ${b}==='boolean'?${a}===${b}:undefined`);
    }
    case 'if': {
      const condition = emitter.emitValue(first);
      const result = emitter.declareVariable();
      emitter.emitBlock(`if(${condition}===true)`, () => emitter.emitLine(`${result}=${emitter.emitValue(second)};`));
      emitter.emitBlock(`else if(${condition}===false)`, () =>
        emitter.emitLine(`${result}=${emitter.emitValue(third)};`),
      );
      return result;
    }
    case 'undefined':
      return emitter.declareVariable();
    default:
      return emitMembershipTest(emitter, term) ?? emitBuiltin(emitter, op, args);
  }
}

/**
 * Emits a three-valued `and` or `or`. An operand equal to `shortCircuitValue` determines the result, even after an
 * undefined operand.
 */
function emitJunction(emitter: FunctionEmitter, shortCircuitValue: boolean, operands: readonly Term[]): string {
  // The first operand is evaluated unconditionally, so that later code can reuse its subterms.
  if (operands[0]) emitter.emitValue(operands[0]);
  const result = emitter.declareVariable(String(!shortCircuitValue));
  const label = emitter.unit.createName();
  emitter.emitBlock(`${label}:`, () => {
    for (const operand of operands) {
      const a = emitter.emitValue(operand);
      emitter.emitLine(
        `if(${a}!==${!shortCircuitValue}){if(${a}===${shortCircuitValue}){${result}=${shortCircuitValue};break ${label}}${result}=undefined}`,
      );
    }
  });
  return result;
}

function emitBuiltin(emitter: FunctionEmitter, op: Builtin, args: readonly Term[]): string {
  const names = args.map((arg) => emitter.emitValue(arg));
  const [a, b] = names as [string, string];
  const fallbackCode = liftStrict(names, `${emitter.unit.captureValue(BUILTINS[op])}(${names.join()})`);
  const areNumbers = names.map((name) => `typeof ${name}==='number'`).join('&&');
  switch (op) {
    case '=':
    case '<>':
      return emitter.declareVariable(liftStrict(names, `${op === '=' ? '' : '!'}(${getEqualityCode(args, a, b)})`));
    case '<':
    case '<=':
    case '>':
    case '>=':
      return emitter.declareVariable(`${areNumbers}?${a}${op}${b}:${fallbackCode}`);
    case '+':
    case '-':
    case '*': {
      const result = emitter.declareVariable();
      // Adding 0 turns the product -0 into 0.
      const isExact = `${areNumbers}&&(${result}=${a}${op}${b}+0)<=${MAX}&&${result}>=-${MAX}`;
      emitter.emitLine(`if(!(${isExact}))${result}=${fallbackCode};`);
      return result;
    }
    case 'div':
    case 'quot':
      return emitter.declareVariable(`${areNumbers}&&${a}>=0&&${b}>0?(${a}-${a}%${b})/${b}:${fallbackCode}`);
    case 'mod':
      return emitter.declareVariable(`${areNumbers}&&${a}>=0&&${b}>0?${a}%${b}:${fallbackCode}`);
    case 'negate':
      return emitter.declareVariable(`${areNumbers}?0-${a}:${fallbackCode}`);
    case 'abs':
      return emitter.declareVariable(`${areNumbers}?Math.abs(${a}):${fallbackCode}`);
    case 'len':
      return emitter.declareVariable(`Array.isArray(${a})?${a}.length:undefined`);
    case 'card':
      return emitter.declareVariable(`${a} instanceof SetValue?${a}.items.length:undefined`);
    case 'hd':
      return emitter.declareVariable(`Array.isArray(${a})&&${a}.length>0?${a}[0]:undefined`);
    case 'index':
      return emitter.declareVariable(
        `Array.isArray(${a})&&typeof ${b}==='number'&&${b}>0&&${b}<=${a}.length?${a}[${b}-1]:undefined`,
      );
    case 'seq':
      return emitter.declareVariable(liftStrict(names, `[${names.join()}]`));
    default:
      return emitter.declareVariable(fallbackCode);
  }
}

function getEqualityCode(args: readonly Term[], a: string, b: string): string {
  if (args.some((arg) => arg.kind === 'constant' && (typeof arg.value !== 'object' || arg.value === null)))
    return `${a}===${b}`;
  const [, right] = args as [Term, Term];
  const isEmptySequence =
    right.kind === 'constant'
      ? isSeq(right.value) && right.value.length === 0
      : isOperation(right, 'seq') && right.args.length === 0;
  return isEmptySequence
    ? `Array.isArray(${a})&&${a}.length===0`
    : `${a}===${b}||typeof ${a}==='object'&&areValuesEqual(${a},${b})`;
}

function areElementsInSet(seq: Value | undefined, set: Value | undefined): boolean | undefined {
  return isSeq(seq) && set instanceof SetValue ? areAllContained(seq, set.items) : undefined;
}

/**
 * Emits a membership or subset test without constructing the set. Returns `undefined` if the operation has no such
 * form.
 */
function emitMembershipTest(emitter: FunctionEmitter, { op, args }: Operation): string | undefined {
  const [item, set] = args as [Term, Term];
  if (op === 'subset' && isOperation(item, 'elems')) {
    return emitter.declareVariable(
      `${emitter.unit.captureValue(areElementsInSet)}(${emitter.emitValue(item.args[0]!)},${emitter.emitValue(set)})`,
    );
  }
  if (op !== 'inset') return undefined;
  if (set.kind === 'bound' && set.binder === 'set') return emitComprehensionMembership(emitter, item, set);
  if (!isOperation(set, 'dom', 'elems', 'inds', 'setRange')) return undefined;
  const x = emitter.emitValue(item);
  const [a, b] = set.args.map((arg) => emitter.emitValue(arg)) as [string, string];
  const getIntegerTestCode = (name: string): string => `(typeof ${name}==='number'||typeof ${name}==='bigint')`;
  const [defined, test] = {
    dom: [`${a} instanceof MapValue`, `binarySearch(${a}.keys,${x})>=0`],
    elems: [
      `Array.isArray(${a})`,
      `(meter.steps+=${a}.length>>3,typeof ${x}==='object'?${a}.some(areValuesEqual.bind(null,${x})):${a}.includes(${x}))`,
    ],
    inds: [`Array.isArray(${a})`, `typeof ${x}==='number'&&${x}>0&&${x}<=${a}.length`],
    setRange: [
      `${getIntegerTestCode(a)}&&${getIntegerTestCode(b)}`,
      `${getIntegerTestCode(x)}&&${x}>=${a}&&${x}<=${b}`,
    ],
  }[set.op];
  return emitter.declareVariable(`${x}!==undefined&&${defined}?${test}:undefined`);
}

/**
 * Emits `item inset set` without constructing the comprehension. Returns `undefined` for a finite comprehension that
 * may be undefined for another element, because only constructing it detects that.
 */
function emitComprehensionMembership(emitter: FunctionEmitter, item: Term, set: Bound): string | undefined {
  const { bindings, condition } = set;
  const element = set.yields[0]!;
  const { variable, domain } = bindings[0]!;
  const isFilter = bindings.length === 1 && element.kind === 'variable' && element.variable === variable;
  const isInfinite = bindings.some((binding) => !binding.domain && !getFiniteValues(binding.variable.type));
  if (!isInfinite && !(isFilter && isTotal(set))) return undefined;
  const test = isFilter
    ? letIn(
        variable,
        item,
        and(domain ? createMembershipTest(element, domain) : createTypeTest(element, variable.type), condition),
      )
    : createQuantifier('exists', bindings, and(condition, compare('=', element, item)));
  const x = emitter.emitValue(item);
  if (isInfinite) return emitter.declareVariable(liftStrict([x], emitter.emitValue(test)));
  const defined = [x, ...[...getFreeVariables(set)].map((freeVariable) => emitter.emitVariable(freeVariable))];
  const result = emitter.declareVariable();
  emitter.emitBlock(`if(${liftStrict(defined, 'true')})`, () =>
    emitter.emitLine(`${result}=${emitter.emitValue(test)};`),
  );
  emitter.emitBlock('else', () => emitter.emitLine(`${result}=${emitBuiltin(emitter, 'inset', [item, set])};`));
  return result;
}
