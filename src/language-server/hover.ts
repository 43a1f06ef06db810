import { setTimeout as sleep } from 'node:timers/promises';
import { MarkupKind, type Hover } from 'vscode-languageserver';
import { printType } from '../logic/terms/print.js';
import { describeScenarios } from '../scenarios/case-json.js';
import { deriveScenarios } from '../scenarios/derive.js';
import type { Occurrence } from '../sofl/source-index.js';
import type { Process } from '../sofl/specification.js';
import type { BackgroundAnalysis } from './background-analysis.js';
import { getSpanText, toRange } from './positions.js';
import type { CheckedDocument } from './workspace.js';

/** After this long, the scenarios of a process are shown without their examples. */
const EXAMPLE_TIMEOUT_MS = 10_000;
const MAX_DECLARATION_LINES = 12;
const MAX_SCENARIOS = 30;

/** The fence is longer than any run of backticks in `text`, so that the text stays text. */
function formatCodeBlock(text: string): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}sofl\n${text}\n${fence}`;
}

function formatSignature({ name, inputs, outputs }: Process): string {
  const [inputList, outputList] = [inputs, outputs].map((variables) =>
    variables.map((variable) => `${variable.name}: ${printType(variable.type)}`).join(', '),
  );
  return `process ${name}(${inputList}) ${outputList}`.trimEnd();
}

async function describeProcess(process: Process, analysis: BackgroundAnalysis): Promise<string[]> {
  if (process.status !== 'testable') return [`${formatSignature(process)}\n/* ${process.status}: ${process.reason} */`];
  const timeout = sleep(EXAMPLE_TIMEOUT_MS, undefined, { ref: false });
  const examples = (await Promise.race([analysis.waitForResult(process), timeout]))?.examples;
  const scenarios = describeScenarios(deriveScenarios(process)).map(({ id, test, defines }) => {
    const example = examples?.has(id) ? `\n  example  ${examples.get(id)}` : '';
    return `${id}\n  test     ${test}\n  defines  ${defines}${example}`;
  });
  const omitted =
    scenarios.length > MAX_SCENARIOS ? [`/* and ${scenarios.length - MAX_SCENARIOS} more scenarios */`] : [];
  return [formatSignature(process), ...scenarios.slice(0, MAX_SCENARIOS), ...omitted];
}

function describeName(occurrence: Occurrence, sameName: readonly Occurrence[], declared: Occurrence): string[] {
  const { kind, span } = declared.declaration!;
  const type = occurrence.type ?? sameName.find((other) => other.type)?.type;
  const name = getSpanText(declared.span);
  const typedName = type && `${kind} ${name}: ${printType(type)}`;
  if (kind !== 'type' && kind !== 'constant' && kind !== 'function' && kind !== 'relation')
    return [typedName ?? `${kind} ${name}`];
  const lines = getSpanText(span).split('\n');
  const source = [...lines.slice(0, MAX_DECLARATION_LINES), ...(lines.length > MAX_DECLARATION_LINES ? ['...'] : [])];
  return [
    ...(kind === 'constant' && typedName ? [typedName] : []),
    (kind === 'type' ? 'type ' : '') + source.join('\n'),
  ];
}

/** Describes the name at `offset`: its type or declaration, or the scenarios of a process with an example each. */
export async function getHover(
  { file, index, specification }: CheckedDocument,
  offset: number,
  analysis: BackgroundAnalysis,
): Promise<Hover | undefined> {
  const occurrence = index.findOccurrence(file, offset);
  const sameName = occurrence ? index.findSameName(occurrence) : [];
  const declared = sameName.find(({ declaration }) => declaration);
  if (!occurrence || !declared) return undefined;
  const process = specification.processes.find(({ span }) => span === declared.declaration!.span);
  const blocks = process ? await describeProcess(process, analysis) : describeName(occurrence, sameName, declared);
  return {
    contents: { kind: MarkupKind.Markdown, value: blocks.map(formatCodeBlock).join('\n') },
    range: toRange(occurrence.span),
  };
}
