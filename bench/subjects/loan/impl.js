export function decide(
  age,
  score,
  income,
  debts,
  amount,
  months,
  collateral,
  tenure,
  defaults,
  work,
  customer,
  guarantor,
) {
  const secured = collateral * 4 >= amount * 5;
  const burden = (debts + Math.floor(amount / months)) * 1200;
  const stable =
    (work === 'Employed' && tenure >= 2) ||
    (work === 'SelfEmployed' && tenure >= 4) ||
    (work === 'Retired' && income > 24000);
  if (age < 18 || age * 12 + months > 960) return { decision: 'Decline', rate: 0 };
  if (defaults > 2 || (work === 'Unemployed' && !guarantor)) return { decision: 'Decline', rate: 0 };
  if (burden > income * 45) return { decision: 'Decline', rate: 0 };
  if (score < 560 && !(secured && guarantor)) return { decision: 'Decline', rate: 0 };
  if (score >= 740 && defaults === 0 && (stable || secured)) {
    return { decision: 'Approve', rate: customer && amount > 50000 ? 390 : 450 };
  }
  if (score >= 640 && stable) {
    if ((burden <= income * 32 || (customer && defaults < 2)) && (amount <= 150000 || secured)) {
      return { decision: 'Approve', rate: (months > 120 ? 720 : 640) + defaults * 75 };
    }
  }
  return { decision: 'Refer', rate: 0 };
}
