import type { SourceFile } from '../../source/source-file.js';
import type { DiagnosticCollector } from '../diagnostic-collector.js';
import { getEndOffset, hasTokenCategory, Identifier, isFixedToken, Operator, type Token } from './tokens.js';

const BLOCK_WORD = /^(end_)?(gui|cdfd|refine)$/i;

/**
 * Returns `tokens` without the `gui`, `cdfd` and `refine` blocks of Agile-SOFL, and reports a notice for each. These
 * words are not reserved: one starts a block only if its terminator follows.
 */
export function removeSkippedBlocks(
  tokens: readonly Token[],
  file: SourceFile,
  diagnostics: DiagnosticCollector,
): Token[] {
  const kept: Token[] = [];
  const startIndexes = new Map<string, number>();
  for (let i = 0; i < tokens.length; i++) {
    const [token, next] = [tokens[i]!, tokens[i + 1]];
    const [, terminatorPrefix, word] = (token.tokenType === Identifier && BLOCK_WORD.exec(token.text)) || [];
    const keyword = word?.toLowerCase() ?? '';
    if (terminatorPrefix && startIndexes.has(keyword)) {
      const [start] = kept.splice(startIndexes.get(keyword)!) as [Token];
      const span = { file, start: start.startOffset, end: getEndOffset(start) };
      diagnostics.addDiagnostic('notice', 'block-skipped', `the '${keyword}' block is skipped`, span);
      startIndexes.clear();
      if (isFixedToken(next, ';')) i++;
      continue;
    }
    const startsMember = token.startsLine || /^(;|end_\w+)$/.test(tokens[i - 1]!.text);
    if (word && !terminatorPrefix && startsMember && !hasTokenCategory(next, Operator))
      startIndexes.set(keyword, kept.length);
    else if (/^end_(process|function|module)$/i.test(token.text)) startIndexes.clear();
    kept.push(token);
  }
  return kept;
}
