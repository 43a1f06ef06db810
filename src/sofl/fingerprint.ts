// Structural hashing of checked declarations, including the types, functions and invariants that they refer to.
import { createHash } from 'node:crypto';
import { getLineText, getPosition, type Span } from '../source/source-file.js';

export interface Fingerprint {
  /** Equal for declarations with the same meaning and the same names, wherever they stand in the source. */
  readonly structure: string;
  /** Equal if, in addition, every part has the same location and source line. */
  readonly locations: string;
}

/** Hashes the graph of plain objects that is reachable from `root`. It may be cyclic. */
export function computeFingerprint(root: object): Fingerprint {
  const [structure, locations] = [createHash('sha256'), createHash('sha256')];
  const ordinals = new Map<object, number>([[root, 0]]);
  const hashedLines = new Set<string>();
  for (const node of ordinals.keys()) {
    let description = '{';
    for (const [key, value] of Object.entries(node) as [string, unknown][]) {
      if (key === 'span' && value) {
        const { file, start, end } = value as Span;
        const { line, column } = getPosition(file, start);
        const lineKey = `${file.name}:${line}`;
        locations.update(
          `${lineKey}:${column}:${end - start} ${hashedLines.has(lineKey) ? '' : getLineText(file, line)}\n`,
        );
        hashedLines.add(lineKey);
      } else if (typeof value === 'object' && value)
        description += `${key}#${ordinals.getOrInsert(value, ordinals.size)},`;
      else description += `${key}:${typeof value === 'string' ? JSON.stringify(value) : String(value)},`;
    }
    structure.update(node.constructor.name + description);
  }
  return { structure: structure.digest('hex'), locations: locations.digest('hex') };
}
