// `npx vitest run test/grammar --update` regenerates the grammar files.
import { expect, test } from 'vitest';
import { SnlParser } from '../../src/snl/syntax/parser.js';
import { SoflParser } from '../../src/sofl/syntax/parser.js';
import { OPERATOR_LEVELS } from '../../src/sofl/syntax/tokens.js';

const WIDTH = 110;
const SUFFIXES = { Option: '?', Repetition: '*', RepetitionMandatory: '+' };

const printTerminal = ({ name, label }) =>
  label.startsWith("'") && name !== 'commentText' ? label : name.replace(/\B[A-Z]/g, '_$&').toUpperCase();
const printSequence = (nodes) => nodes.map((node) => printProduction(node, nodes.length === 1)).join(' ');
const printAtom = (nodes) =>
  /^\S*[^?*+]$/.test(printSequence(nodes)) ? printSequence(nodes) : `(${printSequence(nodes)})`;

function printProduction(node, isOnlyItem) {
  if (node.type === 'Terminal') return printTerminal(node);
  if (node.type === 'NonTerminal') return node.name;
  if (node.type in SUFFIXES) return printAtom(node.definition) + SUFFIXES[node.type];
  if (node.type === 'Alternation') {
    const alternatives = node.definition.map(({ definition }) => printSequence(definition)).join(' | ');
    return isOnlyItem ? alternatives : `(${alternatives})`;
  }
  const list = `${printAtom(node.definition)} (${printTerminal(node.separator)} ${printAtom(node.definition)})*`;
  return node.type === 'RepetitionWithSeparator' ? `(${list})?` : list;
}

function printRule(name, body) {
  const lines = body.match(new RegExp(`\\S.{0,${WIDTH - 20}}(?= |$)`, 'g'));
  return `${name.padEnd(15)} ::= ${lines.join(`\n${' '.repeat(20)}`)}\n`;
}

/** Prints the rules of `parser` as EBNF, in depth-first order from the rule `start`. */
function printEbnf(parser, start) {
  const bodies = new Map(
    parser.getSerializedGastProductions().map(({ name, definition }) => [name, printSequence(definition)]),
  );
  const order = new Set();
  const visitRule = (name) => {
    if (!bodies.has(name) || order.has(name)) return;
    order.add(name);
    bodies
      .get(name)
      .replace(/'[^']*'/g, '')
      .match(/\w+/g)
      ?.forEach(visitRule);
  };
  visitRule(start);
  expect(order.size).toBe(bodies.size);
  return [...order].map((name) => printRule(name, bodies.get(name))).join('');
}

test("the SOFL parser passes Chevrotain's checks, and grammar/sofl.ebnf is its grammar", async () => {
  const levels = OPERATOR_LEVELS.map((level) => level.map((op) => `'${op}'`).join(' | '));
  await expect(`/* The grammar of the SOFL parser, with syntax variants. Generated: npx vitest run test/grammar --update

   An expression after 'pre', 'post' or 'inv', or in a scenario, may be prose. The text after 'explicit', 'behav' and
   'class' is skipped, and COMMENT_TEXT is 'comment' with everything up to the end of the process.
   A '|' before "name :" starts a port. docs/language.md describes the tokens and the semantics. */

${printEbnf(new SoflParser(true), 'specification')}
/* Lowest precedence first. 'not' is between 'and' and '=', and a prefix '-' highest. '=>' and '**' are right-associative. */
${'OPERATOR'.padEnd(15)} ::= ${levels.join(`\n${' '.repeat(18)}| `)}
`).toMatchFileSnapshot('../../grammar/sofl.ebnf');
});

test('grammar/snl.ebnf is the grammar of the SNL parser', async () => {
  await expect(`/* The grammar of the SNL parser. Generated: npx vitest run test/grammar --update */

${printEbnf(new SnlParser(), 'program')}`).toMatchFileSnapshot('../../grammar/snl.ebnf');
});
