import * as fc from 'fast-check';

const courses = (minLength, maxLength) => fc.uniqueArray(fc.integer({ min: 1, max: 40 }), { minLength, maxLength });
const sets = (...lists) => lists.map((list) => new Set(list));
const SIX = [1, 2, 3, 4, 5, 6];

// Requirements and closures are drawn mostly from the student's own courses, or nearly everyone would be refused.
export const arbitrary = fc.tuple(courses(0, 10), courses(1, 5)).chain(([passed, wanted]) =>
  fc
    .tuple(
      fc.subarray(passed),
      fc.subarray(wanted, { maxLength: 1 }),
      courses(0, 1),
      fc.subarray(wanted),
      courses(0, 3),
    )
    .map(([met, pending, other, shut, others]) =>
      sets(
        passed.filter((course) => !wanted.includes(course)),
        wanted,
        [...met, ...pending, ...other],
        [...shut, ...others],
      ),
    ),
);

export const pre = (passed, wanted, required, closed) =>
  wanted.size >= 1 &&
  wanted.size <= 5 &&
  ![...wanted].some((course) => passed.has(course)) &&
  [...passed, ...wanted, ...required, ...closed].every((course) => course >= 1);

export function oracle([passed, wanted, required, closed], [status, granted]) {
  const without = (set, other) => [...set].filter((course) => !other.has(course));
  const [missing, open] = [without(required, passed), without(wanted, closed)];
  const waived = missing.length === 1 && passed.size > 5 && open.includes(missing[0]);
  if (open.length === 0 || (missing.length > 0 && !waived)) return status === 'Refused' && granted.size === 0;
  const expected = waived ? 'Waived' : open.length < wanted.size ? 'Partial' : 'Full';
  return status === expected && granted.size === open.length && open.every((course) => granted.has(course));
}

export const faults = [
  ['easy', "'Full' : 'Partial'", "'Full' : 'Full'", sets([], [1, 2], [], [2])],
  ['easy', 'granted.size === 0', 'wanted.size === 0', sets([], [1], [], [1])],
  ['boundary', 'passed.size >= 6', 'passed.size > 6', sets(SIX, [7], [7], [])],
  ['boundary', 'missing.length > 1', 'missing.length > 2', sets([1], [7], [8, 9], [])],
  ['shape', 'granted.has(missing[0])', 'wanted.has(missing[0])', sets(SIX, [7, 8], [7], [7])],
  ['shape', "status: 'Waived', granted }", "status: 'Waived', granted: wanted }", sets(SIX, [7, 8], [7], [8])],
  ['internal', 'passed.size + 1', 'passed.size', sets(SIX, [7], [...SIX, 7], [])],
  ['internal', 'course < 32', 'course < 31', sets([], [31], [], [31])],
  ['internal', 'courses.has(course)', 'false', sets([], [40], [], [40])],
];
