import type { CheckedProgram, Procedure, Storage } from '../../snl/check/ir.js';
import { getOperands, listAccesses, listStatements } from '../../snl/syntax/traverse.js';
import type { Program } from '../../snl/syntax/tree.js';
import type { Random } from '../../solving/random.js';
import { resolveCallee, resolveStorage } from '../features/usage-helpers.js';
import { listDeclarations, renameDeclarations } from './rewrite-program.js';

type Declared = Storage | Procedure;

const REUSE_PROBABILITY = 0.6;

function listSubtree(procedure: Procedure): Procedure[] {
  return [procedure, ...procedure.procedures.flatMap(listSubtree)];
}

/** Returns everything that `procedure` and its nested procedures declare or refer to. */
function listRelevantDeclarations(procedure: Procedure): Declared[] {
  return listSubtree(procedure).flatMap((inner) => {
    const statements = listStatements({ ...inner.source, procedures: [] });
    return [
      inner,
      ...listDeclarations(inner),
      ...listAccesses(statements.flatMap(getOperands)).map(({ name }) => resolveStorage(inner, name)!),
      ...statements.flatMap((statement) => (statement.kind === 'call' ? resolveCallee(inner, statement.name)! : [])),
    ];
  });
}

/**
 * Renames declarations in procedures to names of the same kind from sibling and enclosing scopes, without changing what
 * any name refers to.
 */
export function reuseNames(checked: CheckedProgram, random: Random): Program {
  const newNames = new Map<Declared, string>();
  const getName = (item: Declared): string => newNames.get(item) ?? item.source.name;
  const isProcedure = (item: Declared): boolean => 'procedures' in item;
  const all = checked.procedures.flatMap(listDeclarations);
  for (const procedure of checked.procedures.slice(1)) {
    const relevant = listRelevantDeclarations(procedure);
    for (const item of listDeclarations(procedure)) {
      const reserved = new Set(relevant.map(getName));
      const names = all.filter((other) => isProcedure(other) === isProcedure(item) && !reserved.has(getName(other)));
      if (names.length > 0 && random.nextBoolean(REUSE_PROBABILITY))
        newNames.set(item, getName(random.pickElement(names)));
    }
  }
  return renameDeclarations(checked, newNames);
}
