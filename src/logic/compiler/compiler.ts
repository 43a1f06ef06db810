// Compiles terms to JavaScript functions.
import { EvaluationLimitError, MAX_RECURSION_DEPTH } from '../limits.js';
import { planInstances } from '../enumeration/instances.js';
import type { CompilerBackend, CompiledCode } from '../enumeration/plan.js';
import type { Func, Modify, Term, Variable } from '../terms/term.js';
import { getFreeVariables, isRecursive, memoizeByIdentity } from '../terms/traverse.js';
import { getUnionMembers, type RecordType } from '../terms/type.js';
import { internFieldNames, getFieldValue, replaceFieldValue, type Value } from '../values/value.js';
import { translateBinder } from './binders.js';
import { createTypeCheckFactory } from './type-checks.js';
import { deferRecursiveCalls, MAX_NATIVE_DEPTH, runOnExplicitStack } from './linear-recursion.js';
import { liftStrict, translateOperation } from './operations.js';
import { hasMultipleRecursion, optimizeTerm, memoizeCalls } from './optimize.js';
import { FunctionEmitter } from './function-emitter.js';
import { CHARGE_STEP_CODE, CompilationUnit, type Callable, type Linker } from './compilation-unit.js';

const getTypeCheck = createTypeCheckFactory((invariant, value) => getCallable(invariant).run(value) === true);

/** Returns a memoized function from a `Func` to a `Callable` that runs `compile` on its first call. */
function createLazyCompiler(compile: (func: Func) => Callable['run']): (func: Func) => Callable {
  return memoizeByIdentity((func: Func): Callable => {
    const callable: Callable = { run: (...args) => (callable.run = compile(func))(...args) };
    return callable;
  });
}

const getCallable = createLazyCompiler(compileFunction);

/** Returns the `Callable` for one activation of a linear recursive function; see `runOnExplicitStack`. */
const getActivationCallable: (func: Func) => Callable = createLazyCompiler((func) =>
  compileBody(new CompilationUnit(linker), func, deferRecursiveCalls(func, backend, getActivationCallable)),
);

/** The compiler interface. The code that it returns runs under the caller's step limit; see `runWithStepLimit`. */
export const backend: CompilerBackend = { compileToCode, getTypeCheck };

const linker: Linker = {
  getTypeCheck,
  getCallable,
  planInstances: (term, knownVariables) => planInstances(backend, term, knownVariables),
};

function compileToCode(term: Term, variables: readonly Variable[]): CompiledCode {
  try {
    const unit = new CompilationUnit(linker);
    const freeVariables = getFreeVariables(term);
    const usedVariables = new Map(
      variables.filter((variable) => freeVariables.has(variable)).map((variable) => [variable, unit.createName()]),
    );
    const loads = [...usedVariables].map(([variable, name]) => `const ${name}=values[${variables.indexOf(variable)}];`);
    const emitter = new FunctionEmitter(unit, translateTerm, usedVariables);
    const result = emitter.emitValue(optimizeTerm(term));
    return unit.linkFunction(`(function(values){${loads.join('')}\n${emitter.source}\nreturn ${result}})`);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return () => {
      throw new EvaluationLimitError('the expression nests too deeply');
    };
  }
}

function compileFunction(func: Func): Callable['run'] {
  const unit = new CompilationUnit(linker);
  if (!isRecursive(func)) return compileBody(unit, func, func.body);
  if (hasMultipleRecursion(func))
    return memoizeCalls(
      compileBody(unit, func, func.body, () => `if(meter.depth>=${MAX_RECURSION_DEPTH})throwDepthLimitError();`),
    );
  const runDeepCall = unit.captureValue((...args: Value[]) => runOnExplicitStack(getActivationCallable(func), args));
  return compileBody(
    unit,
    func,
    func.body,
    (args) => `if(meter.depth>=${MAX_NATIVE_DEPTH})return ${runDeepCall}(${args});`,
  );
}

/**
 * Compiles `source` as the body of `func`. With `getDepthCheckCode`, the function counts its nesting depth, and starts
 * with the code that this returns for its parameter list.
 */
