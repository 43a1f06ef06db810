import * as fc from 'fast-check';

// prettier-ignore
const RANGES = [[0, 100], [300, 850], [0, 500000], [0, 20000], [1000, 400000], [6, 360], [0, 800000], [0, 50], [0, 9]];
// prettier-ignore
const USUAL = [[16, 75], [500, 850], [10000, 250000], [0, 2500], [1000, 250000], [6, 360], [0, 400000], [0, 10], [0, 3]];

const applicants = (ranges) =>
  fc.tuple(
    ...ranges.map(([min, max]) => fc.integer({ min, max })),
    fc.constantFrom('Employed', 'SelfEmployed', 'Retired', 'Unemployed'),
    fc.boolean(),
    fc.boolean(),
  );

// Over the whole ranges, nearly everyone is declined.
export const arbitrary = fc.oneof({ arbitrary: applicants(USUAL), weight: 3 }, applicants(RANGES));

export const pre = (...inputValues) => RANGES.every(([min, max], i) => inputValues[i] >= min && inputValues[i] <= max);

export function oracle(inputValues, [decision, rate]) {
  const [age, score, income, debts, amount, months, collateral, tenure, defaults, work, customer, guarantor] =
    inputValues;
  const secured = collateral >= 1.25 * amount;
  const within = (percent) => 1200 * (debts + Math.trunc(amount / months)) <= percent * income;
  const stable = { Employed: tenure > 1, SelfEmployed: tenure > 3, Retired: income > 24000, Unemployed: false }[work];
  const eligible =
    age > 17 &&
    months <= (80 - age) * 12 &&
    defaults < 3 &&
    (guarantor || work !== 'Unemployed') &&
    within(45) &&
    (score > 559 || (secured && guarantor));
  const prime = score > 739 && defaults < 1 && (stable || secured);
  const standard = score > 639 && stable && (within(32) || (customer && defaults <= 1)) && (secured || amount < 150001);
  if (!eligible || !(prime || standard)) return decision === (eligible ? 'Refer' : 'Decline') && rate === 0;
  const due = prime ? 450 - 60 * (customer && amount > 50000) : 640 + 80 * (months > 120) + 75 * defaults;
  return decision === 'Approve' && rate === due;
}

// The benchmark makes this subject's faults by mutating each operator and constant.
export const faults = [];
