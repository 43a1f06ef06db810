// Records in a `SourceIndex` the names that expression lowering has resolved.
import type { Term } from '../../logic/terms/term.js';
import { getUnionMembers, type Type } from '../../logic/terms/type.js';
import type { SourceIndex, VisibleName } from '../source-index.js';
import type { Store } from '../specification.js';
import type { Expr, Name } from '../syntax/tree.js';
import type { DeclaredSymbol, ModuleScope, Namespace } from './symbol.js';

/** Returns the names of `namespace` that `module` and its ancestors declare. */
export function getDeclaredNames(module: ModuleScope, namespace: Namespace): VisibleName[] {
  return module.getVisibleNames(namespace).map((name) => ({
    name,
    kind: module.findSymbol(namespace, name)!.declaration.kind as VisibleName['kind'],
  }));
}

/** Records `name` as a field of `recordType`. Fields of one name in the members of a union are the same name. */
export function indexField(index: SourceIndex, recordType: Type, name: Name): void {
  const fields = getUnionMembers(recordType).flatMap((type) => (type.kind === 'record' ? type.fields : []));
  index.addContext(name.span, () => fields.map((field) => ({ ...field, kind: 'field' })));
  const matches = fields.filter((field) => field.name === name.text);
  for (const field of matches) {
    index.linkKeys(field, matches[0]!);
    index.addReference(name.span, field, field.type);
  }
}

/** Records the name or enumeration literal that `expr` is, given the `term` to which it was lowered. */
export function indexExpression(index: SourceIndex, expr: Expr, term: Term): void {
  const name = expr.kind === 'name' ? expr.name : expr.kind === 'field' ? expr.field : undefined;
  if (name && term.kind === 'variable') index.addReference(name.span, term.variable, term.type);
  else if (term.kind === 'constant' && term.type.kind === 'enum' && !term.name && (name || expr.kind === 'literal'))
    index.addReference(expr.span, term.value as string, term.type);
  else if (name) index.setType(name.span, term.type);
}

/** Links the pre-state and post-state variables of the `stores` of `process` to the stores' declarations. */
export function indexStores(index: SourceIndex, process: DeclaredSymbol<'process'>, stores: Iterable<Store>): void {
  for (const { name, before, after } of stores) {
    const declared = process.module.findSymbol('value', name);
    const key = declared?.hasKind('store') ? declared : `store ${process.module.name}.${name}`;
    for (const variable of [before, after ?? before]) index.linkKeys(variable, key);
    for (const use of process.body!.stores.filter((use) => use.name.text === name)) {
      if (key === declared) index.addReference(use.name.span, key, before.type);
      else index.addDeclaration(use.name, key, 'store', before.type);
    }
  }
}
