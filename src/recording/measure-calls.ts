import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { TestOptions } from '../conformance/options.js';
import { createIncompleteReason, type IncompleteReason } from '../scenarios/incomplete.js';
import type { Process, Specification } from '../sofl/specification.js';
import { suggestSimilarName } from '../source/diagnostic.js';
import { VibratoError } from '../source/vibrato-error.js';
import { truncateText } from '../targets/reply.js';
import type { CallChecker } from './call-checker.js';
import { CallDecoder } from './call-decoder.js';
import type { ProcessMeasurement } from './process-measurement.js';
import { readCalls } from './read-calls.js';

const MAX_LISTED_LINES = 100;
const CALLS_PER_TURN = 4096;

/** Passes each call in the files at `paths` to the measurement of its process. Returns a reason for each invalid line. */
export async function measureCalls(
  specification: Specification,
  paths: readonly string[],
  measurements: ReadonlyMap<Process, ProcessMeasurement>,
  getChecker: (process: Process) => CallChecker,
  { signal, tolerance }: Pick<TestOptions, 'signal' | 'tolerance'>,
): Promise<IncompleteReason[]> {
  const { processes } = specification;
  const processesByName = Map.groupBy(processes, ({ name }) => name);
  for (const process of processes) processesByName.set(`${process.module}.${process.name}`, [process]);
  const describeUnresolvedName = (name: string): string =>
    processesByName.has(name)
      ? `several modules have a process '${name}'; write Module.${name}`
      : [`there is no process '${name}'`, suggestSimilarName(name, [...processesByName.keys()]) ?? []]
          .flat()
          .join('; ');
  const reasons: IncompleteReason[] = [];
  let [callCount, invalidCount] = [0, 0];
  for (const file of paths) {
    const decoder = new CallDecoder(specification, tolerance);
    const rejectLine = (line: number, problem: string, name: string = ''): void => {
      decoder.invalidateState(`line ${line} is not a valid call`);
      if (invalidCount++ > MAX_LISTED_LINES) return;
      const span = { file: { name: file, text: '' }, start: 0, end: 0 };
      const message = `line ${line} of ${file} is not a valid call: ${truncateText(problem)}`;
      reasons.push({ ...createIncompleteReason('invalid-call', { name, span }, message), line });
    };
    for (const { line, call } of readCalls(file)) {
      if (++callCount % CALLS_PER_TURN === 0) await yieldToEventLoop();
      if (signal?.aborted) break;
      if (typeof call === 'string') {
        rejectLine(line, call);
        continue;
      }
      const matches = processesByName.get(call.process);
      if (matches?.length !== 1) {
        rejectLine(line, describeUnresolvedName(call.process), call.process);
        continue;
      }
      const process = matches[0]!;
      if (process.status !== 'testable') {
        if (process.stores.some(({ after }) => after)) decoder.invalidateState(`${process.name} is not testable`);
        continue;
      }
      // A call of a process that is not selected is decoded too, since it may change the inferred state.
      const decoded = decoder.decodeCall(getChecker(process), call);
      const measurement = measurements.get(process);
      if (!measurement) continue;
      if (typeof decoded === 'string') rejectLine(line, decoded, process.name);
      else if (measurement.addCall(call, decoded, { file, line })) await measurement.flushCalls();
    }
  }
  if (callCount === 0) throw new VibratoError('nothing-to-test', `there is no call in ${paths.join(', ')}`);
  for (const measurement of measurements.values()) await measurement.flushCalls();
  if (invalidCount > MAX_LISTED_LINES + 1) {
    const last = reasons.pop()!;
    reasons.push({ ...last, message: `${invalidCount - MAX_LISTED_LINES} more lines are not valid calls` });
  }
  return reasons;
}
