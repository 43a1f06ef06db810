const PUMP = 400;

export function water(moisture, celsius, rain, tank) {
  if (celsius <= 2 || moisture >= 0.45 || rain > 12.5) return { litres: 0, alarm: false };
  let need = (0.5 - moisture) * 2000;
  if (celsius >= 32) need *= 1.25;
  need -= rain * 8;
  if (need > tank) return { litres: tank, alarm: moisture < 0.15 };

  // The pump works in loads, and what is too little for it goes by the drip line.
  let litres = 0;
  while (need - litres >= PUMP) litres += PUMP;
  const rest = need - litres;
  if (rest < 5) return { litres: litres + rest, alarm: false };
  return { litres: need, alarm: false };
}
