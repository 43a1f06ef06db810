// Written by `vibrato generate` with seed 1. Generate it again when the specification changes.
// `run` calls the implementation, and its verdict is 'pass' if the result meets the defining condition.
// A case has an `expected` value only where the specification allows no other. `~name` is a store before the call.
import { describe, expect, test } from 'vitest';
import { assertUpToDate, bind, loadSpecification } from 'vibrato/runtime';
import * as implementation from '../specs/library/library.ts';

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

test('the suite is up to date with its specification', ({ skip }) => {
  const files = [new URL('../specs/library/library.sofl', import.meta.url)];
  const command = 'npx vibrato generate ../specs/library/library.sofl --format vitest --impl ../specs/library/library.ts --cases 30';
  assertUpToDate(specification, files, command, skip);
});

describe('Borrow', () => {
  const run = bind(specification, 'SYSTEM_Library.Borrow', implementation);

  describe('S1: when member notin members then answer = <NotAMember> and loans = ~loans', () => {
    test.for([
      {
        given: { member: 72, book: 31, today: 0, members: new Set([43, 46, 49, 55, 56, 57, 60, 63]), '~loans': new Map() },
        expected: { answer: 'NotAMember', loans: new Map() },
      },
      {
        given: { member: 18, book: 80, today: 64, members: new Set([1, 5, 7, 17, 21, 31, 46, 47, 73, 82, 13135, 13152]), '~loans': new Map([[9, { member: 46, due: 36329 }], [80, { member: 31, due: 34 }], [97, { member: 47, due: 0 }], [168, { member: 46, due: 15 }], [558, { member: 46, due: 0 }]]) },
        expected: { answer: 'NotAMember', loans: new Map([[9, { member: 46, due: 36329 }], [80, { member: 31, due: 34 }], [97, { member: 47, due: 0 }], [168, { member: 46, due: 15 }], [558, { member: 46, due: 0 }]]) },
      },
      {
        given: { member: 16, book: 1, today: 3544, members: new Set([3, 6, 17, 18, 31, 76]), '~loans': new Map([[2, { member: 31, due: 6 }], [18, { member: 31, due: 3 }]]) },
        expected: { answer: 'NotAMember', loans: new Map([[2, { member: 31, due: 6 }], [18, { member: 31, due: 3 }]]) },
      },
      {
        given: { member: 6, book: 17, today: 61, members: new Set([10, 24, 26, 35, 38, 43, 44, 62, 64, 97, 100, 115, 116, 121, 129, 140, 143]), '~loans': new Map([[13, { member: 43, due: 34 }], [31, { member: 38, due: 93 }], [33, { member: 140, due: 27 }], [37, { member: 143, due: 14 }], [44, { member: 62, due: 129 }], [68, { member: 121, due: 46 }], [83, { member: 24, due: 36 }], [89, { member: 24, due: 57 }], [98, { member: 62, due: 93 }], [100, { member: 143, due: 121 }], [101, { member: 10, due: 103 }], [102, { member: 100, due: 102 }], [104, { member: 35, due: 26 }], [119, { member: 116, due: 114 }], [123, { member: 24, due: 66 }], [128, { member: 10, due: 137 }], [132, { member: 100, due: 26 }]]) },
        expected: { answer: 'NotAMember', loans: new Map([[13, { member: 43, due: 34 }], [31, { member: 38, due: 93 }], [33, { member: 140, due: 27 }], [37, { member: 143, due: 14 }], [44, { member: 62, due: 129 }], [68, { member: 121, due: 46 }], [83, { member: 24, due: 36 }], [89, { member: 24, due: 57 }], [98, { member: 62, due: 93 }], [100, { member: 143, due: 121 }], [101, { member: 10, due: 103 }], [102, { member: 100, due: 102 }], [104, { member: 35, due: 26 }], [119, { member: 116, due: 114 }], [123, { member: 24, due: 66 }], [128, { member: 10, due: 137 }], [132, { member: 100, due: 26 }]]) },
      },
      {
        given: { member: 8, book: 1310, today: 263, members: new Set([1]), '~loans': new Map([[5, { member: 1, due: 778 }], [20, { member: 1, due: 55 }], [94, { member: 1, due: 60 }]]) },
        expected: { answer: 'NotAMember', loans: new Map([[5, { member: 1, due: 778 }], [20, { member: 1, due: 55 }], [94, { member: 1, due: 60 }]]) },
      },
      {
        given: { member: 142, book: 17, today: 34, members: new Set([10, 24, 26, 35, 38, 43, 44, 62, 64, 97, 100, 115, 116, 121, 129, 140, 143]), '~loans': new Map([[13, { member: 43, due: 34 }], [31, { member: 38, due: 93 }], [33, { member: 140, due: 27 }], [37, { member: 143, due: 14 }], [44, { member: 62, due: 129 }], [68, { member: 121, due: 46 }], [83, { member: 24, due: 36 }], [89, { member: 24, due: 57 }], [98, { member: 62, due: 93 }], [100, { member: 143, due: 121 }], [101, { member: 10, due: 103 }], [102, { member: 100, due: 102 }], [104, { member: 35, due: 26 }], [119, { member: 116, due: 114 }], [123, { member: 24, due: 66 }], [128, { member: 10, due: 137 }], [132, { member: 100, due: 26 }]]) },
        expected: { answer: 'NotAMember', loans: new Map([[13, { member: 43, due: 34 }], [31, { member: 38, due: 93 }], [33, { member: 140, due: 27 }], [37, { member: 143, due: 14 }], [44, { member: 62, due: 129 }], [68, { member: 121, due: 46 }], [83, { member: 24, due: 36 }], [89, { member: 24, due: 57 }], [98, { member: 62, due: 93 }], [100, { member: 143, due: 121 }], [101, { member: 10, due: 103 }], [102, { member: 100, due: 102 }], [104, { member: 35, due: 26 }], [119, { member: 116, due: 114 }], [123, { member: 24, due: 66 }], [128, { member: 10, due: 137 }], [132, { member: 100, due: 26 }]]) },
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
        given: { member: 46, book: 4, today: 7, members: new Set([1, 10, 45, 46, 79]), '~loans': new Map([[4, { member: 46, due: 4 }], [9, { member: 46, due: 36311 }], [30, { member: 46, due: 0 }], [36312, { member: 1, due: 0 }]]) },
        expected: { answer: 'OnLoan', loans: new Map([[4, { member: 46, due: 4 }], [9, { member: 46, due: 36311 }], [30, { member: 46, due: 0 }], [36312, { member: 1, due: 0 }]]) },
      },
      {
        given: { member: 73, book: 83, today: 15, members: new Set([1, 3, 5, 7, 17, 21, 31, 46, 47, 73, 82]), '~loans': new Map([[5, { member: 7, due: 0 }], [9, { member: 46, due: 36329 }], [83, { member: 3, due: 100 }], [97, { member: 47, due: 0 }], [168, { member: 46, due: 15 }], [558, { member: 46, due: 0 }]]) },
        expected: { answer: 'OnLoan', loans: new Map([[5, { member: 7, due: 0 }], [9, { member: 46, due: 36329 }], [83, { member: 3, due: 100 }], [97, { member: 47, due: 0 }], [168, { member: 46, due: 15 }], [558, { member: 46, due: 0 }]]) },
      },
      {
        given: { member: 13, book: 11, today: 1, members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]), '~loans': new Map([[1, { member: 3, due: 2 }], [2, { member: 5, due: 2 }], [3, { member: 4, due: 0 }], [4, { member: 7, due: 0 }], [5, { member: 8, due: 3 }], [6, { member: 9, due: 1 }], [7, { member: 10, due: 1 }], [8, { member: 10, due: 0 }], [9, { member: 10, due: 3 }], [10, { member: 11, due: 3 }], [11, { member: 13, due: 0 }], [12, { member: 2, due: 3 }], [13, { member: 1, due: 2 }]]) },
        expected: { answer: 'OnLoan', loans: new Map([[1, { member: 3, due: 2 }], [2, { member: 5, due: 2 }], [3, { member: 4, due: 0 }], [4, { member: 7, due: 0 }], [5, { member: 8, due: 3 }], [6, { member: 9, due: 1 }], [7, { member: 10, due: 1 }], [8, { member: 10, due: 0 }], [9, { member: 10, due: 3 }], [10, { member: 11, due: 3 }], [11, { member: 13, due: 0 }], [12, { member: 2, due: 3 }], [13, { member: 1, due: 2 }]]) },
      },
      {
        given: { member: 8, book: 4, today: 24, members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33]), '~loans': new Map([[1, { member: 25, due: 9 }], [2, { member: 10, due: 2 }], [3, { member: 8, due: 25 }], [4, { member: 11, due: 25 }], [5, { member: 27, due: 7 }], [6, { member: 26, due: 28 }], [7, { member: 28, due: 20 }], [8, { member: 20, due: 10 }], [9, { member: 15, due: 36 }], [10, { member: 6, due: 40 }], [11, { member: 31, due: 24 }], [12, { member: 5, due: 12 }], [13, { member: 21, due: 1 }], [14, { member: 12, due: 20 }], [15, { member: 13, due: 12 }], [16, { member: 30, due: 37 }], [17, { member: 4, due: 22 }], [18, { member: 18, due: 30 }], [19, { member: 22, due: 6 }], [20, { member: 33, due: 35 }], [21, { member: 16, due: 34 }], [22, { member: 1, due: 30 }], [23, { member: 29, due: 30 }], [24, { member: 2, due: 1 }], [25, { member: 19, due: 39 }], [26, { member: 23, due: 29 }], [27, { member: 9, due: 3 }], [28, { member: 17, due: 6 }], [29, { member: 24, due: 13 }], [30, { member: 3, due: 1 }], [31, { member: 14, due: 21 }], [32, { member: 7, due: 10 }], [33, { member: 32, due: 0 }], [102, { member: 12, due: 45 }]]) },
        expected: { answer: 'OnLoan', loans: new Map([[1, { member: 25, due: 9 }], [2, { member: 10, due: 2 }], [3, { member: 8, due: 25 }], [4, { member: 11, due: 25 }], [5, { member: 27, due: 7 }], [6, { member: 26, due: 28 }], [7, { member: 28, due: 20 }], [8, { member: 20, due: 10 }], [9, { member: 15, due: 36 }], [10, { member: 6, due: 40 }], [11, { member: 31, due: 24 }], [12, { member: 5, due: 12 }], [13, { member: 21, due: 1 }], [14, { member: 12, due: 20 }], [15, { member: 13, due: 12 }], [16, { member: 30, due: 37 }], [17, { member: 4, due: 22 }], [18, { member: 18, due: 30 }], [19, { member: 22, due: 6 }], [20, { member: 33, due: 35 }], [21, { member: 16, due: 34 }], [22, { member: 1, due: 30 }], [23, { member: 29, due: 30 }], [24, { member: 2, due: 1 }], [25, { member: 19, due: 39 }], [26, { member: 23, due: 29 }], [27, { member: 9, due: 3 }], [28, { member: 17, due: 6 }], [29, { member: 24, due: 13 }], [30, { member: 3, due: 1 }], [31, { member: 14, due: 21 }], [32, { member: 7, due: 10 }], [33, { member: 32, due: 0 }], [102, { member: 12, due: 45 }]]) },
      },
      {
        given: { member: 1, book: 101, today: 101, members: new Set([1, 7, 283179]), '~loans': new Map([[101, { member: 1, due: 0 }]]) },
        expected: { answer: 'OnLoan', loans: new Map([[101, { member: 1, due: 0 }]]) },
      },
      {
        given: { member: 6, book: 16, today: 6, members: new Set([3, 6, 7, 9, 12, 20, 21, 29]), '~loans': new Map([[2, { member: 29, due: 29 }], [7, { member: 6, due: 24 }], [9, { member: 12, due: 24 }], [11, { member: 6, due: 24 }], [15, { member: 6, due: 20 }], [16, { member: 7, due: 5 }], [32, { member: 7, due: 11 }], [66, { member: 20, due: 0 }]]) },
        expected: { answer: 'OnLoan', loans: new Map([[2, { member: 29, due: 29 }], [7, { member: 6, due: 24 }], [9, { member: 12, due: 24 }], [11, { member: 6, due: 24 }], [15, { member: 6, due: 20 }], [16, { member: 7, due: 5 }], [32, { member: 7, due: 11 }], [66, { member: 20, due: 0 }]]) },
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
        given: { member: 46, book: 4, today: 5, members: new Set([1, 21, 31, 43, 46, 79]), '~loans': new Map([[9, { member: 46, due: 36311 }], [168, { member: 46, due: 15 }], [3863, { member: 46, due: 0 }], [36312, { member: 1, due: 0 }]]) },
        expected: { answer: 'TooMany', loans: new Map([[9, { member: 46, due: 36311 }], [168, { member: 46, due: 15 }], [3863, { member: 46, due: 0 }], [36312, { member: 1, due: 0 }]]) },
      },
      {
        given: { member: 1172, book: 8, today: 15150, members: new Set([4, 8, 9, 1172]), '~loans': new Map([[1, { member: 9, due: 45 }], [9, { member: 1172, due: 5 }], [40, { member: 1172, due: 8 }], [45, { member: 1172, due: 952033 }], [391, { member: 8, due: 52 }]]) },
        expected: { answer: 'TooMany', loans: new Map([[1, { member: 9, due: 45 }], [9, { member: 1172, due: 5 }], [40, { member: 1172, due: 8 }], [45, { member: 1172, due: 952033 }], [391, { member: 8, due: 52 }]]) },
      },
      {
        given: { member: 46, book: 6, today: 664, members: new Set([1, 5, 9, 21, 31, 43, 46, 79, 82]), '~loans': new Map([[9, { member: 46, due: 36311 }], [168, { member: 46, due: 15 }], [3863, { member: 46, due: 93 }]]) },
        expected: { answer: 'TooMany', loans: new Map([[9, { member: 46, due: 36311 }], [168, { member: 46, due: 15 }], [3863, { member: 46, due: 93 }]]) },
      },
      {
        given: { member: 379, book: 91, today: 10, members: new Set([60, 88, 126, 132, 134, 139, 260, 308, 379]), '~loans': new Map([[6, { member: 60, due: 128 }], [124, { member: 88, due: 295 }], [133, { member: 379, due: 213 }], [186, { member: 379, due: 354 }], [239, { member: 132, due: 9 }], [298, { member: 134, due: 86 }], [304, { member: 379, due: 218 }], [308, { member: 88, due: 253 }], [362, { member: 260, due: 9 }]]) },
        expected: { answer: 'TooMany', loans: new Map([[6, { member: 60, due: 128 }], [124, { member: 88, due: 295 }], [133, { member: 379, due: 213 }], [186, { member: 379, due: 354 }], [239, { member: 132, due: 9 }], [298, { member: 134, due: 86 }], [304, { member: 379, due: 218 }], [308, { member: 88, due: 253 }], [362, { member: 260, due: 9 }]]) },
      },
      {
        given: { member: 46, book: 559, today: 4, members: new Set([1, 3, 5, 7, 17, 24, 31, 36, 46, 47, 73, 82]), '~loans': new Map([[5, { member: 7, due: 0 }], [9, { member: 46, due: 36329 }], [97, { member: 47, due: 0 }], [168, { member: 46, due: 15 }], [558, { member: 46, due: 0 }]]) },
        expected: { answer: 'TooMany', loans: new Map([[5, { member: 7, due: 0 }], [9, { member: 46, due: 36329 }], [97, { member: 47, due: 0 }], [168, { member: 46, due: 15 }], [558, { member: 46, due: 0 }]]) },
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
        given: { member: 2, book: 2, today: 3, members: new Set([1, 2, 5]), '~loans': new Map([[3, { member: 5, due: 98 }], [11, { member: 2, due: 535310 }], [12, { member: 1, due: 2 }], [39, { member: 1, due: 29 }], [42, { member: 2, due: 91 }]]) },
        expected: { answer: 'Lent', loans: new Map([[2, { member: 2, due: 24 }], [3, { member: 5, due: 98 }], [11, { member: 2, due: 535310 }], [12, { member: 1, due: 2 }], [39, { member: 1, due: 29 }], [42, { member: 2, due: 91 }]]) },
      },
      {
        given: { member: 1, book: 95, today: 9, members: new Set([1, 5, 6, 17, 21, 31, 46, 47, 73, 82]), '~loans': new Map([[9, { member: 46, due: 36311 }], [97, { member: 47, due: 0 }], [168, { member: 46, due: 15 }], [558, { member: 46, due: 0 }]]) },
        expected: { answer: 'Lent', loans: new Map([[9, { member: 46, due: 36311 }], [95, { member: 1, due: 30 }], [97, { member: 47, due: 0 }], [168, { member: 46, due: 15 }], [558, { member: 46, due: 0 }]]) },
      },
      {
        given: { member: 95, book: 9, today: 91, members: new Set([1, 95]), '~loans': new Map([[79, { member: 95, due: 100 }], [85, { member: 1, due: 30 }]]) },
        expected: { answer: 'Lent', loans: new Map([[9, { member: 95, due: 112 }], [79, { member: 95, due: 100 }], [85, { member: 1, due: 30 }]]) },
      },
      {
        given: { member: 5, book: 3052, today: 1, members: new Set([1, 2, 3, 4, 5]), '~loans': new Map([[2, { member: 3, due: 17 }]]) },
        expected: { answer: 'Lent', loans: new Map([[2, { member: 3, due: 17 }], [3052, { member: 5, due: 22 }]]) },
      },
      {
        given: { member: 95, book: 41, today: 12, members: new Set([95]), '~loans': new Map([[79, { member: 95, due: 100 }], [85, { member: 95, due: 30 }]]) },
        expected: { answer: 'Lent', loans: new Map([[41, { member: 95, due: 33 }], [79, { member: 95, due: 100 }], [85, { member: 95, due: 30 }]]) },
      },
      {
        given: { member: 31, book: 10, today: 31, members: new Set([25, 31, 41, 63, 68, 95, 950589]), '~loans': new Map() },
        expected: { answer: 'Lent', loans: new Map([[10, { member: 31, due: 52 }]]) },
      },
      {
        given: { member: 27, book: 3, today: 0, members: new Set([2, 20, 23, 24, 25, 26, 27, 46, 81, 85, 639836]), '~loans': new Map([[1, { member: 23, due: 25 }], [4, { member: 27, due: 25 }], [6, { member: 23, due: 4 }], [7, { member: 24, due: 17 }], [10, { member: 27, due: 7 }], [15, { member: 2, due: 15 }], [31, { member: 23, due: 2 }]]) },
        expected: { answer: 'Lent', loans: new Map([[1, { member: 23, due: 25 }], [3, { member: 27, due: 21 }], [4, { member: 27, due: 25 }], [6, { member: 23, due: 4 }], [7, { member: 24, due: 17 }], [10, { member: 27, due: 7 }], [15, { member: 2, due: 15 }], [31, { member: 23, due: 2 }]]) },
      },
      {
        given: { member: 12, book: 102, today: 24, members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33]), '~loans': new Map([[1, { member: 25, due: 9 }], [2, { member: 10, due: 2 }], [3, { member: 8, due: 25 }], [4, { member: 11, due: 25 }], [5, { member: 27, due: 7 }], [6, { member: 26, due: 28 }], [7, { member: 28, due: 20 }], [8, { member: 20, due: 10 }], [9, { member: 15, due: 36 }], [10, { member: 6, due: 40 }], [11, { member: 31, due: 24 }], [12, { member: 5, due: 12 }], [13, { member: 21, due: 1 }], [14, { member: 12, due: 20 }], [15, { member: 13, due: 12 }], [16, { member: 30, due: 37 }], [17, { member: 4, due: 22 }], [18, { member: 18, due: 30 }], [19, { member: 22, due: 6 }], [20, { member: 33, due: 35 }], [21, { member: 16, due: 34 }], [22, { member: 1, due: 30 }], [23, { member: 29, due: 30 }], [24, { member: 2, due: 1 }], [25, { member: 19, due: 39 }], [26, { member: 23, due: 29 }], [27, { member: 9, due: 3 }], [28, { member: 17, due: 6 }], [29, { member: 24, due: 13 }], [30, { member: 3, due: 1 }], [31, { member: 14, due: 21 }], [32, { member: 7, due: 10 }], [33, { member: 32, due: 0 }]]) },
        expected: { answer: 'Lent', loans: new Map([[1, { member: 25, due: 9 }], [2, { member: 10, due: 2 }], [3, { member: 8, due: 25 }], [4, { member: 11, due: 25 }], [5, { member: 27, due: 7 }], [6, { member: 26, due: 28 }], [7, { member: 28, due: 20 }], [8, { member: 20, due: 10 }], [9, { member: 15, due: 36 }], [10, { member: 6, due: 40 }], [11, { member: 31, due: 24 }], [12, { member: 5, due: 12 }], [13, { member: 21, due: 1 }], [14, { member: 12, due: 20 }], [15, { member: 13, due: 12 }], [16, { member: 30, due: 37 }], [17, { member: 4, due: 22 }], [18, { member: 18, due: 30 }], [19, { member: 22, due: 6 }], [20, { member: 33, due: 35 }], [21, { member: 16, due: 34 }], [22, { member: 1, due: 30 }], [23, { member: 29, due: 30 }], [24, { member: 2, due: 1 }], [25, { member: 19, due: 39 }], [26, { member: 23, due: 29 }], [27, { member: 9, due: 3 }], [28, { member: 17, due: 6 }], [29, { member: 24, due: 13 }], [30, { member: 3, due: 1 }], [31, { member: 14, due: 21 }], [32, { member: 7, due: 10 }], [33, { member: 32, due: 0 }], [102, { member: 12, due: 45 }]]) },
      },
      {
        given: { member: 110, book: 14, today: 99, members: new Set([6, 11, 13, 24, 37, 99, 110, 115, 122]), '~loans': new Map([[1, { member: 110, due: 11 }], [8, { member: 115, due: 70 }], [24, { member: 115, due: 0 }], [66, { member: 11, due: 11 }], [70, { member: 99, due: 165603 }], [123, { member: 99, due: 56 }], [162, { member: 122, due: 100 }], [163, { member: 13, due: 1000000 }], [28245, { member: 37, due: 22 }], [623084, { member: 122, due: 51 }]]) },
        expected: { answer: 'Lent', loans: new Map([[1, { member: 110, due: 11 }], [8, { member: 115, due: 70 }], [14, { member: 110, due: 120 }], [24, { member: 115, due: 0 }], [66, { member: 11, due: 11 }], [70, { member: 99, due: 165603 }], [123, { member: 99, due: 56 }], [162, { member: 122, due: 100 }], [163, { member: 13, due: 1000000 }], [28245, { member: 37, due: 22 }], [623084, { member: 122, due: 51 }]]) },
      },
      {
        given: { member: 18121, book: 233143, today: 233143, members: new Set([6, 72, 18120, 18121, 18122]), '~loans': new Map([[1, { member: 18122, due: 5 }], [5, { member: 72, due: 56512 }], [66, { member: 18121, due: 17 }], [555, { member: 18120, due: 95 }], [1679, { member: 18121, due: 3870 }]]) },
        expected: { answer: 'Lent', loans: new Map([[1, { member: 18122, due: 5 }], [5, { member: 72, due: 56512 }], [66, { member: 18121, due: 17 }], [555, { member: 18120, due: 95 }], [1679, { member: 18121, due: 3870 }], [233143, { member: 18121, due: 233164 }]]) },
      },
      {
        given: { member: 100, book: 17, today: 61, members: new Set([10, 24, 26, 35, 38, 43, 44, 62, 64, 97, 100, 115, 116, 121, 129, 140, 143]), '~loans': new Map([[13, { member: 43, due: 34 }], [31, { member: 38, due: 93 }], [33, { member: 140, due: 27 }], [37, { member: 143, due: 14 }], [44, { member: 62, due: 129 }], [68, { member: 121, due: 46 }], [83, { member: 24, due: 36 }], [89, { member: 24, due: 57 }], [98, { member: 62, due: 93 }], [100, { member: 143, due: 121 }], [101, { member: 10, due: 103 }], [102, { member: 100, due: 102 }], [104, { member: 35, due: 26 }], [119, { member: 116, due: 114 }], [123, { member: 24, due: 66 }], [128, { member: 10, due: 137 }], [132, { member: 100, due: 26 }]]) },
        expected: { answer: 'Lent', loans: new Map([[13, { member: 43, due: 34 }], [17, { member: 100, due: 82 }], [31, { member: 38, due: 93 }], [33, { member: 140, due: 27 }], [37, { member: 143, due: 14 }], [44, { member: 62, due: 129 }], [68, { member: 121, due: 46 }], [83, { member: 24, due: 36 }], [89, { member: 24, due: 57 }], [98, { member: 62, due: 93 }], [100, { member: 143, due: 121 }], [101, { member: 10, due: 103 }], [102, { member: 100, due: 102 }], [104, { member: 35, due: 26 }], [119, { member: 116, due: 114 }], [123, { member: 24, due: 66 }], [128, { member: 10, due: 137 }], [132, { member: 100, due: 26 }]]) },
      },
      {
        given: { member: 100, book: 17, today: 34, members: new Set([10, 24, 26, 35, 38, 43, 44, 62, 64, 97, 100, 115, 116, 121, 129, 140, 143]), '~loans': new Map([[13, { member: 43, due: 34 }], [31, { member: 38, due: 93 }], [33, { member: 140, due: 27 }], [37, { member: 143, due: 14 }], [44, { member: 62, due: 129 }], [68, { member: 121, due: 46 }], [83, { member: 24, due: 36 }], [89, { member: 24, due: 57 }], [98, { member: 62, due: 93 }], [100, { member: 143, due: 121 }], [101, { member: 10, due: 103 }], [102, { member: 100, due: 102 }], [104, { member: 35, due: 26 }], [119, { member: 116, due: 114 }], [123, { member: 24, due: 66 }], [128, { member: 10, due: 137 }], [132, { member: 100, due: 26 }]]) },
        expected: { answer: 'Lent', loans: new Map([[13, { member: 43, due: 34 }], [17, { member: 100, due: 55 }], [31, { member: 38, due: 93 }], [33, { member: 140, due: 27 }], [37, { member: 143, due: 14 }], [44, { member: 62, due: 129 }], [68, { member: 121, due: 46 }], [83, { member: 24, due: 36 }], [89, { member: 24, due: 57 }], [98, { member: 62, due: 93 }], [100, { member: 143, due: 121 }], [101, { member: 10, due: 103 }], [102, { member: 100, due: 102 }], [104, { member: 35, due: 26 }], [119, { member: 116, due: 114 }], [123, { member: 24, due: 66 }], [128, { member: 10, due: 137 }], [132, { member: 100, due: 26 }]]) },
      },
      {
        given: { member: 3, book: 292319, today: 18, members: new Set([3, 6, 17, 18, 31, 63, 76, 432]), '~loans': new Map([[2, { member: 3, due: 6 }], [18, { member: 31, due: 3 }], [108, { member: 3, due: 57 }]]) },
        expected: { answer: 'Lent', loans: new Map([[2, { member: 3, due: 6 }], [18, { member: 31, due: 3 }], [108, { member: 3, due: 57 }], [292319, { member: 3, due: 39 }]]) },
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
        given: { book: 11, today: 5, '~loans': new Map([[3, { member: 6, due: 0 }], [4, { member: 8, due: 4 }], [5, { member: 9, due: 11 }], [6, { member: 9, due: 0 }], [7, { member: 8, due: 10 }], [11, { member: 9, due: 6 }], [12, { member: 6, due: 11 }]]), members: new Set([5, 6, 8, 9, 11, 12, 16, 322540]) },
        expected: { fine: 0, loans: new Map([[3, { member: 6, due: 0 }], [4, { member: 8, due: 4 }], [5, { member: 9, due: 11 }], [6, { member: 9, due: 0 }], [7, { member: 8, due: 10 }], [12, { member: 6, due: 11 }]]) },
      },
      {
        given: { book: 13, today: 741, '~loans': new Map([[2, { member: 81, due: 434 }], [13, { member: 5268, due: 742 }], [20, { member: 339, due: 511 }], [83, { member: 80, due: 1000000 }], [2401, { member: 5268, due: 0 }]]), members: new Set([9, 23, 80, 81, 339, 5268]) },
        expected: { fine: 0, loans: new Map([[2, { member: 81, due: 434 }], [20, { member: 339, due: 511 }], [83, { member: 80, due: 1000000 }], [2401, { member: 5268, due: 0 }]]) },
      },
      {
        given: { book: 101, today: 0, '~loans': new Map([[1, { member: 8, due: 1 }], [5, { member: 7, due: 0 }], [6, { member: 27, due: 4 }], [7, { member: 78231, due: 220 }], [10, { member: 27, due: 3 }], [11, { member: 7, due: 0 }], [13, { member: 2, due: 213 }], [23, { member: 5, due: 114 }], [39, { member: 7, due: 0 }], [46, { member: 42, due: 53004 }], [66, { member: 634, due: 65 }], [69, { member: 15, due: 0 }], [71, { member: 46, due: 0 }], [78, { member: 27, due: 853 }], [82, { member: 15, due: 432 }], [95, { member: 42, due: 642 }], [101, { member: 96, due: 738 }], [7507, { member: 42, due: 0 }]]), members: new Set([2, 5, 7, 8, 12, 15, 26, 27, 42, 46, 47, 96, 634, 9735, 78231]) },
        expected: { fine: 0, loans: new Map([[1, { member: 8, due: 1 }], [5, { member: 7, due: 0 }], [6, { member: 27, due: 4 }], [7, { member: 78231, due: 220 }], [10, { member: 27, due: 3 }], [11, { member: 7, due: 0 }], [13, { member: 2, due: 213 }], [23, { member: 5, due: 114 }], [39, { member: 7, due: 0 }], [46, { member: 42, due: 53004 }], [66, { member: 634, due: 65 }], [69, { member: 15, due: 0 }], [71, { member: 46, due: 0 }], [78, { member: 27, due: 853 }], [82, { member: 15, due: 432 }], [95, { member: 42, due: 642 }], [7507, { member: 42, due: 0 }]]) },
      },
      {
        given: { book: 92, today: 1, '~loans': new Map([[3, { member: 78, due: 7 }], [7, { member: 3, due: 2 }], [9, { member: 7, due: 166 }], [17, { member: 58481, due: 375098 }], [64, { member: 78, due: 903 }], [71, { member: 58481, due: 215 }], [78, { member: 2, due: 500 }], [91, { member: 108135, due: 64 }], [92, { member: 1, due: 57 }], [541, { member: 78, due: 0 }]]), members: new Set([1, 2, 3, 7, 10, 44, 78, 200, 58481, 108135]) },
        expected: { fine: 0, loans: new Map([[3, { member: 78, due: 7 }], [7, { member: 3, due: 2 }], [9, { member: 7, due: 166 }], [17, { member: 58481, due: 375098 }], [64, { member: 78, due: 903 }], [71, { member: 58481, due: 215 }], [78, { member: 2, due: 500 }], [91, { member: 108135, due: 64 }], [541, { member: 78, due: 0 }]]) },
      },
      {
        given: { book: 5, today: 2, '~loans': new Map([[1, { member: 7, due: 1 }], [2, { member: 8, due: 4 }], [3, { member: 12, due: 5 }], [4, { member: 8, due: 2 }], [5, { member: 1, due: 10 }], [6, { member: 3, due: 12 }], [7, { member: 9, due: 1 }], [8, { member: 6, due: 0 }], [9, { member: 11, due: 0 }], [10, { member: 5, due: 12 }], [11, { member: 4, due: 7 }], [12, { member: 11, due: 3 }], [13, { member: 2, due: 11 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]) },
        expected: { fine: 0, loans: new Map([[1, { member: 7, due: 1 }], [2, { member: 8, due: 4 }], [3, { member: 12, due: 5 }], [4, { member: 8, due: 2 }], [6, { member: 3, due: 12 }], [7, { member: 9, due: 1 }], [8, { member: 6, due: 0 }], [9, { member: 11, due: 0 }], [10, { member: 5, due: 12 }], [11, { member: 4, due: 7 }], [12, { member: 11, due: 3 }], [13, { member: 2, due: 11 }]]) },
      },
      {
        given: { book: 9, today: 1, '~loans': new Map([[1, { member: 2, due: 2 }], [2, { member: 3, due: 3 }], [3, { member: 4, due: 4 }], [4, { member: 5, due: 5 }], [5, { member: 6, due: 6 }], [6, { member: 7, due: 7 }], [7, { member: 8, due: 8 }], [8, { member: 9, due: 0 }], [9, { member: 1, due: 1 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9]) },
        expected: { fine: 0, loans: new Map([[1, { member: 2, due: 2 }], [2, { member: 3, due: 3 }], [3, { member: 4, due: 4 }], [4, { member: 5, due: 5 }], [5, { member: 6, due: 6 }], [6, { member: 7, due: 7 }], [7, { member: 8, due: 8 }], [8, { member: 9, due: 0 }]]) },
      },
      {
        given: { book: 1, today: 1058, '~loans': new Map([[1, { member: 2585, due: 126538 }]]), members: new Set([2585]) },
        expected: { fine: 0, loans: new Map() },
      },
      {
        given: { book: 541621, today: 0, '~loans': new Map([[2, { member: 189185, due: 0 }], [11, { member: 80, due: 501 }], [33, { member: 92, due: 0 }], [541621, { member: 1, due: 0 }]]), members: new Set([1, 79, 80, 84, 88, 89, 92, 94, 189185]) },
        expected: { fine: 0, loans: new Map([[2, { member: 189185, due: 0 }], [11, { member: 80, due: 501 }], [33, { member: 92, due: 0 }]]) },
      },
      {
        given: { book: 7, today: 0, '~loans': new Map([[1, { member: 2, due: 2 }], [2, { member: 3, due: 3 }], [3, { member: 3, due: 3 }], [4, { member: 2, due: 1 }], [5, { member: 4, due: 0 }], [7, { member: 2, due: 2 }], [13, { member: 1, due: 2 }]]), members: new Set([1, 2, 3, 4, 5, 7, 8]) },
        expected: { fine: 0, loans: new Map([[1, { member: 2, due: 2 }], [2, { member: 3, due: 3 }], [3, { member: 3, due: 3 }], [4, { member: 2, due: 1 }], [5, { member: 4, due: 0 }], [13, { member: 1, due: 2 }]]) },
      },
      {
        given: { book: 15, today: 2, '~loans': new Map([[1, { member: 7, due: 6 }], [2, { member: 3, due: 10 }], [3, { member: 6, due: 3 }], [4, { member: 12, due: 1 }], [5, { member: 1, due: 11 }], [6, { member: 2, due: 14 }], [7, { member: 5, due: 13 }], [9, { member: 5, due: 14 }], [10, { member: 15, due: 0 }], [11, { member: 14, due: 13 }], [12, { member: 3, due: 0 }], [13, { member: 7, due: 8 }], [14, { member: 9, due: 2 }], [15, { member: 2, due: 2 }], [2861, { member: 2, due: 4 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]) },
        expected: { fine: 0, loans: new Map([[1, { member: 7, due: 6 }], [2, { member: 3, due: 10 }], [3, { member: 6, due: 3 }], [4, { member: 12, due: 1 }], [5, { member: 1, due: 11 }], [6, { member: 2, due: 14 }], [7, { member: 5, due: 13 }], [9, { member: 5, due: 14 }], [10, { member: 15, due: 0 }], [11, { member: 14, due: 13 }], [12, { member: 3, due: 0 }], [13, { member: 7, due: 8 }], [14, { member: 9, due: 2 }], [2861, { member: 2, due: 4 }]]) },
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
        given: { book: 8, today: 2, '~loans': new Map([[1, { member: 11, due: 25 }], [5, { member: 2, due: 23 }], [6, { member: 4, due: 688 }], [8, { member: 5, due: 0 }], [9, { member: 11, due: 504 }], [11, { member: 1, due: 1000 }], [12, { member: 2, due: 245 }], [20, { member: 11, due: 158 }], [34, { member: 5, due: 499 }], [61, { member: 1, due: 750 }], [63, { member: 2, due: 6 }], [84, { member: 4, due: 500 }], [95, { member: 1, due: 0 }]]), members: new Set([1, 2, 4, 5, 11, 64]) },
        expected: { fine: 40, loans: new Map([[1, { member: 11, due: 25 }], [5, { member: 2, due: 23 }], [6, { member: 4, due: 688 }], [9, { member: 11, due: 504 }], [11, { member: 1, due: 1000 }], [12, { member: 2, due: 245 }], [20, { member: 11, due: 158 }], [34, { member: 5, due: 499 }], [61, { member: 1, due: 750 }], [63, { member: 2, due: 6 }], [84, { member: 4, due: 500 }], [95, { member: 1, due: 0 }]]) },
      },
      {
        given: { book: 1751, today: 495, '~loans': new Map([[1751, { member: 165, due: 494 }]]), members: new Set([73, 165]) },
        expected: { fine: 20, loans: new Map() },
      },
      {
        given: { book: 12, today: 12, '~loans': new Map([[2, { member: 5, due: 6 }], [3, { member: 6, due: 0 }], [4, { member: 8, due: 4 }], [5, { member: 9, due: 11 }], [6, { member: 8, due: 0 }], [7, { member: 8, due: 10 }], [11, { member: 9, due: 6 }], [12, { member: 6, due: 11 }]]), members: new Set([5, 6, 8, 9, 12, 16, 13353]) },
        expected: { fine: 20, loans: new Map([[2, { member: 5, due: 6 }], [3, { member: 6, due: 0 }], [4, { member: 8, due: 4 }], [5, { member: 9, due: 11 }], [6, { member: 8, due: 0 }], [7, { member: 8, due: 10 }], [11, { member: 9, due: 6 }]]) },
      },
      {
        given: { book: 80, today: 4, '~loans': new Map([[2, { member: 5268, due: 210 }], [13, { member: 5268, due: 34 }], [20, { member: 339, due: 511 }], [80, { member: 60, due: 0 }], [83, { member: 80, due: 1000000 }], [2401, { member: 5268, due: 0 }]]), members: new Set([23, 60, 80, 339, 5267, 5268, 5269]) },
        expected: { fine: 80, loans: new Map([[2, { member: 5268, due: 210 }], [13, { member: 5268, due: 34 }], [20, { member: 339, due: 511 }], [83, { member: 80, due: 1000000 }], [2401, { member: 5268, due: 0 }]]) },
      },
      {
        given: { book: 2, today: 9, '~loans': new Map([[2, { member: 189185, due: 0 }], [33, { member: 20, due: 0 }]]), members: new Set([1, 20, 2801, 189185]) },
        expected: { fine: 180, loans: new Map([[33, { member: 20, due: 0 }]]) },
      },
      {
        given: { book: 5, today: 12, '~loans': new Map([[1, { member: 7, due: 1 }], [2, { member: 8, due: 4 }], [3, { member: 12, due: 5 }], [4, { member: 8, due: 2 }], [5, { member: 1, due: 10 }], [6, { member: 3, due: 12 }], [7, { member: 9, due: 1 }], [8, { member: 6, due: 0 }], [9, { member: 11, due: 0 }], [10, { member: 5, due: 12 }], [11, { member: 4, due: 7 }], [12, { member: 11, due: 3 }], [13, { member: 2, due: 11 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]) },
        expected: { fine: 40, loans: new Map([[1, { member: 7, due: 1 }], [2, { member: 8, due: 4 }], [3, { member: 12, due: 5 }], [4, { member: 8, due: 2 }], [6, { member: 3, due: 12 }], [7, { member: 9, due: 1 }], [8, { member: 6, due: 0 }], [9, { member: 11, due: 0 }], [10, { member: 5, due: 12 }], [11, { member: 4, due: 7 }], [12, { member: 11, due: 3 }], [13, { member: 2, due: 11 }]]) },
      },
      {
        given: { book: 4, today: 6465, '~loans': new Map([[1, { member: 28, due: 399 }], [4, { member: 28, due: 6464 }], [5, { member: 28, due: 176 }]]), members: new Set([28]) },
        expected: { fine: 20, loans: new Map([[1, { member: 28, due: 399 }], [5, { member: 28, due: 176 }]]) },
      },
      {
        given: { book: 4, today: 8, '~loans': new Map([[1, { member: 2, due: 2 }], [2, { member: 3, due: 3 }], [3, { member: 4, due: 4 }], [4, { member: 5, due: 5 }], [5, { member: 6, due: 6 }], [6, { member: 7, due: 7 }], [7, { member: 8, due: 8 }], [8, { member: 9, due: 0 }], [9, { member: 1, due: 1 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9]) },
        expected: { fine: 60, loans: new Map([[1, { member: 2, due: 2 }], [2, { member: 3, due: 3 }], [3, { member: 4, due: 4 }], [5, { member: 6, due: 6 }], [6, { member: 7, due: 7 }], [7, { member: 8, due: 8 }], [8, { member: 9, due: 0 }], [9, { member: 1, due: 1 }]]) },
      },
      {
        given: { book: 71, today: 6, '~loans': new Map([[71, { member: 75, due: 0 }], [3848, { member: 47, due: 820 }], [3850, { member: 75, due: 65 }], [3855, { member: 75, due: 197303 }]]), members: new Set([47, 75, 76]) },
        expected: { fine: 120, loans: new Map([[3848, { member: 47, due: 820 }], [3850, { member: 75, due: 65 }], [3855, { member: 75, due: 197303 }]]) },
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
        given: { book: 9, today: 6962, '~loans': new Map([[1, { member: 7, due: 3779 }], [2, { member: 8, due: 499 }], [7, { member: 5, due: 8 }], [9, { member: 3, due: 139 }], [11, { member: 9, due: 759 }], [62, { member: 3, due: 652255 }], [63, { member: 9, due: 21318 }], [67, { member: 9, due: 48 }], [91, { member: 8, due: 428 }], [400, { member: 8, due: 6201 }], [3845, { member: 3, due: 21 }]]), members: new Set([3, 5, 7, 8, 9, 71]) },
        expected: { fine: 500, loans: new Map([[1, { member: 7, due: 3779 }], [2, { member: 8, due: 499 }], [7, { member: 5, due: 8 }], [11, { member: 9, due: 759 }], [62, { member: 3, due: 652255 }], [63, { member: 9, due: 21318 }], [67, { member: 9, due: 48 }], [91, { member: 8, due: 428 }], [400, { member: 8, due: 6201 }], [3845, { member: 3, due: 21 }]]) },
      },
      {
        given: { book: 44, today: 25, '~loans': new Map([[1, { member: 1, due: 1 }], [2, { member: 10, due: 0 }], [44, { member: 1, due: 0 }]]), members: new Set([1, 3, 4, 8, 10, 26, 72]) },
        expected: { fine: 500, loans: new Map([[1, { member: 1, due: 1 }], [2, { member: 10, due: 0 }]]) },
      },
      {
        given: { book: 1, today: 867, '~loans': new Map([[1, { member: 1, due: 1 }]]), members: new Set([1]) },
        expected: { fine: 500, loans: new Map() },
      },
      {
        given: { book: 3, today: 1000000, '~loans': new Map([[2, { member: 5268, due: 434 }], [3, { member: 80, due: 1000 }], [20, { member: 80, due: 511 }], [83, { member: 80, due: 1000000 }]]), members: new Set([9, 67, 69, 80, 5268]) },
        expected: { fine: 500, loans: new Map([[2, { member: 5268, due: 434 }], [20, { member: 80, due: 511 }], [83, { member: 80, due: 1000000 }]]) },
      },
      {
        given: { book: 97723, today: 188, '~loans': new Map([[97723, { member: 1, due: 122 }], [97725, { member: 1, due: 11944 }]]), members: new Set([1, 82]) },
        expected: { fine: 500, loans: new Map([[97725, { member: 1, due: 11944 }]]) },
      },
      {
        given: { book: 6, today: 2395, '~loans': new Map([[3, { member: 1, due: 0 }], [4, { member: 8, due: 4 }], [5, { member: 9, due: 11 }], [6, { member: 8, due: 0 }], [7, { member: 8, due: 10 }], [12, { member: 11, due: 11 }]]), members: new Set([1, 5, 6, 8, 9, 11, 12, 16, 322541]) },
        expected: { fine: 500, loans: new Map([[3, { member: 1, due: 0 }], [4, { member: 8, due: 4 }], [5, { member: 9, due: 11 }], [7, { member: 8, due: 10 }], [12, { member: 11, due: 11 }]]) },
      },
      {
        given: { book: 17, today: 108, '~loans': new Map([[4, { member: 73, due: 46 }], [17, { member: 5, due: 40 }], [20, { member: 43, due: 112 }], [41, { member: 85, due: 137 }], [47, { member: 51, due: 27 }], [71, { member: 54, due: 108 }], [73, { member: 79, due: 104 }], [78, { member: 73, due: 92 }], [85, { member: 80, due: 104 }], [86, { member: 41, due: 89 }], [94, { member: 26, due: 76 }], [106, { member: 127, due: 79 }], [107, { member: 5, due: 81 }], [113, { member: 41, due: 103 }], [119, { member: 54, due: 46 }], [132, { member: 85, due: 137 }], [194, { member: 80, due: 9 }]]), members: new Set([1, 5, 26, 39, 41, 43, 50, 51, 54, 64, 73, 79, 80, 85, 94, 108, 127]) },
        expected: { fine: 500, loans: new Map([[4, { member: 73, due: 46 }], [20, { member: 43, due: 112 }], [41, { member: 85, due: 137 }], [47, { member: 51, due: 27 }], [71, { member: 54, due: 108 }], [73, { member: 79, due: 104 }], [78, { member: 73, due: 92 }], [85, { member: 80, due: 104 }], [86, { member: 41, due: 89 }], [94, { member: 26, due: 76 }], [106, { member: 127, due: 79 }], [107, { member: 5, due: 81 }], [113, { member: 41, due: 103 }], [119, { member: 54, due: 46 }], [132, { member: 85, due: 137 }], [194, { member: 80, due: 9 }]]) },
      },
      {
        given: { book: 94, today: 272, '~loans': new Map([[2, { member: 5, due: 6 }], [3, { member: 9, due: 0 }], [4, { member: 8, due: 4 }], [5, { member: 9, due: 11 }], [6, { member: 8, due: 0 }], [7, { member: 8, due: 10 }], [11, { member: 9, due: 6 }], [12, { member: 6, due: 11 }], [94, { member: 6, due: 0 }]]), members: new Set([5, 6, 8, 9, 12, 16, 273, 13353]) },
        expected: { fine: 500, loans: new Map([[2, { member: 5, due: 6 }], [3, { member: 9, due: 0 }], [4, { member: 8, due: 4 }], [5, { member: 9, due: 11 }], [6, { member: 8, due: 0 }], [7, { member: 8, due: 10 }], [11, { member: 9, due: 6 }], [12, { member: 6, due: 11 }]]) },
      },
      {
        given: { book: 36, today: 383525, '~loans': new Map([[1, { member: 9, due: 15 }], [2, { member: 37, due: 20 }], [3, { member: 26, due: 3 }], [4, { member: 31, due: 17 }], [5, { member: 32, due: 37 }], [6, { member: 28, due: 23 }], [7, { member: 19, due: 36 }], [8, { member: 16, due: 2 }], [9, { member: 13, due: 35 }], [10, { member: 36, due: 14 }], [11, { member: 17, due: 8 }], [12, { member: 4, due: 24 }], [13, { member: 21, due: 28 }], [14, { member: 35, due: 12 }], [15, { member: 2, due: 34 }], [16, { member: 7, due: 7 }], [17, { member: 22, due: 22 }], [18, { member: 14, due: 10 }], [19, { member: 34, due: 30 }], [20, { member: 23, due: 6 }], [21, { member: 12, due: 31 }], [22, { member: 15, due: 25 }], [23, { member: 38, due: 18 }], [24, { member: 18, due: 0 }], [25, { member: 5, due: 26 }], [26, { member: 8, due: 32 }], [27, { member: 10, due: 33 }], [28, { member: 33, due: 1 }], [29, { member: 3, due: 16 }], [30, { member: 25, due: 4 }], [31, { member: 1, due: 19 }], [32, { member: 30, due: 5 }], [33, { member: 6, due: 13 }], [34, { member: 24, due: 27 }], [35, { member: 29, due: 29 }], [36, { member: 20, due: 11 }], [37, { member: 27, due: 9 }], [38, { member: 11, due: 21 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38]) },
        expected: { fine: 500, loans: new Map([[1, { member: 9, due: 15 }], [2, { member: 37, due: 20 }], [3, { member: 26, due: 3 }], [4, { member: 31, due: 17 }], [5, { member: 32, due: 37 }], [6, { member: 28, due: 23 }], [7, { member: 19, due: 36 }], [8, { member: 16, due: 2 }], [9, { member: 13, due: 35 }], [10, { member: 36, due: 14 }], [11, { member: 17, due: 8 }], [12, { member: 4, due: 24 }], [13, { member: 21, due: 28 }], [14, { member: 35, due: 12 }], [15, { member: 2, due: 34 }], [16, { member: 7, due: 7 }], [17, { member: 22, due: 22 }], [18, { member: 14, due: 10 }], [19, { member: 34, due: 30 }], [20, { member: 23, due: 6 }], [21, { member: 12, due: 31 }], [22, { member: 15, due: 25 }], [23, { member: 38, due: 18 }], [24, { member: 18, due: 0 }], [25, { member: 5, due: 26 }], [26, { member: 8, due: 32 }], [27, { member: 10, due: 33 }], [28, { member: 33, due: 1 }], [29, { member: 3, due: 16 }], [30, { member: 25, due: 4 }], [31, { member: 1, due: 19 }], [32, { member: 30, due: 5 }], [33, { member: 6, due: 13 }], [34, { member: 24, due: 27 }], [35, { member: 29, due: 29 }], [37, { member: 27, due: 9 }], [38, { member: 11, due: 21 }]]) },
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
        given: { today: 2, loans: new Map([[1, { member: 4, due: 1 }], [3, { member: 3, due: 0 }], [4, { member: 1, due: 3 }], [5, { member: 1, due: 0 }], [6, { member: 4, due: 2 }], [7, { member: 1, due: 3 }], [10, { member: 2, due: 1 }], [12, { member: 7, due: 3 }], [17, { member: 6, due: 2 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 11, 18, 35]) },
        expected: { debtors: new Set([1, 2, 3, 4]) },
      },
      {
        given: { today: 11, loans: new Map([[1, { member: 70, due: 12 }], [4, { member: 1, due: 695053 }], [15, { member: 51, due: 60 }], [35, { member: 12, due: 8 }], [39, { member: 1, due: 11 }], [92, { member: 2, due: 237 }], [356, { member: 2, due: 10 }], [623251, { member: 1, due: 36 }]]), members: new Set([1, 2, 10, 12, 21, 51, 70]) },
        expected: { debtors: new Set([2, 12]) },
      },
      {
        given: { today: 14661, loans: new Map([[2, { member: 11, due: 2464 }], [4, { member: 9, due: 594 }], [5, { member: 8, due: 74 }], [9, { member: 1, due: 11 }], [17, { member: 3, due: 35 }], [19, { member: 5, due: 5 }], [20, { member: 7, due: 24 }], [59, { member: 2, due: 73 }], [1481, { member: 4, due: 17 }], [1493, { member: 6, due: 7921 }], [7848, { member: 10, due: 86 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 28, 45, 77, 81, 90]) },
        expected: { debtors: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]) },
      },
      {
        given: { today: 1, loans: new Map([[1, { member: 1, due: 1 }], [2, { member: 3, due: 3 }], [3, { member: 5, due: 1 }], [4, { member: 1, due: 0 }], [5, { member: 5, due: 2 }]]), members: new Set([1, 2, 3, 4, 5]) },
        expected: { debtors: new Set([1]) },
      },
      {
        given: { today: 41995, loans: new Map([[11, { member: 54, due: 41994 }]]), members: new Set([54, 55]) },
        expected: { debtors: new Set([54]) },
      },
      {
        given: { today: 120, loans: new Map([[2, { member: 7, due: 8 }], [11, { member: 8, due: 0 }], [12, { member: 8, due: 7 }], [16, { member: 20, due: 14 }], [20, { member: 7, due: 24 }], [23, { member: 7, due: 100 }]]), members: new Set([5, 7, 8, 11, 20, 86]) },
        expected: { debtors: new Set([7, 8, 20]) },
      },
      {
        given: { today: 4, loans: new Map([[20, { member: 19, due: 4 }], [22, { member: 19, due: 4 }]]), members: new Set([18, 19, 24]) },
        expected: { debtors: new Set() },
      },
      {
        given: { today: 3842, loans: new Map([[666, { member: 878, due: 233 }], [1118, { member: 3053, due: 291 }], [1194, { member: 321, due: 4062 }], [1868, { member: 3102, due: 1685 }], [2430, { member: 3053, due: 3843 }], [2964, { member: 3663, due: 0 }], [3097, { member: 1888, due: 2567 }], [3524, { member: 3053, due: 3615 }], [3919, { member: 523, due: 924 }], [4156, { member: 321, due: 1456 }]]), members: new Set([321, 523, 878, 1888, 2646, 3053, 3102, 3663]) },
        expected: { debtors: new Set([321, 523, 878, 1888, 3053, 3102, 3663]) },
      },
      {
        given: { today: 45, loans: new Map([[18, { member: 86, due: 7 }], [41, { member: 69348, due: 108 }], [82, { member: 3, due: 41 }], [86, { member: 27, due: 10 }], [302, { member: 69348, due: 6 }]]), members: new Set([3, 4, 27, 28, 29, 31, 34, 38, 41, 44, 45, 86, 69348]) },
        expected: { debtors: new Set([3, 27, 86, 69348]) },
      },
      {
        given: { today: 3, loans: new Map([[1, { member: 4, due: 0 }], [3, { member: 3, due: 0 }], [4, { member: 1, due: 3 }], [5, { member: 1, due: 0 }], [6, { member: 4, due: 2 }], [7, { member: 1, due: 3 }], [10, { member: 2, due: 1 }], [12, { member: 7, due: 3 }], [17, { member: 6, due: 2 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 11, 18]) },
        expected: { debtors: new Set([1, 2, 3, 4, 6]) },
      },
      {
        given: { today: 89, loans: new Map([[11, { member: 2, due: 50 }], [14, { member: 4, due: 87 }], [17, { member: 67, due: 4703 }], [19, { member: 81, due: 47 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 28, 45, 67, 77, 81, 90]) },
        expected: { debtors: new Set([2, 4, 81]) },
      },
      {
        given: { today: 5, loans: new Map([[1, { member: 1, due: 11 }], [2, { member: 1, due: 12 }], [3, { member: 12, due: 0 }], [4, { member: 12, due: 1 }], [5, { member: 11, due: 1 }], [6, { member: 10, due: 2 }], [7, { member: 9, due: 3 }], [8, { member: 7, due: 5 }], [9, { member: 7, due: 6 }], [10, { member: 5, due: 7 }], [11, { member: 5, due: 7 }], [12, { member: 3, due: 8 }], [13, { member: 3, due: 9 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]) },
        expected: { debtors: new Set([9, 10, 11, 12]) },
      },
      {
        given: { today: 15, loans: new Map([[1, { member: 1, due: 1 }], [2, { member: 1, due: 94 }], [3, { member: 1, due: 0 }]]), members: new Set([1, 2, 3, 101]) },
        expected: { debtors: new Set([1]) },
      },
      {
        given: { today: 8, loans: new Map([[1, { member: 1, due: 5 }], [2, { member: 1, due: 8 }], [3, { member: 8, due: 0 }], [4, { member: 8, due: 1 }], [5, { member: 7, due: 2 }], [6, { member: 7, due: 3 }], [7, { member: 4, due: 3 }], [8, { member: 3, due: 3 }], [9, { member: 4, due: 5 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9]) },
        expected: { debtors: new Set([1, 3, 4, 7, 8]) },
      },
      { given: { today: 0, loans: new Map(), members: new Set() }, expected: { debtors: new Set() } },
      {
        given: { today: 1, loans: new Map([[1, { member: 3, due: 3 }], [2, { member: 3, due: 4 }], [3, { member: 4, due: 4 }], [4, { member: 5, due: 5 }], [5, { member: 6, due: 7 }], [6, { member: 7, due: 8 }], [7, { member: 8, due: 8 }], [8, { member: 9, due: 10 }], [9, { member: 10, due: 11 }], [10, { member: 12, due: 12 }], [11, { member: 12, due: 12 }], [12, { member: 14, due: 13 }], [13, { member: 15, due: 14 }], [14, { member: 15, due: 15 }], [15, { member: 16, due: 0 }], [16, { member: 1, due: 1 }], [17, { member: 1, due: 2 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]) },
        expected: { debtors: new Set([16]) },
      },
      {
        given: { today: 12, loans: new Map([[1, { member: 70, due: 12 }], [15, { member: 51, due: 60 }], [35, { member: 12, due: 8 }], [39, { member: 1, due: 11 }], [92, { member: 2, due: 237 }], [356, { member: 2, due: 10 }], [623251, { member: 1, due: 36 }]]), members: new Set([1, 2, 10, 12, 29, 51, 70]) },
        expected: { debtors: new Set([1, 2, 12]) },
      },
      {
        given: { today: 9, loans: new Map([[1, { member: 1, due: 5 }], [2, { member: 7, due: 6 }], [3, { member: 6, due: 0 }], [4, { member: 5, due: 1 }], [5, { member: 4, due: 2 }], [6, { member: 3, due: 3 }], [7, { member: 2, due: 4 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7]) },
        expected: { debtors: new Set([1, 2, 3, 4, 5, 6, 7]) },
      },
      {
        given: { today: 1000000, loans: new Map([[1, { member: 70, due: 12 }], [6, { member: 20, due: 98 }], [15, { member: 51, due: 60 }], [35, { member: 12, due: 8 }], [39, { member: 1, due: 250634 }], [92, { member: 2, due: 237 }], [356, { member: 2, due: 10 }], [623251, { member: 1, due: 36 }]]), members: new Set([1, 2, 10, 12, 20, 21, 51, 70]) },
        expected: { debtors: new Set([1, 2, 12, 20, 51, 70]) },
      },
      {
        given: { today: 90, loans: new Map([[1, { member: 92, due: 96 }], [2, { member: 77, due: 100453 }], [3, { member: 101, due: 43 }], [5, { member: 14, due: 915317 }], [6, { member: 6, due: 35 }], [8, { member: 29075, due: 98 }], [9, { member: 63, due: 100 }], [13, { member: 1, due: 87 }], [18, { member: 5, due: 46 }], [20, { member: 270539, due: 58 }], [21, { member: 16305, due: 81 }], [22, { member: 12, due: 2 }], [23, { member: 50, due: 56 }], [26, { member: 27, due: 0 }], [28, { member: 62, due: 48 }], [32, { member: 29075, due: 85 }], [35, { member: 31, due: 97 }], [43, { member: 93, due: 79 }], [45, { member: 29, due: 90 }], [46, { member: 30, due: 2708 }], [47, { member: 22, due: 5 }], [49, { member: 1, due: 35 }], [50, { member: 77, due: 0 }], [53, { member: 42, due: 1 }], [55, { member: 40, due: 95 }], [56, { member: 62, due: 100 }], [64, { member: 115, due: 100 }], [67, { member: 35, due: 0 }], [71, { member: 115, due: 6 }], [81, { member: 22, due: 0 }], [85, { member: 45, due: 0 }], [94, { member: 11, due: 98 }], [96, { member: 49, due: 73 }], [99, { member: 9, due: 70 }], [101, { member: 11, due: 38 }], [158, { member: 6, due: 31 }], [7713, { member: 77, due: 6 }], [881565, { member: 6, due: 0 }]]), members: new Set([1, 5, 6, 7, 8, 9, 10, 11, 12, 14, 17, 22, 24, 27, 29, 30, 31, 35, 40, 42, 43, 45, 49, 50, 57, 61, 62, 63, 77, 81, 92, 93, 101, 115, 16305, 29075, 270539, 272384]) },
        expected: { debtors: new Set([1, 5, 6, 9, 11, 12, 22, 27, 35, 42, 45, 49, 50, 62, 77, 93, 101, 115, 16305, 29075, 270539]) },
      },
      {
        given: { today: 6, loans: new Map([[101, { member: 97, due: 21 }]]), members: new Set([80, 97]) },
        expected: { debtors: new Set() },
      },
      {
        given: { today: 58, loans: new Map([[1, { member: 28, due: 26 }], [3, { member: 8, due: 42 }], [5, { member: 52, due: 55 }], [6, { member: 18, due: 5 }], [10, { member: 24, due: 51 }], [13, { member: 54, due: 57 }], [15, { member: 18, due: 41 }], [18, { member: 8, due: 48 }], [19, { member: 8, due: 52 }], [22, { member: 42, due: 48 }], [27, { member: 21, due: 20 }], [32, { member: 28, due: 21 }], [33, { member: 42, due: 45 }], [53, { member: 21, due: 55 }], [55, { member: 28, due: 16 }]]), members: new Set([8, 13, 17, 18, 21, 24, 28, 42, 43, 52, 54]) },
        expected: { debtors: new Set([8, 18, 21, 24, 28, 42, 52, 54]) },
      },
      {
        given: { today: 10, loans: new Map([[1, { member: 1, due: 9 }], [2, { member: 11, due: 10 }], [3, { member: 10, due: 0 }], [4, { member: 9, due: 1 }], [5, { member: 9, due: 2 }], [6, { member: 7, due: 3 }], [7, { member: 11, due: 10 }], [8, { member: 5, due: 5 }], [9, { member: 4, due: 11 }], [10, { member: 3, due: 7 }], [11, { member: 2, due: 8 }], [80, { member: 100, due: 0 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 100]) },
        expected: { debtors: new Set([1, 2, 3, 5, 7, 9, 10, 100]) },
      },
      {
        given: { today: 4, loans: new Map([[1, { member: 28, due: 26 }], [3, { member: 8, due: 42 }], [5, { member: 52, due: 55 }], [6, { member: 18, due: 5 }], [10, { member: 24, due: 51 }], [13, { member: 54, due: 57 }], [15, { member: 18, due: 41 }], [18, { member: 8, due: 48 }], [19, { member: 8, due: 52 }], [22, { member: 42, due: 48 }], [27, { member: 21, due: 20 }], [32, { member: 28, due: 21 }], [33, { member: 42, due: 45 }], [53, { member: 21, due: 55 }], [55, { member: 28, due: 16 }]]), members: new Set([8, 18, 21, 24, 28, 42, 52, 54]) },
        expected: { debtors: new Set() },
      },
      {
        given: { today: 9, loans: new Map([[14, { member: 12, due: 10 }]]), members: new Set([12]) },
        expected: { debtors: new Set() },
      },
      {
        given: { today: 359, loans: new Map([[1, { member: 3, due: 2 }], [2, { member: 4, due: 4 }], [3, { member: 5, due: 4 }], [4, { member: 5, due: 6 }], [5, { member: 6, due: 7 }], [6, { member: 7, due: 7 }], [7, { member: 9, due: 8 }], [8, { member: 10, due: 10 }], [9, { member: 11, due: 10 }], [10, { member: 12, due: 11 }], [11, { member: 12, due: 12 }], [12, { member: 13, due: 14 }], [13, { member: 15, due: 15 }], [14, { member: 16, due: 15 }], [15, { member: 16, due: 16 }], [16, { member: 18, due: 18 }], [17, { member: 18, due: 18 }], [18, { member: 20, due: 20 }], [19, { member: 20, due: 21 }], [20, { member: 21, due: 22 }], [21, { member: 22, due: 23 }], [22, { member: 24, due: 24 }], [23, { member: 24, due: 24 }], [24, { member: 26, due: 26 }], [25, { member: 26, due: 26 }], [26, { member: 28, due: 27 }], [27, { member: 29, due: 29 }], [28, { member: 30, due: 29 }], [29, { member: 30, due: 0 }], [30, { member: 1, due: 2 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30]) },
        expected: { debtors: new Set([1, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 15, 16, 18, 20, 21, 22, 24, 26, 28, 29, 30]) },
      },
      {
        given: { today: 26636, loans: new Map([[10, { member: 6, due: 167 }], [75, { member: 1, due: 78 }]]), members: new Set([1, 5, 6, 9, 30, 1000000]) },
        expected: { debtors: new Set([1, 6]) },
      },
      {
        given: { today: 4, loans: new Map([[1, { member: 6, due: 2 }], [2, { member: 1, due: 3 }], [3, { member: 5, due: 3 }], [4, { member: 5, due: 2 }], [6, { member: 5, due: 1 }], [7, { member: 4, due: 2 }], [9, { member: 4, due: 3 }], [12, { member: 2, due: 3 }], [13, { member: 3, due: 3 }], [17, { member: 2, due: 2 }]]), members: new Set([1, 2, 3, 4, 5, 6, 7, 9, 10, 11]) },
        expected: { debtors: new Set([1, 2, 3, 4, 5, 6]) },
      },
      {
        given: { today: 284862, loans: new Map([[18, { member: 86, due: 7 }], [41, { member: 69324, due: 103 }], [82, { member: 1197, due: 41 }], [86, { member: 28, due: 10 }], [69324, { member: 69348, due: 0 }]]), members: new Set([1, 3, 28, 29, 31, 34, 38, 44, 45, 70, 86, 1197, 69324, 69348]) },
        expected: { debtors: new Set([28, 86, 1197, 69324, 69348]) },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });
});
