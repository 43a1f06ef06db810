import { escapeControlCharacters } from '../escape-control-characters.js';

/** Matches the start of Vitest's directives, which it recognizes anywhere in a file, even inside string literals. */
const DIRECTIVE = /@(?=vitest|jest|module-tag)|#(?= ?source)|\.(?=meta\b)/g;

function escapeDirectives(text: string): string {
  return escapeControlCharacters(text).replace(DIRECTIVE, (character) => `\\x${character.charCodeAt(0).toString(16)}`);
}

export function toStringLiteral(text: string): string {
  return `'${escapeDirectives(text.replace(/[\\']/g, '\\$&').replaceAll('\n', '\\n'))}'`;
}

/** Returns a template literal for `text`, with its line breaks unescaped. */
export function toTemplateLiteral(text: string): string {
  return `\`${escapeDirectives(text.replace(/[\\`]|\$(?=\{)/g, '\\$&'))}\``;
}

function toPropertyKey(key: string): string {
  // As a non-computed key, `__proto__` would set the object's prototype.
  if (key === '__proto__') return "['__proto__']";
  return /^[A-Za-z_]\w*$/.test(key) ? key : toStringLiteral(key);
}

/** Returns a JavaScript expression that evaluates to `value`. */
export function toLiteral(value: unknown): string {
  if (typeof value === 'string') return toStringLiteral(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(toLiteral).join(', ')}]`;
  if (value instanceof Set || value instanceof Map) {
    return `new ${value instanceof Set ? 'Set' : 'Map'}(${value.size > 0 ? toLiteral([...value]) : ''})`;
  }
  const fields = Object.entries(value).map(([key, field]) => `${toPropertyKey(key)}: ${toLiteral(field)}`);
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
}
