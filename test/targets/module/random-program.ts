import * as fc from 'fast-check';

/**
 * In a template, `@` is a placeholder for an expression and `#` for a statement. `fuel` bounds the iterations of every
 * loop.
 */
// prettier-ignore
const EXPRESSIONS = [
  ...['<', '<=', '===', '!=', '&&', '||', '??', '+', ','].map((operator) => `(@ ${operator} @)`),
  '(@ ? @ : @)', '(@ && @ || @)', '(@ < @ === @)', '!@', 'note(@)', '(a = @)', '(b ||= @)', '(b ??= @)',
  '[note][+!@]?.(@)', '(([c = @]) => c ? @ : a)([a])', 'fail(@)',
];
// prettier-ignore
const STATEMENTS = [
  'note(@)', 'a && note(@)', 'a = @', '[b = @] = [@]', 'return @', 'throw @', '{ #\n#\n# }', '{ #; # }',
  'if (@) #', 'if (@) { # } else #', 'block: { #\nif (@) break block\n# }',
  'switch (@) { case 0: #\ncase @: #\nbreak\ndefault: # }', 'switch (@) { default: #\ncase 1: # }',
  'try { # } catch (e) { note(e)\n# }', 'try { # } finally { # }', 'try { # } catch { # } finally { # }',
];
const LOOPS = [
  'while (fuel-- > 0 && @) #',
  'do { # } while (fuel-- > 0 && @)',
  'do { # } while (false)',
  'for (let i = 0; i < a && fuel-- > 0; i += @ ? 1 : 2) #',
  'for (const i of [a, b].slice(@)) #',
  'for (;;) { if (fuel-- <= 0) break\n# }',
];

function buildProgram(choices) {
  let choiceIndex = 0;
  let labelCount = 0;
  // After `choices` is exhausted the first option is selected, so shrinking `choices` shrinks the program.
  const pickOption = (options) => options[(choices[choiceIndex++] ?? 0) % options.length];
  const kind = pickOption(['function', 'async function', 'function*']);
  const suspensions = { function: [], 'async function': ['await @'], 'function*': ['yield @'] }[kind];

  const buildExpression = (depth) => {
    const template = pickOption(['a', 'b', '0', '1', 'null', ...(depth > 0 ? EXPRESSIONS : [])]);
    return template.replace(/@/g, () => buildExpression(depth - 1));
  };
  const buildStatement = (depth, loops) => {
    const jumps = loops.flatMap((label) => ['break', 'continue', `break ${label}`, `continue ${label}`]);
    const simple = [...STATEMENTS.filter((template) => !template.includes('#')), ...suspensions, ...jumps];
    const compound = [...STATEMENTS.filter((template) => template.includes('#')), ...LOOPS];
    const chosen = pickOption(depth > 0 && pickOption([false, true, true]) ? compound : simple);
    const label = `l${labelCount++}`;
    const isLoop = LOOPS.includes(chosen);
    const template = (isLoop ? `${label}: ${chosen}` : chosen.replaceAll('block', label)).replace(/^\[/, 'void 0, [');
    return template.replace(/[@#]/g, (placeholder) =>
      placeholder === '@' ? buildExpression(2) : buildStatement(depth - 1, isLoop ? [...loops, label] : loops),
    );
  };
  return `${kind} f(note, a, b) {
    let fuel = 6
    const fail = (x) => { if (x === 1) throw note('callee threw') }
    ${buildStatement(3, [])}
    ${buildStatement(2, [])}
  }`;
}

/** Generates the source of a terminating function `f(note, a, b)`, which calls `note` to log its evaluation order. */
export const programs = fc.array(fc.noBias(fc.nat(9999)), { maxLength: 200, size: 'max' }).map(buildProgram);