function compileBody(
  unit: CompilationUnit,
  func: Func,
  source: Term,
  getDepthCheckCode?: (parameterList: string) => string,
): Callable['run'] {
  const parameters = new Map(func.parameters.map((parameter) => [parameter, unit.createName()]));
  const parameterList = [...parameters.values()].join();
  const emitter = new FunctionEmitter(unit, translateTerm, parameters);
  const body = optimizeTerm(source);
  const result = emitter.emitValue(body);
  const [enter, leave] = getDepthCheckCode
    ? [`${getDepthCheckCode(parameterList)}meter.depth++;`, 'meter.depth--;']
    : ['', ''];
  return unit.linkFunction(
    `(function(${parameterList}){${CHARGE_STEP_CODE}${enter}\n` +
      `${emitter.source}\n${leave}return ${unit.getTypeCheckCode(result, body, func.result)}?${result}:undefined})`,
  );
}

function translateTerm(emitter: FunctionEmitter, term: Term): string {
  const { unit } = emitter;
  const emitValues = (terms: readonly Term[]): string[] => terms.map((part) => emitter.emitValue(part));
  switch (term.kind) {
    case 'constant':
    case 'variable':
      return emitter.emitValue(term);
    case 'operation':
      return translateOperation(emitter, term);
    case 'bound':
      return translateBinder(emitter, term);
    case 'let':
      unit.boundTypes.set(term.variable, unit.getGuaranteedType(term.value));
      return emitter.withScope(new Map([[term.variable, term.value]]), () => emitter.emitValue(term.body));
    case 'call': {
      const args = emitValues(term.args);
      const typeChecks = args.map((name, i) =>
        unit.getTypeCheckCode(name, term.args[i], term.func.parameters[i]!.type),
      );
      return emitter.declareVariable(
        `${typeChecks.join('&&') || true}?${unit.captureValue(getCallable(term.func))}.run(${args.join()}):undefined`,
      );
    }
    case 'record': {
      const { fields, invariants } = term.type as RecordType;
      const args = emitValues(term.args);
      const typeChecks = args.map((name, i) => unit.getTypeCheckCode(name, term.args[i], fields[i]!.type));
      const record = `new RecordValue(${unit.captureValue(internFieldNames(fields))},[${args.join()}])`;
      const result = emitter.declareVariable(`${typeChecks.join('&&') || true}?${record}:undefined`);
      return invariants?.length ? emitTypeCheck(emitter, result, term) : result;
    }
    case 'field': {
      const record = emitter.emitValue(term.of);
      const fallbackCode = `${unit.captureValue(getFieldValue)}(${record},${unit.captureValue(term.name)})`;
      const names = getUnionMembers(term.of.type)
        .flatMap((type) => (type.kind === 'record' ? [internFieldNames(type.fields)] : []))
        .find((candidate) => candidate.includes(term.name));
      if (!names) return emitter.declareVariable(fallbackCode);
      const hasExpectedFields = `${record} instanceof RecordValue&&${record}.names===${unit.captureValue(names)}`;
      return emitter.declareVariable(
        `${hasExpectedFields}?${record}.fields[${names.indexOf(term.name)}]:${fallbackCode}`,
      );
    }
    case 'modify':
      return emitTypeCheck(emitter, emitRecordUpdate(emitter, term), term);
    case 'is': {
      const value = emitter.emitValue(term.of);
      // Static types are not used to omit this check, because `is` terms validate external values.
      return emitter.declareVariable(liftStrict([value], unit.getTypeCheckCode(value, undefined, term.tested)));
    }
    case 'hook': {
      const args = emitValues(term.args);
      return emitter.declareVariable(liftStrict(args, `${unit.captureValue(term.run)}(${args.join()})`));
    }
  }
}

function emitTypeCheck(emitter: FunctionEmitter, name: string, { type }: Term): string {
  return emitter.declareVariable(`${emitter.unit.getTypeCheckCode(name, undefined, type)}?${name}:undefined`);
}

/**
 * Emits nested `modify` terms as one update, so that only the final record is checked against the type's invariants.
 */
function emitRecordUpdate(emitter: FunctionEmitter, term: Modify): string {
  const record = term.of.kind === 'modify' ? emitRecordUpdate(emitter, term.of) : emitter.emitValue(term.of);
  const value = emitter.emitValue(term.to);
  const { unit } = emitter;
  return emitter.declareVariable(
    liftStrict([value], `${unit.captureValue(replaceFieldValue)}(${record},${unit.captureValue(term.name)},${value})`),
  );
}
