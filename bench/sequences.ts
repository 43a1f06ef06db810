import * as fc from 'fast-check';
import { loadSpecification, test } from '../src/index.js';
import { printTable, SEEDS } from './measure.js';
import { pagedSet } from './stateful/paged-set.js';
import { randomCache } from './stateful/random-cache.js';
import { rateLimiter } from './stateful/rate-limiter.js';
import type { StatefulSubject } from './stateful/subject.js';

/** The number of calls that Vibrato's defaults allow. */
const CALL_BUDGET = 10_000;

async function failsWithVibrato(subject: StatefulSubject, fault: string | undefined, seed: number): Promise<boolean> {
  const specification = loadSpecification({ name: 'subject.sofl', text: subject.specification });
  const binding = { create: ({ size }: Record<string, number>) => subject.create(fault, size!) };
  return (await test(specification, { binding }, { seed, bail: true })).status === 'failed';
}

async function failsWithCommands(subject: StatefulSubject, fault: string | undefined, seed: number): Promise<boolean> {
  const commands = subject.commands.map((arbitrary) => arbitrary.map((run) => ({ check: () => true, run })));
  const sequence = fc.tuple(
    fc.integer({ min: 1, max: subject.maxSize }),
    fc.commands(commands, { maxCommands: 50, size: 'max' }),
  );
  let callCount = 0;
  for (const [size, calls] of await fc.sample(sequence, { seed, numRuns: CALL_BUDGET / 10 })) {
    if (callCount >= CALL_BUDGET) break;
    callCount += [...calls].length;
    try {
      fc.modelRun(() => ({ model: subject.createModel(size), real: subject.create(fault, size) }), calls);
    } catch {
      return true;
    }
  }
  return false;
}

export async function benchmarkSequences(): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const subject of [rateLimiter, pagedSet, randomCache]) {
    const row: (string | number)[] = [subject.name, subject.faults.length * SEEDS.length];
    for (const fails of [failsWithVibrato, failsWithCommands]) {
      if (await fails(subject, undefined, 1)) throw new Error(`${fails.name} is true for the correct ${subject.name}`);
      let missCount = 0;
      for (const fault of subject.faults)
        for (const seed of SEEDS) if (!(await fails(subject, fault, seed))) missCount++;
      row.push(missCount);
    }
    rows.push(row);
  }
  printTable('Faults missed with 10,000 calls', ['Subject', 'Faults x seeds', 'Vibrato', 'fc.commands'], rows);
}
