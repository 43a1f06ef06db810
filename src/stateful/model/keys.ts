// Keys are the inputs and outputs that identify an entity, such as an id or a name.
import { isOperation } from '../../logic/terms/build.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { getReachableTerms, memoizeByIdentity } from '../../logic/terms/traverse.js';
import { getUnionMembers, isString, type Type } from '../../logic/terms/type.js';
import { getValueKey, RecordValue, type Value } from '../../logic/values/value.js';
import type { Operation, SystemModel } from './system-model.js';

export interface Call {
  readonly operation: Operation;
  readonly inputs: readonly Value[];
  /** The outputs that the system returned or the model predicted. Empty if there were none. */
  readonly outputs: readonly Value[];
}

/** Returns a name that types share if their values are interchangeable. It ignores `nil`. */
export const getSortName = memoizeByIdentity((type: Type): string => {
  const member = getUnionMembers(type).find(({ kind }) => kind !== 'nil') ?? type;
  if (member.kind === 'enum') return member.literals.join();
  if (member.kind === 'record') return `{${member.fields.map(({ name }) => name).join()}}`;
  return isString(member) ? 'string' : member.kind;
});

function getKeyOperands(term: Term): readonly Term[] {
  if (isOperation(term, 'inset')) return term.args.slice(0, 1);
  if (isOperation(term, 'lookup')) return term.args.slice(1);
  if (isOperation(term, 'map')) return term.args.filter((_, i) => i % 2 === 0);
  return isOperation(term, 'set') ? term.args : [];
}

/**
 * Returns the parameters that are strings or of a given type, that are used as a set member or a map key, or that are
 * integers whose name several processes use.
 */
export const getKeyVariables = memoizeByIdentity(({ operations }: SystemModel): ReadonlySet<Variable> => {
  const processes = operations.slice(1).map(({ process }) => process);
  const parameters = processes.flatMap(({ inputs, outputs }) => [...inputs, ...outputs]);
  const operands = [...getReachableTerms(...processes.flatMap(({ pre, post }) => [pre, post]))].flatMap(getKeyOperands);
  const members = new Set(operands.flatMap((term) => (term.kind === 'variable' ? term.variable : [])));
  return new Set(
    parameters.filter((variable) => {
      const sort = getSortName(variable.type);
      if (sort === 'string' || sort === 'given' || members.has(variable)) return true;
      return sort === 'int' && parameters.some((other) => other !== variable && other.name === variable.name);
    }),
  );
});

/**
 * Keeps the references between calls when a sequence is replayed: if a call now returns another key than it did, the
 * later calls that used the old key get the new one.
 */
export class KeyRenaming {
  private readonly renamed = new Map<string, Value>();
  private readonly keys: ReadonlySet<Variable>;

  constructor(private readonly model: SystemModel) {
    this.keys = getKeyVariables(model);
  }

  recordOutputs({ operation, outputs }: Call, newOutputs: readonly Value[]): void {
    outputs.forEach((value, i) => {
      const output = operation.process.outputs[i]!;
      this.recordValue(output, value, newOutputs[i] ?? null, this.keys.has(output));
    });
  }

  private recordValue({ name, type }: Variable, value: Value, newValue: Value, isKey: boolean): void {
    if (value === null || newValue === null) return;
    const recordType = getUnionMembers(type).find((member) => member.kind === 'record');
    if (value instanceof RecordValue && newValue instanceof RecordValue)
      recordType?.fields.forEach((field, i) =>
        this.recordValue(field, value.fields[i] ?? null, newValue.fields[i] ?? null, field.name === 'id'),
      );
    this.renamed.set(`name ${name} ${getValueKey(value)}`, newValue);
    if (isKey) this.renamed.set(`sort ${getSortName(type)} ${getValueKey(value)}`, newValue);
  }

  renameInputs({ operation, inputs }: Call): readonly Value[] {
    if (this.renamed.size === 0) return inputs;
    return inputs.map((value, i) => {
      const input = operation.process.inputs[i]!;
      if (!this.keys.has(input)) return value;
      const { name, type } = input;
      const isOutputName = getOutputNames(this.model).has(name);
      const sameName = this.renamed.get(`name ${name} ${getValueKey(value)}`);
      return (
        sameName ??
        (isOutputName ? value : (this.renamed.get(`sort ${getSortName(type)} ${getValueKey(value)}`) ?? value))
      );
    });
  }
}

const getOutputNames = memoizeByIdentity(
  ({ operations }: SystemModel) =>
    new Set(operations.flatMap(({ process }) => process.outputs.map(({ name }) => name))),
);
