import { describe, expect, test } from 'vitest';
import { countDistinct, generateCases, generateValidCases } from './support.js';

describe('invariants', () => {
  const spec = `process P(q: seq of int, x: real, s: string) y: int pre len(q) <= 6
    post x > 1.5 and y = len(s) or x <= 1.5 and y = len(q) end_process;`;

  test('a shorter suite is a prefix of a longer one, and depends on the seed', () => {
    const longSuite = generateCases(spec, 2000);
    expect(generateCases(spec, 50)).toEqual(longSuite.slice(0, 50));
    expect(generateCases(spec, 50, { seed: 2 })).not.toEqual(longSuite.slice(0, 50));
    expect(countDistinct(longSuite)).toBe(2000);
  });

  test.each(['input', 'output', 'vibration'] as const)(
    'the strategy %s covers each scenario with its own cases',
    (strategy) => {
      const cases = generateValidCases(spec, 40, { strategy });
      expect(new Set(cases.map(({ origin }) => origin))).toEqual(new Set([strategy]));
      expect(new Set(cases.map(({ scenario }) => scenario))).toEqual(new Set(['S1', 'S2']));
    },
  );

  test.each([2, 4, 7, 30])('each of %i scenarios has a case before any has two', (count) => {
    const arms = Array.from({ length: count }, (_, i) => `n div 10 = ${i} and m > ${i % 3} and y = ${i}`);
    const cases = generateCases(`process P(n, m: nat0) y: int post ${arms.join(' or ')} end_process;`, count);
    expect(new Set(cases.map(({ scenario }) => scenario)).size).toBe(count);
  });

  test('multiple recursion does not prevent inputs of the maximum size', () => {
    const cases = generateValidCases(
      `process P(a, b: string) n: nat0 pre len(a) <= 20 and len(b) <= 20 post n = Ways(a, b) mod 7 end_process;
      function Ways(a, b: string): nat0 == if a = "" or b = "" then 1 else (Ways(tl(a), b) + Ways(a, tl(b))) mod 1000 end_function;`,
      20,
    );
    expect(cases.some(({ a, b }) => a.length === 20 && b.length === 20)).toBe(true);
  });

  test('generation ends when a finite input space is exhausted', () => {
    const cases = generateValidCases('process P(a: bool, n: nat) y: nat pre n <= 40 post y = n end_process;', 1000);
    expect(cases).toHaveLength(80);
  });
});

