import { join } from 'node:path';
import { generateJsonSuite } from '../../src/api/generate-json-suite.js';
import { createTestDirectory } from '../cli/support.js';

/** Writes a temporary file that is removed when the test ends, and returns its path. */
export function writeTemporaryFile(name: string, text: string) {
  return join(createTestDirectory({ [name]: text }), name);
}

export function createSnlImplementation(variables: string, body: string) {
  return { file: writeTemporaryFile('p.snl', `program p\nvar integer ${variables};\nbegin\n${body}\nend.`) };
}

export async function generateSuiteText(specification, options = {}) {
  let text = '';
  for await (const chunk of generateJsonSuite(specification, { onNote: () => {}, ...options })) text += chunk;
  return text;
}
