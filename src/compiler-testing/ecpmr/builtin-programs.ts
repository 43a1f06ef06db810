import { requireProgram } from '../../snl/load.js';
import { createSourceFile } from '../../source/source-file.js';
import type { CollectedProgram } from './collect-programs.js';

/** Together these cover branches, loops, an out-of-range array index, and every kind of inferred relation. */
const BUILTIN_PROGRAMS = {
  distance: `var integer n;
    begin read(n); if n < 25 then write(25 - n) else write(n - 25) fi; if n < 3 then write(n + 3) else write(n - 3) fi end`,
  table: `var integer i, n; array [0..2] of integer xs;
    begin read(i); read(n); xs[0] := 11; xs[1] := 13; xs[2] := 17; while i < n do write(xs[i]); i := i + 1 endwh end`,
  largest: `var integer x, y, z;
    begin
      read(x); read(y); read(z);
      if x < y then if y < z then write(z) else write(y) fi else if x < z then write(z) else write(x) fi fi
    end`,
};

/** Loads the first `count` built-in programs. */
export function loadBuiltinPrograms(count: number): CollectedProgram[] {
  return Object.entries(BUILTIN_PROGRAMS)
    .slice(0, count)
    .map(([name, text]) => ({
      name,
      origin: 'written',
      checked: requireProgram(createSourceFile(name, `program ${name} ${text}.`)),
    }));
}