describe('boundaries', () => {
  test('cases include the non-members adjacent to each range of a constant set', () => {
    const cases = generateValidCases(
      `process P(s: string) ok: bool
      post subset(elems(s), elems("0123456789abcdefghijklmnopqrstuvwxyz")) and ok = true
        or not subset(elems(s), elems("0123456789abcdefghijklmnopqrstuvwxyz")) and ok = false end_process;`,
      100,
    );
    const nonMembers = cases.map(({ s }) => [...new Set(s.replace(/[0-9a-z]/g, ''))].join(''));
    expect(nonMembers).toEqual(expect.arrayContaining(['/', ':', '`', '{']));
  });

  test('cases maximize the size of a result collection', () => {
    const cases = generateValidCases(
      `process P(a, b: set of nat) c: set of nat
      pre card(a) <= 10 and card(b) <= 10 post c = union(a, b) end_process;`,
      50,
    );
    expect(cases.map(({ a, b }) => new Set([...a, ...b]).size)).toContain(20);
  });

  test('cases include a character that is compared only with bound variables', () => {
    const cases = generateValidCases(
      `process P(s: string) t: string
      post exists[tail: string] | s = conc(t, tail) and subset(elems(tail), {' '}) end_process;`,
      100,
    );
    expect(cases.some(({ s }) => /\S {2}$/.test(s))).toBe(true);
  });

  test('one case reaches all size limits at once', () => {
    const cases = generateValidCases(
      `process P(a, b, c: set of nat) n: nat0
      pre card(a) <= 14 and card(b) <= 11 and card(c) < 9 post n = card(union(a, union(b, c))) end_process;`,
      100,
    );
    expect(cases.map(({ a, b, c }) => [a.length, b.length, c.length])).toContainEqual([14, 11, 8]);
  });

  test('cases cover distances -1, 0 and 1 of a comparison, and larger distances', () => {
    const distances = generateValidCases(
      'process P(x, y: int) z: int post x < y + 800 and z = 1 or x >= y + 800 and z = 2 end_process;',
      60,
    ).map(({ x, y }) => y + 800 - x);
    expect(distances).toEqual(expect.arrayContaining([-1, 0, 1]));
    for (const [low, high] of [
      [2, 300],
      [301, 700],
      [701, Infinity],
    ])
      expect(distances.some((distance) => distance >= low && distance <= high)).toBe(true);
  });

  test('cases cover the boundary of a comparison in a function where it determines the result', () => {
    const cases = generateValidCases(
      `process P(amount: nat, member: bool, country: nat) y: nat post y = (if member and country = 44 then Fee(amount) else 0) end_process;
       function Fee(a: nat): nat == if a >= 7331 then 1 else 2 end_function;`,
      30,
    );
    const deciding = cases.filter(({ member, country }) => member && country === 44).map(({ amount }) => amount);
    expect(deciding).toEqual(expect.arrayContaining([7330, 7331]));
  });

  test('cases cover the boundary of a comparison in a quantifier with the maximum element', () => {
    const cases = generateValidCases(
      'process P(q: seq of nat) ok: bool post ok = (forall[i: inds(q)] | q(i) < 4242) end_process;',
      30,
    );
    const maxima = cases.map(({ q }) => Math.max(...q));
    expect(maxima).toEqual(expect.arrayContaining([4241, 4242]));
  });

  test('cases cover a real boundary exactly and within 0.01', () => {
    const uses = generateValidCases(
      'process P(use: real) y: int post use <= 200.5 and y = 1 or use > 200.5 and y = 2 end_process;',
      30,
    ).map(({ use }) => use);
    expect(uses).toContain(200.5);
    expect(uses.some((use) => use > 200.5 && use <= 200.51)).toBe(true);
  });

  test('each disjunct, the gap and the negated precondition get a case', () => {
    const cases = generateCases(
      'process P(x: int) y: int pre x <> 5 post (x = 70001 or x = -313 or x mod 977 = 3) and y = 1 end_process;',
      8,
    );
    expect(cases.map(({ x }) => x)).toEqual(expect.arrayContaining([70001, -313]));
    expect(cases.filter(({ origin }) => origin === 'gap')).toHaveLength(1);
    expect(cases.find(({ origin }) => origin === 'invalid')?.x).toBe(5);
  });

  test('output-driven cases reach zero and each enumeration value', () => {
    const cases = generateValidCases(
      `type Band = {<Low>, <Mid>, <High>};
       process P(a, b: int) d: int, band: Band
       post d = 3 * a - b + 7777 and band = (if a = 9001 then <Low> else if b > 50000 then <High> else <Mid>) end_process;`,
      20,
      { strategy: 'output' },
    );
    expect(cases.some(({ a, b }) => 3 * a - b + 7777 === 0)).toBe(true);
    expect(cases.some(({ a }) => a === 9001) && cases.some(({ b }) => b > 50000)).toBe(true);
  });
});

describe('magnitudes', () => {
  const product = 'process P(a, b: int) y: int post y = a * b end_process;';

  test('unbounded numbers and their products stay well inside 32 bits', () => {
    const cases = generateValidCases(product, 3000);
    expect(Math.max(...cases.flatMap(({ a, b }) => [Math.abs(a), Math.abs(b)]))).toBeLessThanOrEqual(4_000_000);
    expect(Math.max(...cases.map(({ a, b }) => Math.abs(a * b)))).toBeLessThanOrEqual(2 ** 28);
  });

  test('bounded inputs reach their bounds regardless of the magnitude of the results', () => {
    expect(generateValidCases('process P(n: nat0) y: nat pre n <= 70 post y = 2 ** n end_process;', 100)).toHaveLength(
      71,
    );
  });

  test('magnitudes exceed the default limit with `extremes` or when the precondition requires it', () => {
    expect(Math.max(...generateValidCases(product, 300, { extremes: 2 ** 31 - 1 }).map(({ a }) => a))).toBe(
      2 ** 31 - 1,
    );
    expect(
      generateValidCases('process P(a: int) y: int pre a > 100000 post y = a * a * a end_process;', 10).length,
    ).toBeGreaterThan(5);
  });

  test('a recursive type yields finite nested values', () => {
    const cases = generateValidCases(
      'type Tree = composed of kids: seq of Tree end; process P(t: Tree) y: nat0 post y = len(t.kids) end_process;',
      50,
    );
    expect(cases.some(({ t }) => t.kids.some((child) => child.kids.length > 0))).toBe(true);
  });
});
