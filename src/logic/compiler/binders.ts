import { isOperation } from '../terms/build.js';
import { COMPREHENSIONS } from '../values/builtins.js';
import { add } from '../values/number.js';
import { getFiniteValues } from '../enumeration/finite.js';
import type { Binding, Bound, Term } from '../terms/term.js';
import { getFreeVariables } from '../terms/traverse.js';
import { getElementType } from '../terms/type.js';
import type { FunctionEmitter } from './function-emitter.js';
import { CHARGE_STEP_CODE } from './compilation-unit.js';

/**
 * The code that a binder runs for each instance (given the name of the condition's value), and for an undefined domain.
 */
interface Fold {
  emitInstance(condition: string): void;
  readonly onUndefined: string;
  /** Code for the binder's value if no loop exits early. */
  readonly finalValue: string;
}

export function translateBinder(emitter: FunctionEmitter, term: Bound): string {
  const result = emitter.declareVariable();
  const label = emitter.unit.createName();
  emitter.emitBlock(`${label}:`, () => {
    const fold = createFold(emitter, term, (value) => `{${result}=${value};break ${label}}`);
    emitLoops(emitter, term, term.bindings, fold);
    emitter.emitLine(`${result}=${fold.finalValue};`);
  });
  return result;
}

function createFold(emitter: FunctionEmitter, { binder, yields }: Bound, getExitCode: (value: string) => string): Fold {
  switch (binder) {
    case 'forall':
    case 'exists': {
      const shortCircuitValue = binder === 'exists';
      const accumulator = emitter.declareVariable(String(!shortCircuitValue));
      const onUndefined = `${accumulator}=undefined;`;
      const emitInstance = (condition: string): void =>
        emitter.emitLine(
          `if(${condition}!==${!shortCircuitValue}){if(${condition}===${shortCircuitValue})${getExitCode(String(shortCircuitValue))}${onUndefined}}`,
        );
      return { emitInstance, onUndefined, finalValue: accumulator };
    }
    case 'unique': {
      const [found, isDefined] = [emitter.declareVariable('false'), emitter.declareVariable('true')];
      const onUndefined = `${isDefined}=false;`;
      const emitInstance = (condition: string): void =>
        emitter.emitLine(
          `if(${condition}===true){if(${found})${getExitCode('false')}${found}=true}else if(${condition}!==false)${onUndefined}`,
        );
      return { emitInstance, onUndefined, finalValue: `${isDefined}?${found}:undefined` };
    }
    case 'choose': {
      const emitInstance = (condition: string): void =>
        emitter.emitBlock(`if(${condition}===true)`, () =>
          emitter.emitLine(getExitCode(emitter.emitValue(yields[0]!))),
        );
      return { emitInstance, onUndefined: ';', finalValue: 'undefined' };
    }
    default: {
      const yielded = emitter.declareVariable('[]');
      const onUndefined = getExitCode('undefined');
      const emitInstance = (condition: string): void => {
        emitter.emitBlock(`if(${condition}===true)`, () => {
          for (const name of yields.map((part) => emitter.emitValue(part))) {
            emitter.emitLine(`if(${name}===undefined)${onUndefined}${yielded}.push(${name});`);
          }
        });
        emitter.emitLine(`else if(${condition}!==false)${onUndefined}`);
      };
      return {
        emitInstance,
        onUndefined,
        finalValue: `${emitter.unit.captureValue(COMPREHENSIONS[binder])}(${yielded})`,
      };
    }
  }
}

function emitLoops(emitter: FunctionEmitter, term: Bound, bindings: readonly Binding[], fold: Fold): void {
  const { unit } = emitter;
  if (bindings.length === 0) return fold.emitInstance(emitter.emitValue(term.condition));
  const { variable, domain } = bindings[0]!;
  const typeValues = domain ? undefined : getFiniteValues(variable.type);
  if (!domain && !typeValues) return emitEnumerationLoop(emitter, { ...term, bindings }, fold);
  const name = unit.createName();
  const [defined, head, start] = domain
    ? createDomainLoop(
        emitter,
        domain,
        name,
        term.binder === 'forall' || term.binder === 'exists' || term.binder === 'set',
      )
    : createListLoop(emitter, 'true', unit.captureValue(typeValues), name);
  if (domain) {
    const guaranteedType = unit.getGuaranteedType(domain);
    unit.boundTypes.set(variable, guaranteedType && getElementType(guaranteedType));
  }
  emitter.emitBlock(`if(${defined})for(${head})`, () => {
    emitter.emitLine(start + CHARGE_STEP_CODE);
    emitter.withScope(new Map([[variable, name]]), () => emitLoops(emitter, term, bindings.slice(1), fold));
  });
  emitter.emitLine(`else ${fold.onUndefined}`);
}

type Loop = [defined: string, head: string, start: string];

function createListLoop(emitter: FunctionEmitter, defined: string, list: string, name: string): Loop {
  const [items, i] = [emitter.unit.createName(), emitter.unit.createName()];
  return [defined, `let ${items}=${list},${i}=0;${i}<${items}.length;${i}++`, `const ${name}=${items}[${i}];`];
}

/**
 * Returns a loop over `domain`. If `isOrderIrrelevant`, `elems` and `rng` iterate over their operand without building a
 * set.
 */
function createDomainLoop(emitter: FunctionEmitter, domain: Term, name: string, isOrderIrrelevant: boolean): Loop {
  const canIterateOperand =
    isOperation(domain, 'setRange', 'inds', 'dom') || (isOrderIrrelevant && isOperation(domain, 'elems', 'rng'));
  const [a, b] = (canIterateOperand ? domain.args : [domain]).map((operand) => emitter.emitValue(operand)) as [
    string,
    string,
  ];
  switch (canIterateOperand && domain.op) {
    case 'setRange': {
      const areIntegers = [a, b].map((bound) => `(typeof ${bound}==='number'||typeof ${bound}==='bigint')`).join('&&');
      const next = `typeof ${name}==='number'&&${name}<${Number.MAX_SAFE_INTEGER}?${name}+1:${emitter.unit.captureValue(add)}(${name},1)`;
      return [areIntegers, `let ${name}=${a};${name}<=${b};${name}=${next}`, ''];
    }
    case 'inds':
      return [`Array.isArray(${a})`, `let ${name}=1;${name}<=${a}.length;${name}++`, ''];
    case 'elems':
      return createListLoop(emitter, `Array.isArray(${a})`, a, name);
    case 'dom':
      return createListLoop(emitter, `${a} instanceof MapValue`, `${a}.keys`, name);
    case 'rng':
      return createListLoop(emitter, `${a} instanceof MapValue`, `${a}.values`, name);
    default:
      return createListLoop(emitter, `${a} instanceof SetValue`, `${a}.items`, name);
  }
}

/**
 * Emits a loop over the instances that the enumerator finds, for bindings whose first variable has an infinite type.
 */
function emitEnumerationLoop(emitter: FunctionEmitter, term: Bound, fold: Fold): void {
  const { unit } = emitter;
  const knownVariables = [...getFreeVariables({ ...term, yields: [] })];
  const values = knownVariables.map((variable) => emitter.emitVariable(variable));
  const row = unit.createName();
  emitter.emitBlock(
    `for(const ${row} of ${unit.captureValue(unit.linker.planInstances(term, knownVariables))}([${values.join()}]))`,
    () => {
      const variables = new Map(
        term.bindings.map(({ variable }, i) => [variable, emitter.declareVariable(`${row}[${i + 1}]`)]),
      );
      emitter.withScope(variables, () => fold.emitInstance(emitter.declareVariable(`${row}[0]`)));
    },
  );
}
