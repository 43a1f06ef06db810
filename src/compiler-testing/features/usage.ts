import { checkProgram } from '../../snl/check/check-program.js';
import type { CheckedProgram, Procedure, Storage } from '../../snl/check/ir.js';
import { INTEGER_RANGE } from '../../snl/check/semantics.js';
import { isScalar, type TypeLayout } from '../../snl/check/type-layout.js';
import { createRunner } from '../../snl/runtime/run.js';
import {
  getNestedBlocks,
  getOperands,
  listAccesses,
  listStatements,
  listSubexpressions,
  replaceOperands,
  createNumber,
  createWrite,
} from '../../snl/syntax/traverse.js';
import type { ArithmeticOperator, Expression, Program, Statement, VariableAccess } from '../../snl/syntax/tree.js';
import { rewriteStatements } from '../programs/rewrite-program.js';
import { runWithLimits, type ReferenceRun } from '../programs/test-program.js';
import type { IoValue } from '../result.js';
import { FEATURE_IDS, type FeatureId } from './catalog.js';
import { KEYWORD_LIKE_NAMES } from './data.js';
import { findDataflowUses } from './dataflow-usage.js';
import { C_NAMES, LABEL_NAMES, MIPS_NAMES } from './procedures.js';
import {
  getOperatorFeatures,
  MIN_LARGE_INTEGER,
  resolveCallee,
  resolveStorage,
  selectFeatures,
  type FeatureUse,
} from './usage-helpers.js';

const MANY_PARAMETERS = 5;
const MANY_VARIABLES = 10;
const MANY_STATEMENTS = 48;
const LARGE_ARRAY = 64;
const LONG_NAME = 10;

function listAncestors({ parent }: Procedure): Procedure[] {
  return parent ? [parent, ...listAncestors(parent)] : [];
}

export function getNameFeatures(name: string): FeatureId[] {
  return selectFeatures({
    'c-name': C_NAMES.includes(name),
    'mips-name': MIPS_NAMES.includes(name),
    'label-name': LABEL_NAMES.includes(name),
    'keyword-prefix': KEYWORD_LIKE_NAMES.includes(name),
    'long-name': name.length > LONG_NAME,
    'letter-case': name !== name.toLowerCase(),
  });
}

function getTypeFeatures(shape: TypeLayout): FeatureId[] {
  if (shape.kind === 'array')
    return [
      ...selectFeatures({
        array: true,
        'low-bound': shape.low > 0,
        'large-array': shape.high - shape.low >= LARGE_ARRAY,
      }),
      ...getTypeFeatures(shape.of),
    ];
  if (shape.kind !== 'record') return selectFeatures({ 'character-data': shape.kind === 'char' });
  const inner = [...shape.fields.values()].flatMap((field) => getTypeFeatures(field.layout));
  return [...selectFeatures({ record: true, 'array-field': inner.includes('array') }), ...inner];
}

function getStorageFeatures(storage: Storage): FeatureId[] {
  const { source, layout, owner, byReference } = storage;
  const isParameter = owner.parameters.includes(storage);
  const isLocal = !isParameter && owner.parent !== undefined;
  const byValue = isParameter && !byReference;
  return [
    ...getNameFeatures(source.name),
    ...getTypeFeatures(layout),
    ...selectFeatures({
      'type-name': source.type.kind === 'named',
      'many-variables': owner.variables.indexOf(storage) + 1 >= MANY_VARIABLES,
      local: isLocal,
      'local-compound': isLocal && !isScalar(layout),
      'value-parameter': byValue,
      'var-parameter': byReference,
      'character-parameter': isParameter && layout.kind === 'char',
      'var-compound': byReference && !isScalar(layout),
      'array-by-value': byValue && layout.kind === 'array',
      'record-by-value': byValue && layout.kind === 'record',
      shadowing: owner.parent !== undefined && resolveStorage(owner.parent, source.name) !== undefined,
    }),
  ];
}

function getProcedureFeatures(procedure: Procedure, procedures: readonly Procedure[]): FeatureId[] {
  const { source, parameters, parent, index } = procedure;
  return [
    ...getNameFeatures(source.name),
    ...parameters.flatMap(getStorageFeatures),
    ...selectFeatures({
      procedure: true,
      'several-parameters': parameters.length > 1,
      'many-parameters': parameters.length >= MANY_PARAMETERS,
      'nested-procedure': parent?.parent !== undefined,
      'same-procedure-name': procedures.slice(1, index).some((other) => other.source.name === source.name),
    }),
  ];
}

