/**
 * A resolved type with its memory layout. `size` and `offset` count cells, each of which stores one integer or
 * character.
 */
export type TypeLayout = ScalarLayout | ArrayLayout | RecordLayout;

export interface ScalarLayout {
  readonly kind: 'integer' | 'char';
  readonly size: 1;
}

export interface ArrayLayout {
  readonly kind: 'array';
  readonly size: number;
  readonly low: number;
  readonly high: number;
  readonly of: ScalarLayout;
}

export interface FieldLayout {
  readonly layout: ScalarLayout | ArrayLayout;
  readonly offset: number;
}

export interface RecordLayout {
  readonly kind: 'record';
  readonly size: number;
  readonly fields: ReadonlyMap<string, FieldLayout>;
}

export const SCALAR_LAYOUTS: Readonly<Record<ScalarLayout['kind'], ScalarLayout>> = {
  integer: { kind: 'integer', size: 1 },
  char: { kind: 'char', size: 1 },
};

export function isScalar(layout: TypeLayout): layout is ScalarLayout {
  return layout.kind === 'integer' || layout.kind === 'char';
}

const formattedRecords = new WeakMap<RecordLayout, string>();

/** Formats `layout` in SNL type syntax, with named types expanded. */
export function formatLayout(layout: TypeLayout): string {
  if (isScalar(layout)) return layout.kind;
  if (layout.kind === 'array') return `array [${layout.low}..${layout.high}] of ${layout.of.kind}`;
  return formattedRecords.getOrInsertComputed(layout, () => {
    const fields = Array.from(layout.fields, ([name, field]) => `${formatLayout(field.layout)} ${name}; `);
    return `record ${fields.join('')}end`;
  });
}

/** Returns true if `a` and `b` are structurally equivalent. */
export function isSameLayout(a: TypeLayout, b: TypeLayout): boolean {
  return a === b || formatLayout(a) === formatLayout(b);
}
