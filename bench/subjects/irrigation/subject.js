import * as fc from 'fast-check';

// Readings in hundredths, since fc.double gives mostly tiny numbers.
const reading = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((n) => n / 100);

export const arbitrary = fc.tuple(
  reading(0, 1),
  reading(-20, 50),
  fc.oneof(reading(0, 20), reading(0, 200)),
  reading(0, 5000),
);

export const pre = (moisture, celsius, rain, tank) =>
  moisture >= 0 &&
  moisture <= 1 &&
  celsius >= -20 &&
  celsius <= 50 &&
  rain >= 0 &&
  rain <= 200 &&
  tank >= 0 &&
  tank <= 5000;

export function oracle([moisture, celsius, rain, tank], [litres, alarm]) {
  if (!(celsius > 2 && moisture < 0.45 && rain <= 12.5)) return litres === 0 && !alarm;
  const need = (celsius < 32 ? 2000 : 2500) * (0.5 - moisture) - 8 * rain;
  const close = (a, b) => Math.abs(a - b) < 1e-7;
  // Where rounding could decide whether the tank is enough, either answer will do.
  const alarmRight = alarm === (need > tank && moisture < 0.15) || (close(need, tank) && moisture < 0.15);
  return close(litres, Math.min(need, tank)) && alarmRight;
}

export const faults = [
  ['easy', 'rain * 8', 'rain * 6', [0.2, 20, 5, 5000]],
  ['easy', 'litres: tank', 'litres: need', [0.2, 20, 0, 10]],
  ['boundary', 'celsius <= 2', 'celsius < 2', [0.2, 2, 0, 5000]],
  ['boundary', 'moisture >= 0.45', 'moisture > 0.45', [0.45, 20, 0, 5000]],
  ['boundary', 'rain > 12.5', 'rain >= 12.5', [0.2, 20, 12.5, 5000]],
  ['boundary', 'celsius >= 32', 'celsius > 32', [0.2, 32, 0, 5000]],
  ['boundary', 'moisture < 0.15', 'moisture <= 0.15', [0.15, 20, 0, 10]],
  ['shape', 'need > tank', 'tank > 0 && need > tank', [0.2, 20, 0, 0]],
  ['internal', 'litres: litres + rest', 'litres', [0.299, 20, 0, 5000]],
  ['internal', 'litres + rest,', 'Math.min(litres, 2 * PUMP) + rest,', [0.02, 40, 0, 5000]],
];
