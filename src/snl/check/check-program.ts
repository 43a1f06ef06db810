import type { Diagnostic } from '../../source/diagnostic.js';
import { checkStatements } from './check-statement.js';
import type { CheckedProgram, Procedure, Storage } from './ir.js';
import { MAX_FRAME_CELLS, MAX_PARAMETERS } from '../limits.js';
import { INTEGER_RANGE } from './semantics.js';
import { SymbolTable } from './symbol-table.js';
import { SCALAR_LAYOUTS, type FieldLayout, type TypeLayout } from './type-layout.js';
import type { Declaration, Program, RecordType, Routine, TypeExpression } from '../syntax/tree.js';

export interface ProgramCheckResult {
  /** Undefined if `diagnostics` contains an error. */
  readonly program: CheckedProgram | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

function checkRecord(type: RecordType, scope: SymbolTable, resolveLayout: LayoutResolver): TypeLayout | undefined {
  const fields = new Map<string, FieldLayout>();
  let size = 0;
  let isValid = true;
  for (const field of type.fields) {
    const layout = resolveLayout(field.type) as FieldLayout['layout'] | undefined;
    if (fields.has(field.name))
      scope.reportError('duplicate-field', `the record already has a field '${field.name}'`, field);
    else if (layout) fields.set(field.name, { layout, offset: size });
    else isValid = false;
    size += layout?.size ?? 0;
  }
  return isValid ? { kind: 'record', fields, size } : undefined;
}

function checkType(type: TypeExpression, scope: SymbolTable, resolveLayout: LayoutResolver): TypeLayout | undefined {
  if (type.kind === 'named') return scope.resolveSymbol('type', type);
  if (type.kind === 'record') return checkRecord(type, scope, resolveLayout);
  if (type.kind !== 'array') return SCALAR_LAYOUTS[type.kind];
  const { low, high } = type;
  if (high > INTEGER_RANGE.high)
    return scope.reportError('number-too-large', `the largest integer is ${INTEGER_RANGE.high}`, type);
  if (low > high)
    return scope.reportError('invalid-bounds', `the low bound ${low} is above the high bound ${high}`, type);
  return { kind: 'array', low, high, size: high - low + 1, of: SCALAR_LAYOUTS[type.of.kind] };
}

type LayoutResolver = (type: TypeExpression) => TypeLayout | undefined;

/**
 * Returns a resolver that caches the layout of the last type expression. Names in one declaration share that
 * expression, so it is checked once, before any of the names can shadow a type name.
 */
function createLayoutResolver(scope: SymbolTable): LayoutResolver {
  let cached: { type: TypeExpression; layout: TypeLayout | undefined } | undefined;
  const resolveLayout: LayoutResolver = (type) => {
    if (cached?.type !== type) cached = { type, layout: checkType(type, scope, resolveLayout) };
    return cached.layout;
  };
  return resolveLayout;
}

function allocateStorage(source: Declaration, layout: TypeLayout, byReference: boolean, scope: SymbolTable): Storage {
  const owner = scope.procedure;
  const storage = { source, layout: layout, owner, offset: owner.size, byReference };
  owner.size += byReference ? 1 : layout.size;
  if (storage.offset <= MAX_FRAME_CELLS && owner.size > MAX_FRAME_CELLS) {
    const message = `the variables of '${owner.source.name}' may store at most ${MAX_FRAME_CELLS} values`;
    scope.reportError('variables-too-large', message, source);
  }
  return storage;
}

/**
 * Runs SNL's static checks on `program` and lowers it to the IR. Reports every error that is not a consequence of
 * another.
 */
export function checkProgram(program: Program): ProgramCheckResult {
  const diagnostics: Diagnostic[] = [];
  const procedures: Procedure[] = [];
  let branchCount = 0;

  const checkRoutine = (source: Routine, outerScope: SymbolTable | undefined): Procedure => {
    const [index, parent] = [procedures.length, outerScope?.procedure];
    const procedure: Procedure = {
      index,
      source,
      parent,
      parameters: [],
      variables: [],
      procedures: [],
      size: 0,
      body: [],
    };
    procedures.push(procedure);
    const scope = new SymbolTable(procedure, outerScope, diagnostics);
    const declareVariables = (
      declarations: readonly (Declaration & { byReference?: boolean })[],
      storageList: Storage[],
    ): (Storage | undefined)[] => {
      const resolveLayout = createLayoutResolver(scope);
      return declarations.map((declaration) => {
        const layout = resolveLayout(declaration.type);
        const storage = layout && allocateStorage(declaration, layout, declaration.byReference ?? false, scope);
        if (storage) storageList.push(storage);
        scope.declareSymbol('variable', declaration, storage);
        return storage;
      });
    };
    if (source.parameters.length > MAX_PARAMETERS) {
      scope.reportError('too-many-parameters', `a procedure may have at most ${MAX_PARAMETERS} parameters`, source);
    }
    const parameters = declareVariables(source.parameters, procedure.parameters);
    outerScope?.declareSymbol('procedure', source, { procedure, parameters });
    for (const declaration of source.types)
      scope.declareSymbol('type', declaration, createLayoutResolver(scope)(declaration.type));
    declareVariables(source.variables, procedure.variables);
    for (const nestedRoutine of source.procedures) procedure.procedures.push(checkRoutine(nestedRoutine, scope));
    procedure.body = checkStatements(source.body, scope, (count) => (branchCount += count) - count);
    return procedure;
  };

  const main = checkRoutine(program, undefined);
  diagnostics.sort((a, b) => a.line - b.line || a.column - b.column);
  return { program: diagnostics.length === 0 ? { main, procedures } : undefined, diagnostics };
}
