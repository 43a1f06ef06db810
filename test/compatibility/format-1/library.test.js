// Written by `vibrato generate` with seed 1. Generate it again when the specification changes.
// `run` calls the implementation, and its verdict is 'pass' if the result meets the defining condition.
// A case has an `expected` value only where the specification allows no other. `~name` is a store before the call.
import { describe, expect, test } from 'vitest';
import { bind, loadSpecification } from 'vibrato/runtime';
import * as implementation from './library.ts';

const specification = loadSpecification([
  {
    name: 'library.sofl',
    text: `/* A lending library: three processes over two stores that invariants tie together. */
module SYSTEM_Library;

const maxLoans = 3; loanDays = 21; dailyFine = 20; maxFine = 500;

type
  Book = nat;
  Member = nat;
  Loan = composed of
    member: Member
    due: nat0
  end;
  Answer = {<Lent>, <NotAMember>, <OnLoan>, <TooMany>};

var
  members: set of Member;
  loans: map Book to Loan;

inv forall[b: dom(loans)] | loans(b).member inset members;
    forall[m: members] | card(Held(loans, m)) <= maxLoans;

process Borrow(member: Member, book: Book, today: nat0) answer: Answer
ext  rd members
     wr loans
post if member notin members then answer = <NotAMember> and loans = ~loans
     else if book inset dom(~loans) then answer = <OnLoan> and loans = ~loans
     else if card(Held(~loans, member)) = maxLoans then answer = <TooMany> and loans = ~loans
     else answer = <Lent> and loans = override(~loans, {book -> mk_Loan(member, today + loanDays)})
end_process;

process GiveBack(book: Book, today: nat0) fine: nat0
ext  wr loans
pre  book inset dom(loans)
post loans = domrb({book}, ~loans)
     and (let late = today - ~loans(book).due
          in if late <= 0 then fine = 0
             else if late * dailyFine < maxFine then fine = late * dailyFine
             else fine = maxFine)
end_process;

process Overdue(today: nat0) debtors: set of Member
ext  rd loans
post debtors = {loans(b).member | b: dom(loans) & loans(b).due < today}
end_process;

function Held(register: map Book to Loan, m: Member): set of Book
== {b | b: dom(register) & register(b).member = m}
end_function;

end_module;
`,
  },
]);

