import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import type { StatefulSubject } from './subject.js';

const key = fc.oneof(fc.nat(20), fc.integer({ min: -1000, max: 1000 }));

/** A sorted set in pages that split when they exceed `size` + 2 keys, as the leaves of a B-tree do. */
export const pagedSet: StatefulSubject = {
  name: 'paged set',
  specification: `module SYSTEM_PagedSet;
var keys: set of int;
process Init(size: nat) ext wr keys pre size <= 4 post keys = {} end_process;
process Insert(key: int) added: bool ext wr keys post added = (key notin ~keys) and keys = union(~keys, {key}) end_process;
process Remove(key: int) found: bool ext wr keys post found = (key inset ~keys) and keys = diff(~keys, {key}) end_process;
process Rank(key: int) count: nat0 ext rd keys post count = card({k | k: keys & k < key}) end_process;
end_module;`,
  faults: [
    'split loses a key',
    'split of a later page is misplaced',
    'empty page stays',
    'rank reads four pages',
    'page end goes to next page',
    'sixth split loses a key',
  ],
  create(fault, size) {
    const pages: number[][] = [[]];
    let splitCount = 0;
    const findPageIndex = (key: number): number => {
      const isBeyond = (page: number[]): boolean => key + Number(fault === 'page end goes to next page') > page.at(-1)!;
      const index = pages.findIndex((page) => !isBeyond(page));
      return index < 0 ? pages.length - 1 : index;
    };
    return {
      insert(key: number) {
        const index = findPageIndex(key);
        const page = pages[index]!;
        if (page.includes(key)) return false;
        page.push(key);
        if (page.sort((a, b) => a - b).length <= size + 2) return true;
        const upper = page.splice(page.length >> 1);
        if (fault === 'split loses a key' || (++splitCount === 6 && fault === 'sixth split loses a key')) upper.shift();
        pages.splice(fault === 'split of a later page is misplaced' && index >= 3 ? index : index + 1, 0, upper);
        return true;
      },
      remove(key: number) {
        const index = findPageIndex(key);
        const page = pages[index]!;
        if (!page.includes(key)) return false;
        page.splice(page.indexOf(key), 1);
        if (page.length === 0 && pages.length > 1 && fault !== 'empty page stays') pages.splice(index, 1);
        return true;
      },
      rank: (key: number) =>
        pages
          .slice(0, fault === 'rank reads four pages' ? 4 : undefined)
          .flat()
          .filter((other) => other < key).length,
    };
  },
  maxSize: 4,
  createModel: () => new Set<number>(),
  commands: [
    key.map((value) => (model, system) => assert.equal(system.insert(value), model.size < model.add(value).size)),
    key.map((value) => (model, system) => assert.equal(system.remove(value), model.delete(value))),
    key.map(
      (value) => (model, system) =>
        assert.equal(system.rank(value), [...model].filter((other) => other < value).length),
    ),
  ],
};
