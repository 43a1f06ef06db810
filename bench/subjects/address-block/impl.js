function parseAddress(text) {
  return text.split('.').reduce((bits, octet) => (bits << 8) | Number(octet), 0);
}

export function contains(block, address) {
  const [base, suffix] = block.split('/');
  const length = Number(suffix);
  if (length === 0) return true;
  const mask = -1 << (32 - length);
  return (parseAddress(base) & mask) === (parseAddress(address) & mask);
}
