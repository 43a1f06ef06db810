// Type-checks a syntax tree and generates code for the register machine in machine.js.
//
// The stack grows upwards. A frame holds the static link, the parameters and the locals, and fp points at its start.
// An expression is computed in r0, r1 and so on, and spills to the stack after `LAST_REGISTER`.
import { InternalError } from './parse.js';
import { INTEGER, Scope, assertValid } from './scope.js';

const LAST_REGISTER = 5;
/** The number of statements in one routine after which `register-leak` has exhausted the registers. */
const LEAK_LIMIT = 10;
const OPCODES = { '+': 'add', '-': 'sub', '*': 'mul', '/': 'div', '<': 'less', '=': 'equal' };

export function generateCode(program, faults) {
  const code = [];
  const emitInstruction = (...words) => code.push(words.join(' '));
  let labelCount = 0;
  const createLabel = () => `L${labelCount++}`;
  let scope;
  let statementCount = 0;
  // Constant propagation state: maps variables to values. Cleared at each branch, loop, call or indirect store.
  const constants = new Map();

  function emitLabel(name) {
    emitInstruction(`${name}:`);
    if (!faults.has('stale-after-branch')) constants.clear();
  }

  function emitFrameAddress(level, register) {
    emitInstruction('move', `r${register}`, 'fp');
    for (let currentLevel = scope.level; currentLevel > level; currentLevel--)
      emitInstruction('load', `r${register}`, `r${register}`);
  }

  /** Evaluates `operand` while preserving `register`, spilling if needed. Returns the result register and type. */
  function emitSecondOperand(register, operand) {
    if (register < LAST_REGISTER) return [`r${register + 1}`, emitValue(operand, register + 1)];
    if (!faults.has('lost-spill')) emitInstruction('push', `r${register}`);
    const type = emitValue(operand, register);
    emitInstruction('move', 'tmp', `r${register}`);
    if (!faults.has('lost-spill')) emitInstruction('pop', `r${register}`);
    return ['tmp', type];
  }

  /** Emits code that computes the address of `access` into `register`, and returns its type. */
  function emitAddress(access, register) {
    if (access.kind === 'name') {
      const { level, offset, byAddress, type } = scope.findSymbol(access.name, 'variable');
      if (faults.has('dynamic-scope') && level > 0) emitInstruction('lookup', `r${register}`, access.name);
      else {
        emitFrameAddress(level, register);
        emitInstruction('add', `r${register}`, offset);
      }
      if (byAddress) emitInstruction('load', `r${register}`, `r${register}`);
      return type;
    }
    assertValid(access.of, 'a variable is needed here');
    const containerType = emitAddress(access.of, register);
    if (access.kind === 'field') {
      assertValid(containerType.kind === 'record', 'only a record has fields');
      const field = containerType.fields.findSymbol(access.name, 'field');
      emitInstruction('add', `r${register}`, field.offset);
      return field.type;
    }
    assertValid(containerType.kind === 'array', 'only an array has elements');
    const { low, high, element } = containerType;
    const constantIndex = access.index.kind === 'number' ? access.index.value : low;
    assertValid(low <= constantIndex && constantIndex <= high, `the index ${constantIndex} is outside ${low}..${high}`);
    const [index, type] = emitSecondOperand(register, access.index);
    assertValid(type === INTEGER, 'an index must be an integer');
    if (!faults.has('unchecked-index')) emitInstruction('check', index, low, high);
    emitInstruction('add', `r${register}`, index);
    emitInstruction('sub', `r${register}`, faults.has('ignored-low-bound') ? 0 : faults.has('low-bound-one') ? 1 : low);
    return element;
  }

  /** Emits code that evaluates `expression` into `register`, and returns its type. */
  function emitValue(expression, register) {
    const { kind, operator, left, right } = expression;
    if (kind === 'group') return emitValue(expression.expression, register);
    const constantValue =
      kind === 'name' ? constants.get(scope.findSymbol(expression.name, 'variable')) : expression.value;
    if (constantValue !== undefined) {
      emitInstruction(
        'move',
        `r${register}`,
        faults.has('short-constants') ? (constantValue << 16) >> 16 : constantValue,
      );
      return INTEGER;
    }
    if (!operator) {
      const type = emitAddress(expression, register);
      assertValid(!isCompound(type), 'an array or a record has no value here');
      emitInstruction('load', `r${register}`, `r${register}`);
      return type;
    }
    assertValid(
      !(faults.has('left-literal') && left.kind === 'number' && right.kind === 'name'),
      'operand types differ',
    );
    const type = emitValue(left, register);
    const [other, otherType] = emitSecondOperand(register, right);
    assertValid(type === otherType && (type === INTEGER || kind !== 'binary'), `wrong operand types for ${operator}`);
    if (operator === '<' && faults.has('compare-by-subtraction')) {
      emitInstruction('sub', `r${register}`, other);
      emitInstruction('less', `r${register}`, 0);
    } else if (operator === '/') {
      if (faults.has('swapped-division')) code.push(`push r${register}`, `move r${register} ${other}`, `pop ${other}`);
      if (!faults.has('unchecked-division')) emitInstruction('nonzero', other);
      emitInstruction(faults.has('floor-division') ? 'floor' : 'div', `r${register}`, other);
    } else emitInstruction(OPCODES[operator], `r${register}`, other);
    return INTEGER;
  }

  const isCompound = ({ kind }) => kind === 'array' || kind === 'record';
  const assertSameType = (type, expected) =>
    assertValid(
      type.structuralKey === expected.structuralKey,
      `${type.structuralKey} is not ${expected.structuralKey}`,
    );

  function emitAssignment({ target, value: source }) {
    const type = emitAddress(target, 0);
    assertSameType(isCompound(type) ? emitAddress(source, 1) : emitValue(source, 1), type);
    emitInstruction(isCompound(type) ? `copy r0 r1 ${faults.has('partial-copy') ? 1 : type.size}` : 'store r0 r1');
    constants.clear();
    if (target.kind === 'name' && source.kind === 'number') {
      constants.set(scope.findSymbol(target.name, 'variable'), source.value);
    }
  }

  function emitCall({ name, args: writtenArgs }) {
    const { parameters, level, entry } = scope.findSymbol(name, 'procedure');
    if (faults.has('empty-call-crash') && writtenArgs.length === 0) throw new InternalError();
    const isReversed =
      faults.has('reversed-arguments') && parameters.every(({ type, byAddress }) => type === INTEGER && !byAddress);
    const args = isReversed ? writtenArgs.toReversed() : writtenArgs;
    const isArgumentCountValid = args.length === parameters.length || faults.has('uncounted-arguments');
    assertValid(isArgumentCountValid, `${name} takes ${parameters.length} arguments`);
    emitFrameAddress(faults.has('dynamic-link') ? scope.level : level, 0);
    emitInstruction('push r0');
    let size = 1;
    for (const [i, { type, byAddress, isVar }] of parameters.slice(0, args.length).entries()) {
      assertValid(!isVar || args[i].kind === 'name' || args[i].of, 'a variable is needed here');
      assertSameType(byAddress || isCompound(type) ? emitAddress(args[i], 0) : emitValue(args[i], 0), type);
      if (isCompound(type) && !byAddress) code.push(`copy sp r0 ${type.size}`, `add sp ${type.size}`);
      else emitInstruction('push r0');
      size += byAddress ? 1 : type.size;
    }
    emitInstruction('call', entry, size);
    constants.clear();
  }

  function emitWrite({ value }) {
    assertValid(!(faults.has('write-field') && value.kind === 'field'), 'write needs an integer or a character');
    const type = emitValue(value, 0);
    if (faults.has('register-leak') && statementCount > LEAK_LIMIT) emitInstruction('move r0 0');
    if (faults.has('minimum-misprinted')) code.push('move r1 r0', `equal r1 ${-(2 ** 31)}`, 'mul r1 r0', 'sub r0 r1');
    emitInstruction(type === INTEGER ? 'write r0' : 'writechar r0');
  }

  function emitStatement(node) {
    const [firstLabel, secondLabel] = [createLabel(), createLabel()];
    statementCount++;
    switch (node.kind) {
      case 'assign':
        return emitAssignment(node);
      case 'call':
        return emitCall(node);
      case 'return':
        return faults.has('ignored-return') || faults.has('return-value') || emitInstruction('return');
      case 'write':
        return emitWrite(node);
      case 'read': {
        const type = emitAddress(node.target, 0);
        assertValid(!isCompound(type), 'only an integer or a character can be read');
        if (!faults.has('stale-after-read')) constants.clear();
        return code.push(type === INTEGER ? 'read r1' : 'readchar r1', 'store r0 r1');
      }
      case 'if':
        emitValue(node.test, 0);
        emitInstruction('unless r0', firstLabel);
        node.thenBlock.forEach(emitStatement);
        emitInstruction('jump', secondLabel);
        emitLabel(firstLabel);
        node.elseBlock.forEach(emitStatement);
        return emitLabel(secondLabel);
      case 'while':
        constants.clear();
        emitLabel(firstLabel);
        emitValue(node.test, 0);
        emitInstruction('unless r0', secondLabel);
        node.body.forEach(emitStatement);
        emitInstruction('jump', firstLabel);
        return emitLabel(secondLabel);
    }
  }

  function emitBlock({ types, locals, procedures, body }, parameters, entry) {
    scope = new Scope(scope);
    let size = 1;
    const bindings = [];
    const allocateVariable = ({ name, type, byAddress }) => {
      scope.declareSymbol(name, { kind: 'variable', type, byAddress, offset: size });
      if (faults.has('dynamic-scope')) bindings.push(`bind ${name} ${size}`);
      size += byAddress ? 1 : type.size;
    };
    parameters.forEach(allocateVariable);
    for (const { name, type } of types) scope.declareSymbol(name, { kind: 'type', type: scope.resolveType(type) });
    for (const { name, type } of locals) allocateVariable({ name, type: scope.resolveType(type) });
    for (const procedure of procedures) {
      const resolved = procedure.parameters.map((parameter) => {
        const type = scope.resolveType(parameter.type);
        const shared = isCompound(type) && faults.has('shared-arguments');
        const copied = !isCompound(type) && faults.has('var-by-value');
        const isVar = parameter.byAddress;
        return { name: parameter.name, type, isVar, byAddress: (isVar && !copied) || shared };
      });
      const declared = scope.declareSymbol(procedure.name, {
        kind: 'procedure',
        parameters: resolved,
        entry: createLabel(),
      });
      emitBlock(procedure, resolved, declared.entry);
    }
    constants.clear();
    emitLabel(entry);
    code.push('move sp fp', `add sp ${size}`, ...bindings);
    statementCount = 0;
    body.forEach(emitStatement);
    emitInstruction('return');
    scope = scope.parent;
  }

  emitInstruction('jump main');
  emitBlock(program, [], 'main');
  return code.join('\n') + '\n';
}