describe('Borrow', () => {
  const run = bind(specification, 'SYSTEM_Library.Borrow', implementation);

  describe('S1: when member notin members then answer = <NotAMember> and loans = ~loans', () => {
    test.for([
      {
        given: { member: 72, book: 31, today: 0, members: new Set([43, 46, 49, 55, 56, 57, 60, 63]), '~loans': new Map() },
        expected: { answer: 'NotAMember', loans: new Map() },
      },
      {
        given: { member: 93, book: 6, today: 2480, members: new Set([4, 9, 92, 1171, 1172]), '~loans': new Map([[1, { member: 1171, due: 45 }], [9, { member: 1172, due: 5 }], [40, { member: 1172, due: 10 }], [45, { member: 1172, due: 952033 }]]) },
        expected: { answer: 'NotAMember', loans: new Map([[1, { member: 1171, due: 45 }], [9, { member: 1172, due: 5 }], [40, { member: 1172, due: 10 }], [45, { member: 1172, due: 952033 }]]) },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });

  describe('S2: when member inset members and book inset dom(~loans) then answer = <OnLoan> and loans = ~loans', () => {
    test.for([
      {
        given: { member: 1172, book: 1, today: 5, members: new Set([4, 8, 14, 1171, 1172]), '~loans': new Map([[1, { member: 1171, due: 45 }], [9, { member: 1172, due: 5 }], [40, { member: 1172, due: 8 }], [45, { member: 1172, due: 952033 }], [391, { member: 8, due: 1 }]]) },
        expected: { answer: 'OnLoan', loans: new Map([[1, { member: 1171, due: 45 }], [9, { member: 1172, due: 5 }], [40, { member: 1172, due: 8 }], [45, { member: 1172, due: 952033 }], [391, { member: 8, due: 1 }]]) },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });

  describe('S3: when member inset members and book notin dom(~loans) and card(Held(~loans, member)) = maxLoans then answer = <TooMany> and loans = ~loans', () => {
    test.for([
      {
        given: { member: 1172, book: 8, today: 8, members: new Set([8, 9, 21, 92, 1171, 1172]), '~loans': new Map([[1, { member: 1171, due: 45 }], [9, { member: 1172, due: 5 }], [40, { member: 1172, due: 8 }], [391, { member: 9, due: 52 }], [1172, { member: 1172, due: 952033 }]]) },
        expected: { answer: 'TooMany', loans: new Map([[1, { member: 1171, due: 45 }], [9, { member: 1172, due: 5 }], [40, { member: 1172, due: 8 }], [391, { member: 9, due: 52 }], [1172, { member: 1172, due: 952033 }]]) },
      },
      {
        given: { member: 30, book: 1000000, today: 52, members: new Set([1, 30, 5366]), '~loans': new Map([[2, { member: 1, due: 7 }], [7, { member: 30, due: 77 }], [34, { member: 30, due: 45 }], [46, { member: 30, due: 51 }]]) },
        expected: { answer: 'TooMany', loans: new Map([[2, { member: 1, due: 7 }], [7, { member: 30, due: 77 }], [34, { member: 30, due: 45 }], [46, { member: 30, due: 51 }]]) },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });

  describe('S4: when member inset members and book notin dom(~loans) and card(Held(~loans, member)) <> maxLoans then answer = <Lent> and loans = override(~loans, {book -> mk_Loan(member, today + loanDays)})', () => {
    test.for([
      {
        given: { member: 1172, book: 68, today: 77, members: new Set([1, 10, 77, 82, 1171, 1172]), '~loans': new Map([[1, { member: 1171, due: 0 }], [31, { member: 77, due: 28246 }], [45, { member: 1172, due: 1 }], [404, { member: 1, due: 1171 }], [28245, { member: 1172, due: 964 }]]) },
        expected: { answer: 'Lent', loans: new Map([[1, { member: 1171, due: 0 }], [31, { member: 77, due: 28246 }], [45, { member: 1172, due: 1 }], [68, { member: 1172, due: 98 }], [404, { member: 1, due: 1171 }], [28245, { member: 1172, due: 964 }]]) },
      },
      {
        given: { member: 92, book: 390, today: 3, members: new Set([1, 8, 9, 21, 92, 1171, 1172, 1185]), '~loans': new Map([[1, { member: 1171, due: 45 }], [9, { member: 1172, due: 5 }], [40, { member: 1172, due: 8 }], [55, { member: 1, due: 0 }], [391, { member: 92, due: 52 }], [1172, { member: 1172, due: 952033 }]]) },
        expected: { answer: 'Lent', loans: new Map([[1, { member: 1171, due: 45 }], [9, { member: 1172, due: 5 }], [40, { member: 1172, due: 8 }], [55, { member: 1, due: 0 }], [390, { member: 92, due: 24 }], [391, { member: 92, due: 52 }], [1172, { member: 1172, due: 952033 }]]) },
      },
      {
        given: { member: 16, book: 13, today: 25916, members: new Set([4, 16, 17, 50]), '~loans': new Map([[419, { member: 17, due: 15 }]]) },
        expected: { answer: 'Lent', loans: new Map([[13, { member: 16, due: 25937 }], [419, { member: 17, due: 15 }]]) },
      },
      {
        given: { member: 95, book: 95, today: 204, members: new Set([18, 95]), '~loans': new Map([[79, { member: 95, due: 100 }], [85, { member: 95, due: 30 }]]) },
        expected: { answer: 'Lent', loans: new Map([[79, { member: 95, due: 100 }], [85, { member: 95, due: 30 }], [95, { member: 95, due: 225 }]]) },
      },
      {
        given: { member: 40, book: 8605, today: 53888, members: new Set([40]), '~loans': new Map() },
        expected: { answer: 'Lent', loans: new Map([[8605, { member: 40, due: 53909 }]]) },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });
});

describe('GiveBack', () => {
  const run = bind(specification, 'SYSTEM_Library.GiveBack', implementation);

  describe('S1: when today - ~loans(book).due <= 0 then loans = domrb({book}, ~loans) and fine = 0', () => {
    test.for([
      {
        given: { book: 95, today: 116, '~loans': new Map([[95, { member: 11, due: 116 }], [97, { member: 11, due: 358 }]]), members: new Set([11, 21, 39]) },
        expected: { fine: 0, loans: new Map([[97, { member: 11, due: 358 }]]) },
      },
      {
        given: { book: 10, today: 0, '~loans': new Map([[1, { member: 8, due: 2 }], [2, { member: 7, due: 726 }], [7, { member: 78231, due: 15 }], [10, { member: 27, due: 499 }], [19, { member: 15, due: 1000 }], [46, { member: 42, due: 780 }], [50, { member: 7, due: 853 }], [66, { member: 634, due: 0 }], [70, { member: 46, due: 7 }], [77, { member: 265650, due: 550 }], [82, { member: 5, due: 501 }], [94, { member: 634, due: 761 }], [95, { member: 1, due: 207853 }], [101, { member: 7, due: 839 }], [7507, { member: 42, due: 6 }]]), members: new Set([1, 5, 7, 8, 15, 27, 42, 46, 49, 634, 78231, 265650]) },
        expected: { fine: 0, loans: new Map([[1, { member: 8, due: 2 }], [2, { member: 7, due: 726 }], [7, { member: 78231, due: 15 }], [19, { member: 15, due: 1000 }], [46, { member: 42, due: 780 }], [50, { member: 7, due: 853 }], [66, { member: 634, due: 0 }], [70, { member: 46, due: 7 }], [77, { member: 265650, due: 550 }], [82, { member: 5, due: 501 }], [94, { member: 634, due: 761 }], [95, { member: 1, due: 207853 }], [101, { member: 7, due: 839 }], [7507, { member: 42, due: 6 }]]) },
      },
      {
        given: { book: 219, today: 999, '~loans': new Map([[219, { member: 88, due: 1000 }]]), members: new Set([88]) },
        expected: { fine: 0, loans: new Map() },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });

  describe('S2: when today - ~loans(book).due > 0 and (today - ~loans(book).due) * dailyFine < maxFine then loans = domrb({book}, ~loans) and fine = (today - ~loans(book).due) * dailyFine', () => {
    test.for([
      {
        given: { book: 83, today: 1000001, '~loans': new Map([[10, { member: 5268, due: 0 }], [13, { member: 5268, due: 3236 }], [61, { member: 170823, due: 193 }], [83, { member: 80, due: 1000000 }], [84, { member: 5268, due: 21 }]]), members: new Set([48, 79, 80, 5268, 170823]) },
        expected: { fine: 20, loans: new Map([[10, { member: 5268, due: 0 }], [13, { member: 5268, due: 3236 }], [61, { member: 170823, due: 193 }], [84, { member: 5268, due: 21 }]]) },
      },
      {
        given: { book: 1751, today: 1, '~loans': new Map([[1751, { member: 23, due: 0 }]]), members: new Set([23, 24, 25, 30]) },
        expected: { fine: 20, loans: new Map() },
      },
      {
        given: { book: 83, today: 1000001, '~loans': new Map([[7, { member: 42, due: 500 }], [10, { member: 5268, due: 0 }], [13, { member: 5268, due: 3236 }], [61, { member: 170823, due: 193 }], [83, { member: 80, due: 1000000 }], [84, { member: 42, due: 21 }]]), members: new Set([42, 48, 80, 5268, 170823]) },
        expected: { fine: 20, loans: new Map([[7, { member: 42, due: 500 }], [10, { member: 5268, due: 0 }], [13, { member: 5268, due: 3236 }], [61, { member: 170823, due: 193 }], [84, { member: 42, due: 21 }]]) },
      },
      {
        given: { book: 7, today: 32, '~loans': new Map([[1, { member: 8, due: 2 }], [2, { member: 7, due: 726 }], [7, { member: 78231, due: 15 }], [10, { member: 27, due: 499 }], [19, { member: 15, due: 1000 }], [24, { member: 46, due: 5 }], [46, { member: 42, due: 780 }], [50, { member: 7, due: 853 }], [66, { member: 634, due: 0 }], [70, { member: 46, due: 7 }], [77, { member: 265650, due: 550 }], [82, { member: 5, due: 501 }], [94, { member: 634, due: 761 }], [95, { member: 1, due: 207853 }], [101, { member: 7, due: 839 }], [7507, { member: 42, due: 6 }]]), members: new Set([1, 5, 7, 8, 15, 27, 42, 46, 634, 78231, 265650]) },
        expected: { fine: 340, loans: new Map([[1, { member: 8, due: 2 }], [2, { member: 7, due: 726 }], [10, { member: 27, due: 499 }], [19, { member: 15, due: 1000 }], [24, { member: 46, due: 5 }], [46, { member: 42, due: 780 }], [50, { member: 7, due: 853 }], [66, { member: 634, due: 0 }], [70, { member: 46, due: 7 }], [77, { member: 265650, due: 550 }], [82, { member: 5, due: 501 }], [94, { member: 634, due: 761 }], [95, { member: 1, due: 207853 }], [101, { member: 7, due: 839 }], [7507, { member: 42, due: 6 }]]) },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });

  describe('S3: when (today - ~loans(book).due) * dailyFine >= maxFine then loans = domrb({book}, ~loans) and fine = maxFine', () => {
    test.for([
      {
        given: { book: 11, today: 21326, '~loans': new Map([[1, { member: 4, due: 13 }], [11, { member: 68, due: 499 }], [12, { member: 68, due: 8 }], [28, { member: 17, due: 428 }], [67, { member: 1, due: 759 }], [400, { member: 41, due: 6 }], [10163, { member: 1, due: 3 }], [253445, { member: 1, due: 21318 }], [253471, { member: 68, due: 592 }]]), members: new Set([1, 4, 17, 41, 45, 68]) },
        expected: { fine: 500, loans: new Map([[1, { member: 4, due: 13 }], [12, { member: 68, due: 8 }], [28, { member: 17, due: 428 }], [67, { member: 1, due: 759 }], [400, { member: 41, due: 6 }], [10163, { member: 1, due: 3 }], [253445, { member: 1, due: 21318 }], [253471, { member: 68, due: 592 }]]) },
      },
      {
        given: { book: 1, today: 361, '~loans': new Map([[1, { member: 35, due: 0 }], [8, { member: 34, due: 1600 }], [542756, { member: 34, due: 1 }]]), members: new Set([34, 35]) },
        expected: { fine: 500, loans: new Map([[8, { member: 34, due: 1600 }], [542756, { member: 34, due: 1 }]]) },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });
});

describe('Overdue', () => {
  const run = bind(specification, 'SYSTEM_Library.Overdue', implementation);

  describe('S1: when true then debtors = {loans(b).member | b: dom(loans) & loans(b).due < today}', () => {
    test.for([
      { given: { today: 13664, loans: new Map(), members: new Set([94]) }, expected: { debtors: new Set() } },
      {
        given: { today: 68, loans: new Map([[1, { member: 101, due: 72 }], [4, { member: 1, due: 0 }], [49, { member: 34, due: 36 }], [62, { member: 1, due: 98 }], [100, { member: 45, due: 68 }], [101, { member: 1, due: 57 }], [3871, { member: 41, due: 0 }], [1000000, { member: 11, due: 14638 }]]), members: new Set([1, 11, 27, 29, 31, 34, 35, 38, 41, 44, 45, 87, 101, 151313]) },
        expected: { debtors: new Set([1, 34, 41]) },
      },
      {
        given: { today: 47, loans: new Map([[3, { member: 1, due: 46 }], [4, { member: 374, due: 67 }]]), members: new Set([1, 6, 374, 535, 537, 539, 544, 545, 546, 549, 551, 554, 555, 556, 562, 563, 569, 570]) },
        expected: { debtors: new Set([1]) },
      },
      {
        given: { today: 7986, loans: new Map([[1, { member: 1, due: 74 }], [4, { member: 556, due: 104 }], [9, { member: 4, due: 86 }], [93, { member: 537, due: 3 }], [306, { member: 7, due: 17 }], [1481, { member: 101, due: 36 }]]), members: new Set([1, 2, 4, 7, 101, 537, 556]) },
        expected: { debtors: new Set([1, 4, 7, 101, 537, 556]) },
      },
      {
        given: { today: 0, loans: new Map([[54, { member: 11, due: 0 }]]), members: new Set([11, 12]) },
        expected: { debtors: new Set() },
      },
      {
        given: { today: 38, loans: new Map([[4, { member: 537, due: 0 }], [5, { member: 101, due: 79 }], [9, { member: 101, due: 78 }], [43, { member: 3, due: 37 }]]), members: new Set([3, 6, 7, 100, 101, 537, 551, 554, 556, 569]) },
        expected: { debtors: new Set([3, 537]) },
      },
      {
        given: { today: 99, loans: new Map([[25, { member: 7, due: 0 }], [108, { member: 72, due: 100 }]]), members: new Set([4, 7, 35, 72]) },
        expected: { debtors: new Set([7]) },
      },
      {
        given: { today: 1, loans: new Map([[1, { member: 101, due: 72 }], [4, { member: 1, due: 0 }], [49, { member: 34, due: 36 }], [62, { member: 1, due: 98 }], [100, { member: 45, due: 68 }], [101, { member: 1, due: 57 }], [3871, { member: 41, due: 1000000 }], [1000000, { member: 11, due: 1 }]]), members: new Set([1, 11, 29, 31, 34, 41, 44, 45, 65, 76, 87, 101]) },
        expected: { debtors: new Set([1]) },
      },
      {
        given: { today: 132, loans: new Map([[84, { member: 3914, due: 86 }], [88, { member: 223474, due: 131 }], [89, { member: 3913, due: 2514 }]]), members: new Set([2, 1186, 3913, 3914, 223474]) },
        expected: { debtors: new Set([3914, 223474]) },
      },
      {
        given: { today: 9, loans: new Map([[7, { member: 559, due: 9 }]]), members: new Set([5, 6, 9, 32, 42, 54, 70, 559]) },
        expected: { debtors: new Set() },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });
});
