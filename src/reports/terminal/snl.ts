import type { ClassResult, PathResult, PathsResult, SlicesResult } from '../../snl/paths/paths-result.js';
import { formatIoValues } from '../view-model/compiler.js';
import { STATUS_LEVELS } from '../view-model/test.js';
import { formatCount, createRows, formatNumber, truncateText, type ReportRow } from '../view-model/format.js';
import { renderRows, joinParagraphs, applyStyle, type Block } from './text.js';

const MAX_CLASS_LIST_CHARACTERS = 60;

function renderPath({ id, branches, status, classes }: PathResult, width: number): Block {
  const description = branches.map(({ line, condition, label }) => `line ${line} (${condition}) ${label}`).join(', ');
  const classSuffix = classes.length > 0 ? `; by ${truncateText(classes.join(', '), MAX_CLASS_LIST_CHARACTERS)}` : '';
  const prefix = ['  ', id.padEnd(width), '  ', applyStyle(STATUS_LEVELS[status], status.padEnd(10)), '  '];
  return { prefix, body: (description || 'no branches') + classSuffix };
}

function renderClass(
  { id, condition, inputs, outputs, input, fault }: ClassResult,
  ...extraRows: ReportRow[]
): Block[] {
  const example = inputs.map(({ name }, i) => `${name} = ${formatIoValues([input[i]!])}`).join(', ');
  return [
    applyStyle('bold', `Class ${id}`),
    ...renderRows([
      ...createRows('when', condition),
      ...createRows('writes', outputs.join(', ') || 'nothing'),
      ...createRows('stops', fault && `${fault.kind} on line ${fault.line}`, 'error'),
      ...createRows('input', example || 'none'),
      ...extraRows,
    ]),
  ];
}

function renderCompleteness(summary: string, { complete, bounds }: PathsResult | SlicesResult): Block[] {
  const completeness = complete ? 'cover every input that does not overflow' : 'do not cover every input';
  return [
    ...renderRows(
      bounds.flatMap((bound) => createRows('bound', bound, 'warning')),
      '',
    ),
    `${summary}. The classes ${completeness}.`,
  ];
}

export function renderPathsText(result: PathsResult): Block[] {
  const { paths, classes, faults, reduced } = result;
  const width = paths.at(-1)?.id.length ?? 0;
  const routines = [...Map.groupBy(paths, ({ routine }) => routine)].map(([routine, group]) => [
    [
      applyStyle('bold', `Paths of ${routine}`),
      reduced.includes(routine) ? ' (too many to list; these cover every edge)' : '',
    ],
    ...group.map((path) => renderPath(path, width)),
  ]);
  const statuses = [...Map.groupBy(paths, ({ status }) => status)].map(
    ([status, group]) => `${formatNumber(group.length)} ${status}`,
  );
  return joinParagraphs(
    ...routines,
    ...classes.map((equivalenceClass) =>
      renderClass(equivalenceClass, ...createRows('output', formatIoValues(equivalenceClass.output))),
    ),
    renderRows(
      faults.flatMap(({ line, message, input }) =>
        createRows('can fault', `line ${line}: ${message}, on the input ${formatIoValues(input)}`),
      ),
      '',
    ),
    renderCompleteness(
      `${formatCount(paths.length, 'path')} (${statuses.join(', ')}) and ${formatCount(classes.length, 'class')}`,
      result,
    ),
  );
}

/** Renders `result.slices`, where `files[i]` is the output path of slice `i`. */
export function renderSlicesText(result: SlicesResult, files: readonly string[]): Block[] {
  return joinParagraphs(
    ...result.slices.map((slice, i) => renderClass(slice, ...createRows('slice', files[i]))),
    renderCompleteness(`Wrote ${formatCount(files.length, 'slice')}`, result),
  );
}
