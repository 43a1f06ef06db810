import { chargeSteps } from '../limits.js';
import { isInteger, isNum } from '../values/number.js';
import type { Func } from '../terms/term.js';
import type { Type } from '../terms/type.js';
import {
  internFieldNames,
  isEnumLiteral,
  isSeq,
  MapValue,
  RecordValue,
  SetValue,
  type Value,
} from '../values/value.js';

export type TypeCheck = (value: Value | undefined) => boolean;

/**
 * Returns a memoized function from a type to its membership check. `satisfiesInvariant` evaluates one type invariant.
 */
export function createTypeCheckFactory(
  satisfiesInvariant: (invariant: Func, value: Value) => boolean,
): (type: Type) => TypeCheck {
  const cache = new WeakMap<Type, TypeCheck>();
  const getTypeCheck = (type: Type): TypeCheck => {
    let check = cache.get(type);
    if (check) return check;
    // A recursive type refers to this forwarding function while its own check is under construction.
    cache.set(type, (value) => check!(value));
    check = createStructuralCheck(type, getTypeCheck);
    if (type.invariants?.length) check = addInvariantChecks(check, type.invariants, satisfiesInvariant);
    cache.set(type, check);
    return check;
  };
  return getTypeCheck;
}

function addInvariantChecks(
  checkStructure: TypeCheck,
  invariants: readonly Func[],
  satisfiesInvariant: (invariant: Func, value: Value) => boolean,
): TypeCheck {
  // Prevents infinite recursion: an invariant may pass its value to a function whose parameter has the type being
  // checked.
  let currentValue: Value | undefined;
  return (value) => {
    if (!checkStructure(value)) return false;
    if (value === currentValue) return true;
    const outerValue = currentValue;
    currentValue = value;
    try {
      for (const invariant of invariants) if (!satisfiesInvariant(invariant, value!)) return false;
      return true;
    } finally {
      currentValue = outerValue;
    }
  };
}

function checkAllItems(items: readonly Value[], check: TypeCheck): boolean {
  chargeSteps(1 + (items.length >> 2));
  for (const item of items) if (!check(item)) return false;
  return true;
}

function createStructuralCheck(type: Type, getTypeCheck: (type: Type) => TypeCheck): TypeCheck {
  switch (type.kind) {
    case 'int':
    case 'given': {
      const min = type.kind === 'int' ? (type.min ?? -Infinity) : 1;
      return (value) => isInteger(value) && value >= min;
    }
    case 'real':
      return isNum;
    case 'bool':
      return (value) => typeof value === 'boolean';
    case 'char':
      return (value) => typeof value === 'string' && !isEnumLiteral(value);
    case 'sign':
      return (value) => value === true;
    case 'nil':
      return (value) => value === null;
    case 'universal':
      return (value) => value !== undefined;
    case 'never':
      return () => false;
    case 'enum':
      return (value) => type.literals.includes(value as string);
    case 'seq': {
      const checkItem = getTypeCheck(type.of);
      return (value) => isSeq(value) && checkAllItems(value, checkItem);
    }
    case 'set': {
      const checkItem = getTypeCheck(type.of);
      return (value) => value instanceof SetValue && checkAllItems(value.items, checkItem);
    }
    case 'map': {
      const [checkKey, checkValue] = [getTypeCheck(type.key), getTypeCheck(type.value)];
      return (value) =>
        value instanceof MapValue && checkAllItems(value.keys, checkKey) && checkAllItems(value.values, checkValue);
    }
    case 'record': {
      const names = internFieldNames(type.fields);
      const fields = type.fields.map((field) => getTypeCheck(field.type));
      return (value) => {
        if (!(value instanceof RecordValue) || value.names !== names) return false;
        for (let i = 0; i < fields.length; i++) if (!fields[i]!(value.fields[i])) return false;
        return true;
      };
    }
    case 'union': {
      const members = type.members.map(getTypeCheck);
      return (value) => members.some((check) => check(value));
    }
  }
}
