// Symbol table and types. Type equivalence is structural: two types are equal if their `structuralKey` fields are.
import { CompileError } from './parse.js';

export const INTEGER = { kind: 'integer', size: 1, structuralKey: 'integer' };
const CHAR = { kind: 'char', size: 1, structuralKey: 'char' };

export function assertValid(condition, message) {
  if (!condition) throw new CompileError(message);
}

export class Scope {
  #names = new Map();

  constructor(parent) {
    this.parent = parent;
    this.level = parent ? parent.level + 1 : 0;
  }

  declareSymbol(name, entry) {
    assertValid(!this.#names.has(name), `${name} is declared twice`);
    this.#names.set(name, { ...entry, level: this.level });
    return this.#names.get(name);
  }

  findSymbol(name, kind) {
    const entry = this.#names.get(name) ?? this.parent?.findSymbol(name, kind);
    assertValid(entry, `${name} is not declared`);
    assertValid(entry.kind === kind, `${name} is not a ${kind}`);
    return entry;
  }

  resolveType(type) {
    if (type.kind === 'named') return this.findSymbol(type.name, 'type').type;
    if (type.kind === 'array') {
      const { low, high } = type;
      const element = this.resolveType(type.element);
      assertValid(low <= high, `the range ${low}..${high} is empty`);
      return {
        kind: 'array',
        low,
        high,
        element,
        size: high - low + 1,
        structuralKey: `[${low}..${high}] ${element.structuralKey}`,
      };
    }
    if (type.kind === 'record') {
      const fields = new Scope();
      const fieldKeys = [];
      let size = 0;
      for (const field of type.fields) {
        const entry = fields.declareSymbol(field.name, {
          kind: 'field',
          type: this.resolveType(field.type),
          offset: size,
        });
        size += entry.type.size;
        fieldKeys.push(entry.type.structuralKey);
      }
      return { kind: 'record', fields, size, structuralKey: `{${fieldKeys.join()}}` };
    }
    return type.kind === 'char' ? CHAR : INTEGER;
  }
}
