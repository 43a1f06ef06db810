import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Bookings } from '../../specs/booking/bookings.mjs';
import { replaySequence } from '../../src/api/replay-sequence.js';
import { test as runTest } from '../../src/api/test.js';
import { parseValidSpecification } from '../support/sofl.js';

const BOOKINGS = parseValidSpecification(readFileSync('specs/booking/bookings.sofl', 'utf8'));
const SMALL = { sequences: 8, steps: 12 };

class StaleBookings extends Bookings {
  book(...inputs) {
    const result = super.book(...inputs);
    this.lastId = result.id;
    return result;
  }

  cancel(id) {
    return super.cancel(id) || id === this.lastId;
  }
}

function testCounter(processes, system, extra = {}, options = {}) {
  const specification = parseValidSpecification(
    `var n: int; process Init() ext wr n post n = 0 end_process; ${processes}`,
  );
  return runTest(
    specification,
    { binding: { create: () => ({ n: 0, ...system }), ...extra } },
    { ...SMALL, ...options },
  );
}
const INCREMENT = 'process Increment() ext wr n post n = ~n + 1 end_process;';

test('a correct class passes, with the same result for the same seed', async () => {
  const result = await runTest(BOOKINGS, { binding: Bookings }, SMALL);
  expect(result).toMatchObject({ status: 'passed', sequences: { count: 8, callCount: 96, failures: [] } });
  expect(await runTest(BOOKINGS, { binding: Bookings }, SMALL)).toEqual(result);
});

test('a replay passes on the ids that the system chooses', async () => {
  const book = {
    process: 'Book',
    inputs: { guest: 'a', room: 'North', startHour: 0, endHour: 1 },
    outputs: { id: 70 },
  };
  const cancel = { process: 'Cancel', inputs: { id: 70 } };
  const sequence = { init: { bookingsPerGuest: 1 }, calls: [book, cancel, cancel] };
  await replaySequence(BOOKINGS, { binding: Bookings }, sequence);
  await expect(replaySequence(BOOKINGS, { binding: StaleBookings }, sequence)).rejects.toThrow(
    '3. Cancel(id = 1) -> found = true',
  );
});

test('a fault in accumulated state is shrunk to its shortest sequence, with a diff of the state', async () => {
  const system = {
    increment() {
      this.n = (this.n + 1) % 5;
    },
    wait() {},
  };
  const processes = `${INCREMENT} process Wait() ext rd n post true end_process;`;
  const { sequences } = await testCounter(processes, system, { observe: ({ n }) => ({ n }) });
  expect(sequences.failures).toHaveLength(1);
  expect(sequences.failures[0].calls.map(({ process }) => process)).toEqual(Array(5).fill('Increment'));
  expect(sequences.failures[0].stateDiff).toEqual([{ store: 'n', before: '4', expected: '5', observed: '0' }]);
});

test('a store that the postcondition leaves open makes a sequence inconclusive, unless it is observed', async () => {
  const grow = 'process Grow() ext wr n post n > ~n end_process;';
  const system = {
    grow() {
      this.n += 7;
    },
  };
  const hidden = await testCounter(grow, system, {}, { sequences: 1 });
  expect(hidden.status).toBe('incomplete');
  expect(hidden.incomplete.map(({ kind }) => kind)).toContain('inconclusive');
  expect((await testCounter(grow, system, { observe: ({ n }) => ({ n }) })).status).toBe('passed');
});

test('a scenario is infeasible if induction proves it, and unknown if it is only out of reach', async () => {
  const read =
    'process Read() r: int ext rd n post if n < 0 then r = -1 else if n > 1000 then r = 1 else r = 0 end_process;';
  const result = await testCounter(INCREMENT + read, { increment() {}, read: () => 0 });
  expect(result.processes[2].scenarios.map(({ status }) => status)).toEqual(['infeasible', 'unknown', 'covered']);
  expect(result.status).toBe('incomplete');
});

test('rounding that accumulates in the state is not a failure', async () => {
  const specification = parseValidSpecification(`var x: real; process Init() ext wr x post x = 0 end_process;
    process Add() total: real ext wr x post x = ~x + 0.1 and total = x end_process;`);
  const createBinding = (step) => ({
    create: () => ({
      x: 0,
      add() {
        return (this.x += step);
      },
    }),
  });
  expect((await runTest(specification, { binding: createBinding(0.1) }, SMALL)).status).toBe('passed');
  expect((await runTest(specification, { binding: createBinding(0.1001) }, SMALL)).status).toBe('failed');
});

test('a specification with no Init gets a template', async () => {
  const specification = parseValidSpecification(`var n: int; ${INCREMENT}`);
  await expect(runTest(specification, { binding: { create() {} } })).rejects.toThrow(
    /process Init\(\)\n +ext  wr n\n +post n = /,
  );
});

describe('what real code returns', () => {
  const throwError = () => {
    throw new RangeError('Full');
  };
  test.for([
    ['r: map string to int post r = {"a" -> 1}', () => ({ a: 1 })],
    ['r: set of int post r = {1, 2}', () => [2, 1]],
    ['r: seq of int post r = [1, 2]', () => Int32Array.of(1, 2)],
    ['done: sign post bound(done)', () => {}],
    ['r: int | missing: sign post r = 3', () => 3],
    ['r: int | error: {<Full>} post error = <Full>', throwError],
  ])('%s', async ([declaration, get]) => {
    const processes = `process Get() ${String(declaration)} end_process;`;
    const mapError = (error) => ({ error: error.message });
    expect((await testCounter(processes, { get }, { mapError }, { sequences: 1 })).status).toBe('passed');
    expect((await testCounter(processes, { get: () => 'other' }, {}, { sequences: 1 })).status).toBe('failed');
  });
});