function getAccessFeatures({ name, index }: VariableAccess, procedure: Procedure): FeatureId[] {
  const storage = resolveStorage(procedure, name)!;
  const isOuter = storage.owner !== procedure;
  return [
    ...getStorageFeatures(storage),
    ...selectFeatures({
      'computed-index': index !== undefined && index.kind !== 'number',
      global: isOuter && !storage.owner.parent,
      'enclosing-variable': isOuter && storage.owner.parent !== undefined,
    }),
  ];
}

function resolveWholeVariable(expression: Expression, procedure: Procedure): Storage | undefined {
  const isName = expression.kind === 'variable' && !expression.index && expression.field === undefined;
  return isName ? resolveStorage(procedure, expression.name) : undefined;
}

function haveDifferentTypeNames(a: Storage | undefined, b: Storage | undefined): boolean {
  if (!a || !b || isScalar(a.layout)) return false;
  const [first, second] = [a.source.type, b.source.type];
  return first.kind === 'named' && second.kind === 'named' ? first.name !== second.name : first !== second;
}

function getCallFeatures(
  call: Statement & { kind: 'call' },
  caller: Procedure,
  procedures: readonly Procedure[],
): FeatureId[] {
  const callee = resolveCallee(caller, call.name)!;
  const byReference = call.args.filter((_, i) => callee.parameters[i]?.byReference) as VariableAccess[];
  const shared = byReference.map(({ name }) => resolveStorage(caller, name)!);
  const calleeAccesses = listAccesses(listStatements(callee.source).flatMap(getOperands)).map(({ name }) =>
    resolveStorage(callee, name),
  );
  const accessesOuterScope = calleeAccesses.some((storage) => storage && storage.owner !== callee);
  return [
    ...getProcedureFeatures(callee, procedures),
    ...selectFeatures({
      'inner-call': caller.parent !== undefined,
      recursion: callee === caller || listAncestors(caller).includes(callee),
      'static-link': !!caller.parent && callee.parent !== caller && (!!caller.parent.parent || accessesOuterScope),
      'var-passed-on': call.args.some(
        (arg) => arg.kind === 'variable' && resolveStorage(caller, arg.name)!.byReference,
      ),
      'var-component': byReference.some((access) => !resolveWholeVariable(access, caller)),
      aliasing:
        new Set(shared).size < shared.length ||
        shared.some((storage) => storage.owner !== callee && calleeAccesses.includes(storage)),
      'structural-types': call.args.some((arg, i) =>
        haveDifferentTypeNames(resolveWholeVariable(arg, caller), callee.parameters[i]),
      ),
    }),
  ];
}

function getStatementFeatures(
  statement: Statement,
  procedure: Procedure,
  enclosingStatements: readonly Statement[],
): FeatureId[] {
  const isInner = procedure.parent !== undefined;
  const operands = getOperands(statement);
  switch (statement.kind) {
    case 'assign': {
      const [target, value] = operands.map((operand) => resolveWholeVariable(operand, procedure));
      const isField = statement.target.field !== undefined && !statement.target.index;
      const record = resolveStorage(procedure, statement.target.name)!.layout;
      const shape =
        isField && record.kind === 'record' ? record.fields.get(statement.target.field)?.layout : target?.layout;
      return selectFeatures({
        assignment: true,
        'array-assignment': shape?.kind === 'array',
        'record-assignment': shape?.kind === 'record',
        'structural-types': haveDifferentTypeNames(target, value),
        'changed-parameter': !!target && !target.byReference && procedure.parameters.includes(target),
      });
    }
    case 'if':
    case 'while':
      return selectFeatures({
        if: statement.kind === 'if',
        while: statement.kind === 'while',
        equality: statement.condition.op === '=',
        'computed-condition': operands.some(({ kind }) => kind === 'binary'),
        'constant-condition': listAccesses(operands).length === 0,
        nesting: enclosingStatements.length > 0,
        'control-in-procedure': isInner,
      });
    case 'call':
      return selectFeatures({ 'call-in-loop': enclosingStatements.some(({ kind }) => kind === 'while') });
    case 'read':
      return selectFeatures({ 'read-in-procedure': isInner });
    case 'return':
      return [isInner ? 'return' : 'return-from-program'];
    case 'write':
      return [];
  }
}

