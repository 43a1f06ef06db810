// Recursive-descent parser for SNL, with one function per grammar rule. The first error throws `CompileError`.

export class CompileError extends Error {}
/** A crash of the compiler. */
export class InternalError extends Error {}

const KEYWORDS = new Set(
  `program type var procedure begin end integer char array of record
   if then else fi while do endwh read write return`.split(/\s+/),
);

function splitTokens(text, faults) {
  const matches = [...text.matchAll(/\{[^}]*\}|([a-z][a-z0-9]*|\d+|:=|\.\.|\S)/gi)];
  return matches.flatMap(([match, token]) => {
    if (token === undefined) return faults.has('no-comments') ? match[0] : [];
    if (KEYWORDS.has(token) || !/^[a-z]/i.test(token)) return token;
    if (faults.has('keyword-prefix') && token.startsWith('fi')) return ['fi', token.slice(2)];
    const name = faults.has('ignored-case') ? token.toLowerCase() : token;
    return faults.has('short-names') ? name.slice(0, 8) : name;
  });
}

export function parseProgram(text, faults) {
  const tokens = splitTokens(text, faults);
  let tokenIndex = 0;

  const peekToken = () => tokens[tokenIndex] ?? '';
  const isAtName = () => /^[a-z]/i.test(peekToken()) && !KEYWORDS.has(peekToken());
  const throwSyntaxError = (expected) => {
    throw new CompileError(`expected ${expected} but found ${peekToken() || 'the end of the file'}`);
  };
  const acceptToken = (token) => peekToken() === token && ++tokenIndex > 0;
  const expectToken = (token) => acceptToken(token) || throwSyntaxError(token);
  const name = () => (isAtName() ? tokens[tokenIndex++] : throwSyntaxError('a name'));
  const number = () => (/^\d/.test(peekToken()) ? Number(tokens[tokenIndex++]) : throwSyntaxError('a number'));

  function parseList(parseItem, separator) {
    const items = [parseItem()];
    while (acceptToken(separator)) items.push(parseItem());
    return items;
  }

  function parseDelimited(open, parseInner, close) {
    expectToken(open);
    const result = parseInner();
    expectToken(close);
    return result;
  }

  const parseParenthesizedList = (parseItem, separator) =>
    parseDelimited('(', () => (peekToken() === ')' ? [] : parseList(parseItem, separator)), ')');

  function type() {
    if (acceptToken('integer')) return { kind: 'integer' };
    if (acceptToken('char')) return { kind: 'char' };
    if (acceptToken('array')) {
      const [low, , high] = parseDelimited('[', () => [number(), expectToken('..'), number()], ']');
      expectToken('of');
      return { kind: 'array', low, high, element: type() };
    }
    if (!acceptToken('record')) return { kind: 'named', name: name() };
    const fields = variables();
    expectToken('end');
    return { kind: 'record', fields };
  }

  function typedNames() {
    const declared = type();
    return parseList(name, ',').map((identifier) => ({ name: identifier, type: declared }));
  }

  function variables() {
    const declared = [];
    do {
      declared.push(...typedNames());
      expectToken(';');
    } while (isAtName() || ['integer', 'char', 'array', 'record'].includes(peekToken()));
    return declared;
  }

  function parameters() {
    const byAddress = acceptToken('var');
    return typedNames().map((parameter) => ({ ...parameter, byAddress }));
  }

  function block() {
    const types = [];
    if (acceptToken('type')) {
      do types.push({ name: name(), type: parseDelimited('=', type, ';') });
      while (isAtName());
    }
    const locals = acceptToken('var') ? variables() : [];
    const procedures = [];
    while (acceptToken('procedure')) {
      const heading = { name: name(), parameters: parseParenthesizedList(parameters, ';').flat() };
      expectToken(';');
      procedures.push({ ...heading, ...block() });
    }
    return { types, locals, procedures, body: parseDelimited('begin', statements, 'end') };
  }

  const statements = () => parseList(statement, ';');

  function statement() {
    if (acceptToken('return')) {
      if (peekToken() === '(' || faults.has('return-value')) parseDelimited('(', expression, ')');
      return { kind: 'return' };
    }
    if (acceptToken('read')) return { kind: 'read', target: { kind: 'name', name: parseDelimited('(', name, ')') } };
    if (acceptToken('write')) return { kind: 'write', value: parseDelimited('(', expression, ')') };
    if (acceptToken('while'))
      return { kind: 'while', test: relation(), body: parseDelimited('do', statements, 'endwh') };
    if (acceptToken('if')) {
      const [test, thenBlock, elseBlock] = [
        relation(),
        parseDelimited('then', statements, 'else'),
        statements(),
        expectToken('fi'),
      ];
      return { kind: 'if', test, thenBlock, elseBlock };
    }
    const target = variable();
    if (target.kind === 'name' && peekToken() === '(') {
      return { kind: 'call', name: target.name, args: parseParenthesizedList(expression, ',') };
    }
    expectToken(':=');
    return { kind: 'assign', target, value: expression() };
  }

  function relation() {
    const left = expression();
    const operator = ['<', '='].find(acceptToken) ?? throwSyntaxError('< or =');
    return { operator, left, right: expression() };
  }

  function parseOperatorChain(operators, parseOperand) {
    let left = parseOperand();
    for (let operator; (operator = operators.find(acceptToken));) {
      const right = faults.has('right-grouping') ? parseOperatorChain(operators, parseOperand) : parseOperand();
      left = { kind: 'binary', operator, left, right };
    }
    return left;
  }

  const termOperators = faults.has('no-multiplication') ? ['/'] : ['*', '/'];
  const expression = () =>
    faults.has('flat-precedence')
      ? parseOperatorChain(['+', '-', ...termOperators], factor)
      : parseOperatorChain(['+', '-'], () => parseOperatorChain(termOperators, factor));

  function factor() {
    if (peekToken() === '(') return { kind: 'group', expression: parseDelimited('(', expression, ')') };
    return isAtName() ? variable() : { kind: 'number', value: number() };
  }

  function variable() {
    let access = { kind: 'name', name: name() };
    if (acceptToken('.')) access = { kind: 'field', of: access, name: name() };
    return peekToken() === '[' ? { kind: 'element', of: access, index: parseDelimited('[', expression, ']') } : access;
  }

  expectToken('program');
  name();
  const program = { parameters: [], ...block() };
  expectToken('.');
  return program;
}
