interface Loan {
  member: number;
  due: number;
}

interface State {
  readonly members: ReadonlySet<number>;
  loans: Map<number, Loan>;
}

type Answer = 'Lent' | 'NotAMember' | 'OnLoan' | 'TooMany';

const MAX_LOANS = 3;
const LOAN_DAYS = 21;
const DAILY_FINE = 20;
const MAX_FINE = 500;

export function borrow(member: number, book: number, today: number, { members, loans }: State): Answer {
  if (!members.has(member)) return 'NotAMember';
  if (loans.has(book)) return 'OnLoan';
  const held = [...loans.values()].filter((loan) => loan.member === member);
  if (held.length >= MAX_LOANS) return 'TooMany';
  loans.set(book, { member, due: today + LOAN_DAYS });
  return 'Lent';
}

export function giveBack(book: number, today: number, { loans }: Pick<State, 'loans'>): number {
  const late = today - loans.get(book)!.due;
  loans.delete(book);
  return late > 0 ? Math.min(late * DAILY_FINE, MAX_FINE) : 0;
}

export function overdue(today: number, { loans }: Pick<State, 'loans'>): Set<number> {
  const debtors = new Set<number>();
  for (const { member, due } of loans.values()) {
    if (due < today) debtors.add(member);
  }
  return debtors;
}
