import { and, not, or, reference } from '../../logic/terms/build.js';
import { printType } from '../../logic/terms/print.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { CompileError } from '../diagnostic-collector.js';
import type { Ports } from '../syntax/tree.js';
import type { CheckContext } from './context.js';
import { requireDistinctNames } from './name-errors.js';
import { createBoundTest } from './operators.js';
import type { DeclaredSymbol } from './symbol.js';
import { isNullable, PORT_NIL, toNullableType } from './type-algebra.js';

/**
 * Lowers the input or output ports of a process to their variables, and to the constraint that exactly one port is
 * bound.
 */
export function lowerPorts(
  context: CheckContext,
  symbol: DeclaredSymbol,
  ports: Ports,
): { variables: Variable[]; portConstraints: Term[] } {
  const byName = new Map<string, Variable>();
  const groups = ports.map((port) => new Set(port.map(({ name }) => name.text)));
  for (const port of ports) {
    requireDistinctNames(
      port.map(({ name }) => name),
      'a parameter',
    );
    for (const node of port) {
      const declared = context.types.resolveVariable(node, symbol);
      const { name, type } = declared;
      const isInEveryPort = groups.every((group) => group.has(name));
      const variable = { name, type: isInEveryPort || isNullable(type) ? type : toNullableType(type, PORT_NIL) };
      const existing = byName.get(name);
      context.index?.linkKeys(existing ?? variable, declared);
      if (!existing) byName.set(name, context.nilInference.registerTarget(variable, isInEveryPort ? node : undefined));
      else if (printType(existing.type) !== printType(variable.type) && !isInEveryPort) {
        throw new CompileError('duplicate-name', `'${name}' has another type in an earlier port`, node.name.span);
      }
    }
  }
  const variables = [...byName.values()];
  const optional = variables.filter(({ name }) => !groups.every((group) => group.has(name)));
  const createPortCondition = (group: ReadonlySet<string>): Term =>
    and(
      ...optional.map((variable) =>
        group.has(variable.name) ? createBoundTest(reference(variable)) : not(createBoundTest(reference(variable))),
      ),
    );
  return { variables, portConstraints: optional.length > 0 ? [or(...groups.map(createPortCondition))] : [] };
}
