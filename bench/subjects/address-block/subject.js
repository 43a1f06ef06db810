import * as fc from 'fast-check';

const formatAddress = (bits) => [24, 16, 8, 0].map((shift) => (bits >>> shift) & 255).join('.');
const bits = fc.integer({ min: 0, max: 2 ** 32 - 1 });

/** The address is unrelated to the block, or differs from its base in one bit. */
export const arbitrary = fc
  .tuple(bits, fc.nat(32), fc.option(bits, { freq: 2 }), fc.nat(31))
  .map(([base, length, other, bit]) => [`${formatAddress(base)}/${length}`, formatAddress(other ?? base ^ (1 << bit))]);

const isNumber = (text, max) => /^(0|[1-9]\d*)$/.test(text) && Number(text) <= max;
const isAddress = (text) => text.split('.').length === 4 && text.split('.').every((octet) => isNumber(octet, 255));

export const pre = (block, address) =>
  isAddress(block.split('/')[0]) && isNumber(block.split('/')[1], 32) && isAddress(address);

export function oracle([block, address], [isInside]) {
  const toBinary = (text) =>
    text
      .split('.')
      .map((octet) => Number(octet).toString(2).padStart(8, '0'))
      .join('');
  const [base, length] = block.split('/');
  return isInside === toBinary(address).startsWith(toBinary(base).slice(0, length));
}

export const faults = [
  ['easy', '(parseAddress(base) & mask)', 'parseAddress(base)', ['1.0.0.1/8', '1.0.0.0']],
  ['easy', '(32 - length)', 'length', ['1.0.0.0/8', '1.1.0.0']],
  ['boundary', 'if (length === 0) return true;', '', ['1.0.0.0/0', '2.0.0.0']],
  ['boundary', 'length === 0', 'length <= 1', ['1.0.0.0/1', '128.0.0.0']],
  ['boundary', '(32 - length)', '(32 - Math.min(length, 31))', ['1.0.0.0/32', '1.0.0.1']],
  ['shape', '(32 - length)', '(32 - Math.min(length + 1, 32))', ['1.0.0.0/8', '1.128.0.0']],
  ['shape', '(32 - length)', '(32 - Math.max(length - 1, 1))', ['1.0.0.0/8', '0.0.0.0']],
  ['shape', '(32 - length)', '(32 - (length > 8 ? length & ~7 : length))', ['1.0.0.0/9', '1.128.0.0']],
  ['internal', '(parseAddress(base) & mask)', '(parseAddress(base) & mask) >>> 0', ['200.0.0.0/8', '200.0.0.0']],
  ['internal', 'Number(octet)', '(octet % 255)', ['255.0.0.0/8', '0.0.0.0']],
];
