import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { KEYWORDS } from '../../src/snl/syntax/tree.js';
import { getBuiltinNames } from '../../src/sofl/check/lower-application.js';
import { FIXED_TOKEN_TYPES } from '../../src/sofl/syntax/tokens.js';

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm')));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => JSON.parse(readFileSync(`grammar/${scope.split('.')[1]}.tmLanguage.json`, 'utf8')),
});
const grammars = { sofl: await registry.loadGrammar('source.sofl'), snl: await registry.loadGrammar('source.snl') };

/** Returns the innermost scope at the position marked with ‸, without the language suffix. */
function getScopeAtCaret(language, marked) {
  let state = textmate.INITIAL;
  for (const line of marked.split('\n')) {
    const { tokens, ruleStack } = grammars[language].tokenizeLine(line.replace('‸', ''), state);
    state = ruleStack;
    if (line.includes('‸'))
      return tokens
        .find(({ endIndex }) => endIndex > line.indexOf('‸'))
        .scopes.at(-1)
        .replace(/\.\w+$/, '');
  }
}

test.each([
  ['sofl', 'process ‸Pay(x: nat)', 'entity.name.function'],
  ['sofl', 'x = ‸<On Hold>', 'constant.other.enum'],
  ['sofl', 'if p then ‸<A> else <B>', 'constant.other.enum'],
  ['sofl', 'a<‸b and c>d', 'source'],
  ['sofl', '‸~stock + 1', 'variable.other.old'],
  ['sofl', '‸card + 1', 'source'],
  ['sofl', '‸total', 'source'],
  ['sofl', '"a ‸and b"', 'string.quoted.double'],
  ['sofl', '/* one\n‸process */', 'comment.block'],
  ['sofl', 'comment it\'s "odd\n‸if so', 'comment.block.documentation'],
  ['sofl', 'comment it\'s "odd\n‸end_process', 'keyword.other'],
  ['sofl', 'comment: string\n‸end', 'storage.type'],
  ['snl', 'procedure ‸swap(var integer a);', 'entity.name.function'],
  ['snl', '{ one\n‸begin }', 'comment.block'],
  ['snl', "c := '{'; ‸fi", 'keyword.control'],
  ['snl', '‸ending := 1', 'source'],
  ['snl', 'array [1..‸20]', 'constant.numeric'],
])('%s: %s is %s', (language, marked, scope) => expect(getScopeAtCaret(language, marked)).toBe(scope));

test('every keyword and built-in function is highlighted', () => {
  const words = [...FIXED_TOKEN_TYPES.keys(), ...getBuiltinNames()].filter((text) => /^\w/.test(text));
  expect(words.filter((word) => getScopeAtCaret('sofl', `‸${word}(`) === 'source')).toEqual([]);
  expect(KEYWORDS.filter((word) => getScopeAtCaret('snl', `‸${word}`) === 'source')).toEqual([]);
});
