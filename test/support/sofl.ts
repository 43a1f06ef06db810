import { parseSpecification } from '../../src/sofl/load.js';
import { isError } from '../../src/source/diagnostic.js';
import { createSourceFile } from '../../src/source/source-file.js';

/** Parses `text`, which may have errors. Declarations without a module are wrapped in one, preserving line numbers. */
export function loadSpecificationText(text: string) {
  const moduleText = /^\s*(\/\*[^]*?\*\/\s*)*(module|class)\b/i.test(text)
    ? text
    : `module SYSTEM_Test; ${text}\nend_module;`;
  return parseSpecification([createSourceFile('test.sofl', moduleText)]);
}

/** Parses `text`, and throws if it has an error. */
export function parseValidSpecification(text: string) {
  const specification = loadSpecificationText(text);
  const errors = specification.diagnostics.filter(isError);
  if (errors.length > 0)
    throw new Error(errors.map((error) => `${error.line}:${error.column} ${error.message}`).join('\n'));
  return specification;
}

/** Parses `text` and returns the process called `name`, or the first process if `name` is omitted. */
export function parseProcess(text: string, name?: string) {
  const process = parseValidSpecification(text).processes.find(
    (candidate) => name === undefined || candidate.name === name,
  );
  if (!process) throw new Error(`there is no process ${name ?? ''}`);
  return process;
}
