// Mutant schemata: one program that contains all mutants, and selects one at run time.
import type { Node } from 'oxc-parser';
import { PROBES_GLOBAL } from '../../targets/module/probes.js';
import { SourceEdits } from '../../targets/module/source-edits.js';
import type { ModuleSource } from '../../targets/module/sources.js';
import { getDescendantNodes } from '../../targets/module/syntax.js';
import type { Mutant } from '../mutant.js';
import { findMutationSites } from './mutation-sites.js';

const LOOP_TYPES = new Set(['WhileStatement', 'DoWhileStatement', 'ForStatement', 'ForInStatement', 'ForOfStatement']);

/**
 * Returns the text of `source` with the mutants of the code in `roots`, and appends those to `mutants`. Each loop
 * counts its iterations, so that a step limit ends a mutant that does not terminate.
 */
export function buildMutantSchema(source: ModuleSource, roots: ReadonlySet<Node>, mutants: Mutant[]): string {
  const { file, program } = source;
  const edits = new SourceEdits();
  for (const node of getDescendantNodes(program))
    if (LOOP_TYPES.has(node.type))
      edits.wrapRange((node as Node & { body: Node }).body, `{${PROBES_GLOBAL}.countStep();`, '}');
  for (const { node, mutations } of findMutationSites(source, roots)) {
    const span = { file, start: node.start, end: node.end };
    const alternatives = mutations.map((mutation) => {
      const id = mutants.push({ id: mutants.length, span, ...mutation }) - 1;
      const test = `${PROBES_GLOBAL}.isMutantActive(${id})`;
      return mutation.operator === 'statement' ? `if (${test}); else ` : `${test} ? (${mutation.replacement}) : `;
    });
    if (mutations[0]!.operator === 'statement') edits.wrapRange(node, alternatives.join(''));
    // The prefix starts with an identifier, since a parenthesis could continue a line that has no semicolon.
    else edits.wrapRange(node, ` ${PROBES_GLOBAL}.returnFirst(${alternatives.join('')}(`, '))');
  }
  return edits.applyTo(file.text);
}
