import { inspect } from 'node:util';
import { VibratoError } from './vibrato-error.js';

/**
 * A run-time check of a library argument, needed because JavaScript callers have no type checker. `expected` describes
 * the accepted values in error messages.
 */
export interface Validator {
  readonly expected: string;
  readonly accepts: (value: unknown) => boolean;
}

export const STRING_VALIDATOR: Validator = { expected: 'a string', accepts: (value) => typeof value === 'string' };
export const BOOLEAN_VALIDATOR: Validator = {
  expected: 'true or false',
  accepts: (value) => typeof value === 'boolean',
};
export const FUNCTION_VALIDATOR: Validator = {
  expected: 'a function',
  accepts: (value) => typeof value === 'function',
};
export const OBJECT_VALIDATOR: Validator = {
  expected: 'an object',
  accepts: (value) => typeof value === 'object' && value !== null,
};

export function createIntegerValidator(min: number, max: number): Validator {
  return {
    expected: `an integer from ${min} to ${max}`,
    accepts: (value) => Number.isInteger(value) && (value as number) >= min && (value as number) <= max,
  };
}

export function createEnumValidator(choices: readonly unknown[]): Validator {
  return {
    expected: choices.map((choice) => inspect(choice)).join(' or '),
    accepts: (value) => choices.includes(value),
  };
}

export function createUnionValidator(...validators: readonly Validator[]): Validator {
  return {
    expected: validators.map(({ expected }) => expected).join(', or '),
    accepts: (value) => validators.some(({ accepts }) => accepts(value)),
  };
}

export function createArrayValidator({ expected, accepts }: Validator): Validator {
  return {
    expected: `an array in which each element is ${expected}`,
    accepts: (value) => Array.isArray(value) && value.every(accepts),
  };
}

/** Returns a validator for objects that have at least the properties in `fields`. */
export function createObjectValidator(expected: string, fields: Readonly<Record<string, Validator>>): Validator {
  return {
    expected,
    accepts: (value) =>
      OBJECT_VALIDATOR.accepts(value) &&
      Object.entries(fields).every(([name, { accepts }]) => accepts((value as Record<string, unknown>)[name])),
  };
}

export function validateArgument(name: string, value: unknown, { expected, accepts }: Validator): void {
  if (accepts(value)) return;
  const formattedValue = inspect(value, { depth: 1, breakLength: Infinity, maxArrayLength: 8, maxStringLength: 80 });
  throw new VibratoError('usage', `${name} must be ${expected}, but is ${formattedValue}`);
}

/** Validates each property of `options` that is not `undefined` with the entry of the same name in `validators`. */
export function validateOptions(options: object, validators: Readonly<Record<string, Validator>>): void {
  validateArgument('the options', options, OBJECT_VALIDATOR);
  for (const [name, value] of Object.entries(options))
    if (value !== undefined && Object.hasOwn(validators, name))
      validateArgument(`the option '${name}'`, value, validators[name]!);
}
