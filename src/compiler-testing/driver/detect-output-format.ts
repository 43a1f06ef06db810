import { splitNonEmptyLines } from './diagnostics.js';
import { extractProgramOutput, type OutputFormat } from './output.js';

/** Output of the calibration program: two constants, then the value that it reads into `SENTINEL_VARIABLE`. */
export const SENTINEL_VALUES = [4021, 7358, 6194] as const;
export const SENTINEL_VARIABLE = 'qz';

/**
 * Returns a regular expression source that matches `text` with any integers, and with any identifier for
 * `SENTINEL_VARIABLE`.
 */
function toGeneralizedPattern(text: string): string {
  const generalizeSegment = (segment: string): string =>
    segment
      .split(SENTINEL_VARIABLE)
      .map((literal) => RegExp.escape(literal))
      .join('\\w+');
  return text.split(/-?\d+/).map(generalizeSegment).join('-?\\d+');
}

function findCommonSuffix(a: string, b: string): string {
  let length = 0;
  while (length < b.length && a.at(-1 - length) === b.at(-1 - length)) length++;
  return b.slice(b.length - length);
}

function compilePattern(source: string | undefined): RegExp | undefined {
  return source ? new RegExp(source, 'gm') : undefined;
}

/** Splits `text` at the last occurrence of each sentinel value; earlier occurrences may be part of a source listing. */
function splitAtSentinels(text: string): string[] | undefined {
  const segments: string[] = [];
  for (const sentinel of SENTINEL_VALUES.toReversed()) {
    const index = text.lastIndexOf(String(sentinel));
    if (index < 0) return undefined;
    segments.unshift(text.slice(index + String(sentinel).length));
    text = text.slice(0, index);
  }
  return [text, ...segments].map((segment) => segment.replace(/\d+/g, '0'));
}

/**
 * Completes `configuredFormat` from the calibration program's `stdout`, and returns a description of each detected
 * property.
 */
export function detectOutputFormat(
  stdout: string,
  configuredFormat: OutputFormat,
): { format: OutputFormat; descriptions: string[] } {
  const segments = splitAtSentinels(extractProgramOutput(stdout, configuredFormat));
  if (!segments) return { format: configuredFormat, descriptions: [] };
  const [banner = '', separator = '', textAroundRead = '', footer = ''] = segments;

  if (separator.trim() !== '') {
    const valuePrefix = findCommonSuffix(banner, separator).trimStart();
    const value = valuePrefix
      ? `${toGeneralizedPattern(valuePrefix)}(-?\\d+|\\S)`
      : `(-?\\d+|\\S)${toGeneralizedPattern(separator.trimEnd())}`;
    const description = `writes each value ${valuePrefix ? 'after' : 'before'} "${(valuePrefix || separator).trim()}"`;
    return {
      format: { ...configuredFormat, value: compilePattern(value), separated: true },
      descriptions: [description],
    };
  }

  const [lastBannerLine, firstFooterLine] = [splitNonEmptyLines(banner).at(-1), splitNonEmptyLines(footer)[0]];
  const prompt = textAroundRead.startsWith(separator) ? textAroundRead.slice(separator.length) : textAroundRead;
  const format = {
    ...configuredFormat,
    after: lastBannerLine ? compilePattern(toGeneralizedPattern(lastBannerLine)) : configuredFormat.after,
    // Anchor the pattern to a line start: a footer that begins with a number would otherwise match the preceding value.
    before: compilePattern(
      firstFooterLine &&
        (separator === '' && !footer.startsWith('\n') ? '' : '^ *') + toGeneralizedPattern(firstFooterLine),
    ),
    prompt: compilePattern(prompt.trim() && toGeneralizedPattern(prompt)),
    separated: configuredFormat.separated ?? separator !== '',
  };
  const descriptions = [
    lastBannerLine && 'prints a banner first',
    format.prompt && 'prompts for input',
    !format.separated && 'writes no separator between values',
    firstFooterLine && 'prints a footer',
  ];
  return {
    format,
    descriptions: descriptions.filter(
      (description) => typeof description === 'string' && description !== '',
    ) as string[],
  };
}
