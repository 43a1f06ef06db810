import { createIncompleteReason, type IncompleteReason } from '../scenarios/incomplete.js';
import type { Process, Specification } from '../sofl/specification.js';
import type { SavedProcess } from '../suites/saved-suite.js';

export function isSameProcess({ name, module }: Process, saved: SavedProcess): boolean {
  return saved.name === name && (saved.module ?? module) === module;
}

export function countSavedCases({ cases, caseIndex, relations = [] }: SavedProcess): number {
  return cases.length + (caseIndex?.count ?? 0) + relations.length;
}

/** Returns the entry of `process` in `saved`, or undefined if there is none with a case. */
export function findSavedProcess(process: Process, saved: readonly SavedProcess[]): SavedProcess | undefined {
  return saved.find((candidate) => isSameProcess(process, candidate) && countSavedCases(candidate) > 0);
}

/** Returns a reason for each process that has cases in `saved`, the suite at `path`, and is not in `specification`. */
export function getRemovedProcessReasons(
  { processes }: Specification,
  saved: readonly SavedProcess[],
  path: string,
): IncompleteReason[] {
  const span = { file: { name: path, text: '' }, start: 0, end: 0 };
  return saved
    .filter((entry) => countSavedCases(entry) > 0 && !processes.some((process) => isSameProcess(process, entry)))
    .map(({ name }) =>
      createIncompleteReason('removed-process', { name, span }, `${name} is in the suite but not in the specification`),
    );
}

/** Returns a reason if the suite at `path` has `count` items that this kind of implementation cannot replay. */
export function getUnreplayedReasons(
  path: string | undefined,
  count: number,
  itemName: 'single case' | 'call sequence',
): IncompleteReason[] {
  if (path === undefined || count === 0) return [];
  const span = { file: { name: path, text: '' }, start: 0, end: 0 };
  const message = `this implementation cannot replay a ${itemName}, and the suite has ${count}`;
  return [
    createIncompleteReason(
      'stale-case',
      { name: path, span },
      message,
      'keep single cases and sequences in separate suites',
    ),
  ];
}
