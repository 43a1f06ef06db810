export function validate(name: string): 'Valid' | 'TooLong' | 'Malformed' {
  const hasValidParts = name.split('-').every((part) => /^[A-Za-z0-9]+$/.test(part));
  if (!hasValidParts || /^\d/.test(name)) return 'Malformed';
  return name.length > 20 ? 'TooLong' : 'Valid';
}

export function toKey(name: string): string {
  return name.replaceAll('-', '').toLowerCase();
}
