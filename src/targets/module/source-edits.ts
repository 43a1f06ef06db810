import MagicString from 'magic-string';

export interface OffsetRange {
  readonly start: number;
  readonly end: number;
}

/** Insertions into one source file. They add no line and delete nothing, so line numbers are preserved. */
export class SourceEdits {
  private readonly wraps = new Map<string, OffsetRange & { readonly before: string; readonly after: string }>();

  /**
   * Inserts `before` and `after` around a range. For equal ranges, the earlier call is outermost. Duplicate calls have
   * no effect.
   */
  wrapRange({ start, end }: OffsetRange, before: string, after: string = ''): void {
    this.wraps.set(`${start} ${end} ${before}${after}`, { start, end, before, after });
  }

  applyTo(text: string): string {
    const edited = new MagicString(text);
    for (const { start, end, before, after } of [...this.wraps.values()].sort(
      (a, b) => a.start - b.start || b.end - a.end,
    )) {
      if (start === end) edited.appendRight(start, before + after);
      else edited.appendRight(start, before).prependLeft(end, after);
    }
    return edited.toString();
  }
}
