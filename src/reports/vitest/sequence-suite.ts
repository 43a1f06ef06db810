import type { Specification } from '../../sofl/specification.js';
import { readSource } from '../../source/read-source.js';
import { getClassName, isInitProcess } from '../../stateful/model/system-model.js';
import { DEFAULT_SEED } from '../../suites/options.js';
import type { SavedSequence } from '../../suites/saved-suite.js';
import { formatSequenceLiteral } from '../view-model/sequences.js';
import { renderImports } from './imports.js';
import { toLiteral, toStringLiteral } from './literal.js';
import { renderSpecification, renderUpToDateTest, type VitestOptions } from './suite.js';

/** Yields the text of a Vitest suite with one test per sequence. `options.impl` exports a binding or a class. */
export async function* generateVitestSequenceSuite(
  specification: Specification,
  sequences: AsyncIterable<SavedSequence>,
  options: VitestOptions,
): AsyncGenerator<string> {
  const { impl, path, tolerance, seed = DEFAULT_SEED } = options;
  readSource(impl);
  const init = specification.processes.find(isInitProcess);
  let pending = `// Written by \`vibrato generate\` with seed ${seed}. Generate it again when the specification changes.
// The specification judges each call. \`outputs\` only links the keys that the system chooses to later inputs.
${renderImports(path, impl, true, ['test'], ['assertUpToDate', 'findSystem', 'loadSpecification', 'replaySequence'])}

${renderSpecification(specification)}const binding = findSystem(implementation, ${toStringLiteral(init ? getClassName(init) : '')});
${renderUpToDateTest(specification, options)}`;
  let count = 0;
  for await (const sequence of sequences) {
    const literal = formatSequenceLiteral(sequence, toLiteral).join('\n  ');
    yield `${pending}\ntest('sequence ${++count}', () =>\n  replaySequence(specification, { binding }, ${literal}${tolerance ? `, { tolerance: ${tolerance} }` : ''}));\n`;
    pending = '';
  }
}
