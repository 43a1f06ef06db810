import type { SequenceFailure, SequenceResult } from '../../conformance/result.js';
import type { SavedSequence } from '../../suites/saved-suite.js';
import { createRows, formatBindings, formatCount, type ReportRow } from './format.js';

/** Returns the rows of `sequence` as numbered calls, after `Init`. */
export function getCallRows({ init, calls }: SavedSequence): ReportRow[] {
  const width = String(calls.length).length;
  const callRows = calls.flatMap(({ process, inputs, outputs }, i) => {
    const result = formatBindings(outputs ?? {}).join(', ');
    const text = `${String(i + 1).padStart(width)}. ${process}(${formatBindings(inputs).join(', ')})${result && ` -> ${result}`}`;
    return createRows(i === 0 ? 'calls' : '', text, i === calls.length - 1 ? 'error' : undefined);
  });
  return [...createRows('start', `Init(${formatBindings(init).join(', ')})`), ...callRows];
}

/** Returns, for each store that the last call changes or that differs from the model, its values. */
export function getStateDiffRows({ stateDiff }: SequenceFailure): ReportRow[] {
  return stateDiff.flatMap(({ store, before, expected, observed }) => [
    ...createRows('state', before === null ? store : `${store} was ${before}`),
    ...createRows('', expected && `should be ${expected}`, 'success'),
    ...createRows('', observed !== null && observed !== expected && `is ${observed}`, 'error'),
  ]);
}

/** Returns the lines of `sequence` as a JavaScript literal, with one call per line. */
export function formatSequenceLiteral(
  { init, calls }: SavedSequence,
  toLiteral: (value: unknown) => string = JSON.stringify,
): string[] {
  return [
    '{',
    `  init: ${toLiteral(init)},`,
    '  calls: [',
    ...calls.map((call) => `    ${toLiteral(call)},`),
    '  ],',
    '}',
  ];
}

/** Returns a statement that replays `failure` through the library. `leadingArguments` are those before the sequence. */
export function getReplayCodeRows(failure: SequenceFailure, leadingArguments: readonly unknown[]): ReportRow[] {
  const args = [...leadingArguments.map((value) => JSON.stringify(value)), formatSequenceLiteral(failure).join('\n')];
  const lines = `await (await import('vibrato')).replaySequence(${args.join(', ')});`.split('\n');
  return lines.map((text, i) => ({ label: i === 0 ? 'as a test' : '', text, verbatim: true }));
}

export function formatSequenceCounts({ count, callCount }: SequenceResult): string {
  return `${formatCount(count, 'sequence')}, ${formatCount(callCount, 'call')}`;
}
