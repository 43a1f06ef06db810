import * as fc from 'fast-check';

export const arbitrary = fc
  .uniqueArray(fc.tuple(fc.integer({ min: 1, max: 100 }), fc.array(fc.nat(), { maxLength: 4 })), {
    maxLength: 30,
    size: 'max',
    selector: ([task]) => task,
  })
  .map((rows) => rows.toSorted(([a], [b]) => a - b))
  .map((rows) => [
    new Map(rows.map(([task, picks], i) => [task, new Set(i === 0 ? [] : picks.map((pick) => rows[pick % i][0]))])),
  ]);

export const pre = (dependencies) =>
  [...dependencies].every(
    ([task, others]) => task >= 1 && [...others].every((other) => dependencies.has(other) && other < task),
  );

export const oracle = ([dependencies], [rounds]) =>
  rounds.size === dependencies.size &&
  [...dependencies].every(
    ([task, others]) => rounds.get(task) === 1 + Math.max(0, ...[...others].map((other) => rounds.get(other))),
  );

/** Tasks 1, 2 and so on, each with the given dependencies. */
const createTasks = (...lists) => [new Map(lists.map((others, i) => [i + 1, new Set(others)]))];
const createChain = (count) => createTasks(...Array.from({ length: count }, (_, i) => (i === 0 ? [] : [i])));

export const faults = [
  ['easy', 'round++', 'round += 2', createChain(2)],
  [
    'easy',
    'waitingCounts.set(task, others.size)',
    'waitingCounts.set(task, Math.min(1, others.size))',
    createTasks([], [1], [1, 2]),
  ],
  ['boundary', 'ready.length > 0', 'ready.length > 0 && dependencies.size > 1', createChain(1)],
  ['boundary', 'ready.length > 0', 'ready.length > 0 && round < Math.max(4, dependencies.size)', createChain(4)],
  ['shape', 'dependents.get(other).push(task)', 'dependents.set(other, [task])', createTasks([], [1], [1])],
  ['shape', 'ready = next', 'ready = round > 2 ? next.slice(0, 1) : next', createTasks([], [1], [2], [3], [3])],
  [
    'shape',
    'waitingCounts.set(task, others.size)',
    'waitingCounts.set(task, others.size & 3)',
    createTasks([], [], [], [], [1, 2, 3, 4]),
  ],
  [
    'shape',
    'of dependents.get(task))',
    'of dependents.get(task).slice(0, 4))',
    createTasks([], [1], [1], [1], [1], [1]),
  ],
  ['internal', 'rounds.set(task, round)', 'rounds.set(task, Math.min(round, 12))', createChain(13)],
  [
    'internal',
    'for (const task of ready)',
    'for (const task of ready.slice(0, 16))',
    createTasks(...Array.from({ length: 17 }, () => [])),
  ],
];
