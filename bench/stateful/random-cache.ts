import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import type { StatefulSubject } from './subject.js';

type Entries = Record<string, boolean>;
const key = fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f');

/** Keeps the successors of the peer's possible states. Each state maps a key to whether it is pinned. */
function advanceModel(model: { states: Entries[] }, getSuccessors: (state: Entries) => Entries[]): void {
  model.states = [
    ...new Map(
      model.states.flatMap(getSuccessors).map((state) => [Object.entries(state).map(String).sort().join(), state]),
    ).values(),
  ];
  assert.notEqual(model.states.length, 0);
}

/** A cache that evicts any unpinned key, and does not say which: its nondeterminism is hidden. */
export const randomCache: StatefulSubject = {
  name: 'random cache',
  specification: `module SYSTEM_RandomCache;
var capacity: nat; cached: set of string; pinned: set of string;
process Init(size: nat) ext wr capacity wr cached wr pinned pre size <= 4 post capacity = size and cached = {} and pinned = {} end_process;
process Put(key: string) stored: bool ext rd capacity rd pinned wr cached
post if key inset ~cached or card(~cached) < capacity then stored = true and cached = union(~cached, {key})
  else if ~cached = pinned then stored = false and cached = ~cached
  else stored = true and (exists[victim: diff(~cached, pinned)] | cached = union(diff(~cached, {victim}), {key}))
end_process;
process Pin(key: string, on: bool) found: bool ext rd cached wr pinned
post if key notin cached then found = false and pinned = ~pinned
  else if on then found = true and pinned = union(~pinned, {key}) else found = true and pinned = diff(~pinned, {key})
end_process;
process Has(key: string) found: bool ext rd cached post found = (key inset cached) end_process;
end_module;`,
  faults: [
    'put unpins',
    'second pin needs two unpins',
    'eighth eviction ignores pins',
    'four pins overflow',
    'refused key is cached later',
  ],
  create(fault, capacity) {
    const pinCounts = new Map<string, number>();
    let evictionCount = 0;
    let refusalCount = 0;
    return {
      put(key: string) {
        if (!pinCounts.has(key) && pinCounts.size >= capacity) {
          const ignoresPins = fault === 'eighth eviction ignores pins' && evictionCount === 7;
          const victims = [...pinCounts.keys()].filter((other) => ignoresPins || pinCounts.get(other) === 0);
          const isForced =
            (fault === 'four pins overflow' && capacity === 4) ||
            (fault === 'refused key is cached later' && refusalCount === 5);
          if (victims.length === 0 && !isForced) return ++refusalCount < 0;
          pinCounts.delete(victims[(5 * ++evictionCount) % victims.length]!);
        }
        if (!pinCounts.has(key) || fault === 'put unpins') pinCounts.set(key, 0);
        return true;
      },
      pin(key: string, on: boolean) {
        const count = pinCounts.get(key);
        if (count !== undefined)
          pinCounts.set(key, fault === 'second pin needs two unpins' ? Math.max(0, count + (on ? 1 : -1)) : Number(on));
        return count !== undefined;
      },
      has: (key: string) => pinCounts.has(key),
    };
  },
  maxSize: 4,
  createModel: (capacity) => ({ capacity, states: [{}] }),
  commands: [
    key.map((name) => (model, system) => {
      const stored = system.put(name);
      advanceModel(model, (state) => {
        const names = Object.keys(state);
        if (name in state || names.length < model.capacity) return stored ? [{ [name]: false, ...state }] : [];
        const victims = names.filter((other) => !state[other]);
        if (!stored) return victims.length === 0 ? [state] : [];
        return victims.map((victim) => ({
          ...Object.fromEntries(Object.entries(state).filter(([other]) => other !== victim)),
          [name]: false,
        }));
      });
    }),
    fc.tuple(key, fc.boolean()).map(([name, on]) => (model, system) => {
      const found = system.pin(name, on);
      advanceModel(model, (state) => (name in state === found ? [found ? { ...state, [name]: on } : state] : []));
    }),
    key.map((name) => (model, system) => {
      const found = system.has(name);
      advanceModel(model, (state) => (name in state === found ? [state] : []));
    }),
  ],
};
