const isLetter = (c) => c >= 'a' && c <= 'z';
const isDigit = (c) => c >= '0' && c <= '9';
const isMark = (c) => c === '.' || c === '_';

export function vet(name) {
  const characters = Array.from(name);
  if (characters.length < 3 || characters.length > 14) return 'Length';
  let marks = 0;
  let doubled = false;
  for (let i = 0; i < characters.length; i++) {
    const c = characters[i];
    if (isMark(c)) {
      marks++;
      if (i > 0 && isMark(characters[i - 1])) doubled = true;
    } else if (!isLetter(c) && !isDigit(c)) return 'Character';
  }
  if (!isLetter(name[0])) return 'Start';
  // With this many marks, two must touch or one must be last.
  if (2 * marks >= name.length) return 'Marks';
  if (doubled || isMark(name.at(-1))) return 'Marks';
  if (name === 'root' || name.startsWith('admin')) return 'Reserved';
  return 'Fine';
}
