// What the checker resolved, by source location. Equivalent keys are merged in a union-find structure.
import type { Type } from '../logic/terms/type.js';
import type { SourceFile, Span } from '../source/source-file.js';
import type { DeclarationKind, Name } from './syntax/tree.js';

export type NameKind = Exclude<DeclarationKind, 'invariant'> | 'module' | 'variable' | 'field' | 'literal';

/** Identifies a named thing: a symbol, a module, a variable or a field by identity, or an enumeration literal by text. */
export type NameKey = object | string;

/** One occurrence of a name in the source. */
export interface Occurrence {
  readonly span: Span;
  key: NameKey;
  type?: Type | undefined;
  /** Set if this occurrence declares the name. `span` is that of the whole declaration. */
  declaration?: { readonly kind: NameKind; readonly span: Span };
}

export interface VisibleName {
  readonly name: string;
  readonly kind: NameKind;
  readonly type?: Type | undefined;
}

/** A name position, with the names that would be valid there. */
export interface NameContext {
  readonly span: Span;
  readonly getVisibleNames: () => readonly VisibleName[];
}

/** The occurrences of all names in a specification. Only the language server asks the checker to build one. */
export class SourceIndex {
  private readonly occurrencesByFile = new Map<SourceFile, Map<number, Occurrence>>();
  private readonly contexts: NameContext[] = [];
  private readonly parentKeys = new Map<NameKey, NameKey>();

  private getFileOccurrences(file: SourceFile): Map<number, Occurrence> {
    return this.occurrencesByFile.getOrInsertComputed(file, () => new Map());
  }

  /** Returns the representative of the keys that denote the same name as `key`. */
  findRootKey(key: NameKey): NameKey {
    let root = key;
    while (this.parentKeys.has(root)) root = this.parentKeys.get(root)!;
    if (root !== key) this.parentKeys.set(key, root);
    return root;
  }

  /** Records that `key` denotes the same name as `originalKey`. */
  linkKeys(key: NameKey, originalKey: NameKey): void {
    const [root, originalRoot] = [this.findRootKey(key), this.findRootKey(originalKey)];
    if (root !== originalRoot) this.parentKeys.set(root, originalRoot);
  }

  addDeclaration({ span }: Name, key: NameKey, kind: NameKind, type?: Type, declarationSpan: Span = span): void {
    const occurrences = this.getFileOccurrences(span.file);
    const existing = occurrences.get(span.start);
    if (existing?.declaration) this.linkKeys(key, existing.key);
    occurrences.set(span.start, { span, key, type, declaration: { kind, span: declarationSpan } });
  }

  /** Records that the name at `span` refers to `key`, in place of an earlier resolution of that name. */
  addReference(span: Span, key: NameKey, type?: Type): void {
    const occurrences = this.getFileOccurrences(span.file);
    if (!occurrences.get(span.start)?.declaration) occurrences.set(span.start, { span, key, type });
  }

  /** Like `addReference`, for a lookup whose result the checker may not use. It keeps an earlier resolution. */
  addTentativeReference(span: Span, key: NameKey): void {
    this.getFileOccurrences(span.file).getOrInsert(span.start, { span, key });
  }

  removeReference(span: Span): void {
    this.getFileOccurrences(span.file).delete(span.start);
  }

  setType(span: Span, type: Type): void {
    const occurrence = this.getFileOccurrences(span.file).get(span.start);
    if (occurrence) occurrence.type = type;
  }

  addContext(span: Span, getVisibleNames: NameContext['getVisibleNames']): void {
    this.contexts.push({ span, getVisibleNames });
  }

  /** Returns the names that are valid at `offset`, from the shortest context around it; undefined if there is none. */
  getVisibleNames(file: SourceFile, offset: number): readonly VisibleName[] | undefined {
    const enclosing = this.contexts.filter(({ span }) => span.file === file && containsOffset(span, offset));
    const minLength = Math.min(...enclosing.map(({ span }) => span.end - span.start));
    const innermost = enclosing.filter(({ span }) => span.end - span.start === minLength);
    return innermost.length > 0 ? innermost.flatMap((context) => context.getVisibleNames()) : undefined;
  }

  /** Returns the occurrences in `file`, in source order. */
  getOccurrences(file: SourceFile): Occurrence[] {
    return [...this.getFileOccurrences(file).values()].sort((a, b) => a.span.start - b.span.start);
  }

  findOccurrence(file: SourceFile, offset: number): Occurrence | undefined {
    return this.getOccurrences(file).findLast(({ span }) => containsOffset(span, offset));
  }

  /** Returns the declarations of, and the references to, the name that `occurrence` denotes. */
  findSameName(occurrence: Occurrence): Occurrence[] {
    const root = this.findRootKey(occurrence.key);
    const occurrences = [...this.occurrencesByFile.keys()].flatMap((file) => this.getOccurrences(file));
    return occurrences.filter(({ key }) => this.findRootKey(key) === root);
  }
}

/** Returns true if a cursor at `offset` is in `span` or at its end. */
export function containsOffset({ start, end }: Pick<Span, 'start' | 'end'>, offset: number): boolean {
  return start <= offset && offset <= end;
}