/** Returns every static use of a feature in the program. `statement` is undefined for a use in a declaration. */
export function findFeatureUses({ procedures }: CheckedProgram): FeatureUse[] {
  const uses: FeatureUse[] = [];
  const recordUses = (features: readonly FeatureId[], statement?: Statement): void => {
    for (const feature of new Set(features)) uses.push({ feature, statement });
  };
  const { types, variables } = procedures[0]!.source;
  if (procedures.length + types.length + variables.length === 1) recordUses(['no-declarations']);
  for (const procedure of procedures) {
    recordUses(procedure.variables.flatMap(getStorageFeatures));
    if (procedure.source.types.length > 0) recordUses(['type-name']);
    if (procedure.parent) recordUses(getProcedureFeatures(procedure, procedures));
    const visitStatement = (statement: Statement, enclosingStatements: readonly Statement[]): void => {
      const operands = getOperands(statement);
      recordUses(getStatementFeatures(statement, procedure, enclosingStatements), statement);
      recordUses(operands.flatMap(listSubexpressions).flatMap(getOperatorFeatures), statement);
      recordUses(
        listAccesses(operands).flatMap((access) => getAccessFeatures(access, procedure)),
        statement,
      );
      if (statement.kind === 'call') recordUses(getCallFeatures(statement, procedure, procedures), statement);
      for (const inner of getNestedBlocks(statement).flat()) visitStatement(inner, [...enclosingStatements, statement]);
    };
    for (const statement of procedure.source.body) visitStatement(statement, []);
    for (const statement of procedure.source.body.slice(MANY_STATEMENTS)) recordUses(['many-statements'], statement);
    uses.push(...findDataflowUses(procedure));
  }
  return uses;
}

function createBinary(op: ArithmeticOperator, left: Expression, right: Expression): Expression {
  return { kind: 'binary', op, left, right };
}

function overflowsOn(variant: Program, input: readonly IoValue[]): boolean {
  const { program } = checkProgram(variant);
  return !!program && runWithLimits(createRunner(program), input).fault?.kind === 'overflow';
}

/** Returns a variant of the program that overflows if subtracting the operands of a comparison does. */
function instrumentComparisons(checked: CheckedProgram): Program {
  return rewriteStatements(checked, (statement) => {
    if (!('condition' in statement)) return statement;
    const { left, right } = statement.condition;
    const zero = createBinary('+', createBinary('-', left, right), createBinary('-', right, left));
    return replaceOperands(statement, [createBinary('+', zero, left), right]);
  });
}

/** Returns a variant of the program that overflows if an operand of a division is negative. */
function instrumentDivisions(checked: CheckedProgram): Program {
  const createCheck = (operand: Expression): Statement =>
    createWrite(createBinary('-', createNumber(INTEGER_RANGE.high), operand));
  return rewriteStatements(checked, (statement) => {
    const checks = getOperands(statement)
      .flatMap(listSubexpressions)
      .flatMap((node) => (node.kind === 'binary' && node.op === '/' ? [node.left, node.right].map(createCheck) : []));
    return [...checks, statement.kind === 'while' ? { ...statement, body: [...statement.body, ...checks] } : statement];
  });
}

/** Returns the features that depend on the run's input and cannot be detected statically. */
function getRunFeatures(
  checked: CheckedProgram,
  { input, stopsAt }: ReferenceRun,
  used: ReadonlySet<FeatureId>,
): FeatureId[] {
  const numbers = input.filter((ioValue) => typeof ioValue === 'number');
  return selectFeatures({
    read: input.length > 1,
    'negative-input': numbers.some((value) => value < 0),
    'large-input': numbers.some((value) => Math.abs(value) >= MIN_LARGE_INTEGER),
    'extreme-comparison': (used.has('if') || used.has('while')) && overflowsOn(instrumentComparisons(checked), input),
    'negative-division': used.has('division') && overflowsOn(instrumentDivisions(checked), input),
    'index-check': stopsAt?.kind === 'index-out-of-range',
    'division-check': stopsAt?.kind === 'division-by-zero',
  });
}

const staticFeatures = new WeakMap<CheckedProgram, FeatureId[]>();

/**
 * Returns the features used by `checked` and `run`, in catalog order. It includes features of statements that `run`
 * does not execute.
 */
export function getUsedFeatures(checked: CheckedProgram, run: ReferenceRun | undefined): FeatureId[] {
  const used = new Set(
    staticFeatures.getOrInsertComputed(checked, () => findFeatureUses(checked).map(({ feature }) => feature)),
  );
  for (const feature of run ? getRunFeatures(checked, run, used) : []) used.add(feature);
  return FEATURE_IDS.filter((feature) => used.has(feature));
}
