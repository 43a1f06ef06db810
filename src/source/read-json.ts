import { Ajv, type ErrorObject, type SchemaObject } from 'ajv';
import { createDiagnostic, suggestSimilarName } from './diagnostic.js';
import { readSource } from './read-source.js';
import type { SourceFile } from './source-file.js';
import { VibratoError } from './vibrato-error.js';

const TYPE_DESCRIPTIONS: Readonly<Record<string, string>> = {
  array: 'an array',
  object: 'an object',
  integer: 'an integer',
  boolean: 'true or false',
  null: 'null',
};

/** Returns true if `text` is valid JSON or a prefix of valid JSON. */
function isJsonPrefix(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch (error) {
    const { message } = error as SyntaxError;
    return message.startsWith('Unexpected end') || Number(/JSON at position (\d+)/.exec(message)?.[1]) >= text.length;
  }
}

/**
 * Locates the first invalid character by binary search, because `JSON.parse` reports a position for only some errors.
 */
function createSyntaxError(file: SourceFile): VibratoError {
  let [validLength, invalidLength] = [0, file.text.length + 1];
  while (invalidLength - validLength > 1) {
    const middle = (validLength + invalidLength) >> 1;
    if (isJsonPrefix(file.text.slice(0, middle))) validLength = middle;
    else invalidLength = middle;
  }
  const character = file.text[validLength];
  const reason = character === undefined ? 'unexpected end of file' : `unexpected ${JSON.stringify(character)}`;
  const syntaxDiagnostic = createDiagnostic('error', 'invalid-json', reason, {
    file,
    start: validLength,
    end: validLength + 1,
  });
  return new VibratoError('invalid-json', `${file.name} is not JSON: ${reason} on line ${syntaxDiagnostic.line}`, [
    syntaxDiagnostic,
  ]);
}

function formatErrorPath({ instancePath }: ErrorObject): string {
  const path = instancePath.replace(/\/(\d+)(?=\/|$)/g, '[$1]').replaceAll('/', '.');
  return path === '' ? 'the top level' : `'${path.replace(/^\./, '')}'`;
}

function formatSchemaError({ keyword, params, message, parentSchema }: ErrorObject): string {
  switch (keyword) {
    case 'required':
      return `is missing the required field '${params.missingProperty}'`;
    case 'additionalProperties': {
      const fieldNames = Object.keys(parentSchema?.properties ?? {});
      const hint =
        suggestSimilarName(params.additionalProperty, fieldNames) ?? `the fields are ${fieldNames.join(', ')}`;
      return `has an unknown field '${params.additionalProperty}'; ${hint}`;
    }
    case 'type': {
      const types: string[] = [params.type].flat();
      return `must be ${types.map((type) => TYPE_DESCRIPTIONS[type] ?? `a ${type}`).join(' or ')}`;
    }
    case 'enum':
    case 'const': {
      const allowed: unknown[] = params.allowedValues ?? [params.allowedValue];
      return `must be ${allowed.map((value) => JSON.stringify(value)).join(' or ')}`;
    }
    case 'minItems':
    case 'minLength':
      return params.limit === 1 ? 'must not be empty' : message!;
    default:
      return message!;
  }
}

/** Returns a function that throws `VibratoError` unless `data`, at `location` in the file `path`, matches `schema`. */
export function createSchemaCheck(schema: SchemaObject, path: string): (data: unknown, location?: string) => void {
  const validate = new Ajv({ verbose: true, allowUnionTypes: true, validateSchema: false }).compile(schema);
  return (data, location = '') => {
    if (validate(data)) return;
    const error = validate.errors![0]!;
    throw new VibratoError(
      'schema-mismatch',
      `${path}: ${location}${formatErrorPath(error)} ${formatSchemaError(error)}`,
    );
  };
}

/** Reads the JSON file at `path` and validates it against `schema`. Throws `VibratoError` if either step fails. */
export function readJson<T>(path: string, schema: SchemaObject, maxBytes?: number): T {
  const file = readSource(path, maxBytes);
  let data: unknown;
  try {
    data = JSON.parse(file.text);
  } catch {
    throw createSyntaxError(file);
  }
  createSchemaCheck(schema, path)(data);
  return data as T;
}
