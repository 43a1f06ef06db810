// A 32-bit register machine. Each line is a label, or an opcode with operands. An operand is a register name or an integer.

const DEFAULT_MEMORY_WORDS = 1 << 20;

export class RuntimeError extends Error {}

/** Executes `code`, and returns true if it terminates within `maxSteps` instructions. */
export function simulateCode(code, inputText, print, { maxSteps = Infinity, memoryWords = DEFAULT_MEMORY_WORDS } = {}) {
  const lines = code.split('\n').map((line) => line.split(' '));
  const labels = new Map(lines.flatMap(([word], index) => (word.endsWith(':') ? [[word.slice(0, -1), index]] : [])));
  const input = inputText.match(/\S+/g) ?? [];
  const memory = new Int32Array(memoryWords);
  const registers = { r0: 0, r1: 0, r2: 0, r3: 0, r4: 0, r5: 0, tmp: 0, fp: 0, sp: 0 };
  const callStack = [];
  /** Pairs of a name and an address, for dynamic scoping. */
  const bindings = [];
  let programCounter = 0;

  const decodeOperand = (word) => (/^-?\d/.test(word) ? Number(word) : word);
  const readOperand = (operand) => (typeof operand === 'number' ? operand : registers[operand]);
  const createOperation = (operation) => (a, b) => (registers[a] = operation(readOperand(a), readOperand(b)) | 0);
  const throwRuntimeError = (message) => {
    throw new RuntimeError(message);
  };
  const readToken = () => input.shift() ?? throwRuntimeError('no input is left');

  const instructions = {
    move: createOperation((_, y) => y),
    add: createOperation((x, y) => x + y),
    sub: createOperation((x, y) => x - y),
    mul: createOperation(Math.imul),
    div: createOperation((x, y) => x / y),
    floor: createOperation((x, y) => Math.floor(x / y)),
    less: createOperation((x, y) => x < y),
    equal: createOperation((x, y) => x === y),
    load: createOperation((_, address) => memory[address]),
    pop: createOperation(() => memory[--registers.sp]),
    read: createOperation(() => Number(readToken())),
    readchar: createOperation(() => readToken().charCodeAt(0)),
    store: (address, register) => (memory[readOperand(address)] = readOperand(register)),
    push: (register) => (memory[registers.sp++] = readOperand(register)),
    copy: (to, from, size) =>
      memory.copyWithin(readOperand(to), readOperand(from), readOperand(from) + readOperand(size)),
    write: (register) => print(String(readOperand(register))),
    writechar: (register) => print(String.fromCharCode(readOperand(register))),
    check: (register, low, high) =>
      (readOperand(register) >= readOperand(low) && readOperand(register) <= readOperand(high)) ||
      throwRuntimeError('index out of range'),
    nonzero: (register) => readOperand(register) !== 0 || throwRuntimeError('division by zero'),
    bind: (name, offset) => bindings.push([name, registers.fp + offset]),
    lookup: (register, name) => (registers[register] = bindings.findLast(([other]) => other === name)[1]),
    jump: (label) => (programCounter = labels.get(label)),
    unless: (register, label) => readOperand(register) !== 0 || (programCounter = labels.get(label)),
    call: (label, frameSize) => {
      if (registers.sp >= memoryWords) throwRuntimeError('stack overflow');
      callStack.push([programCounter, registers.fp, bindings.length]);
      [programCounter, registers.fp] = [labels.get(label), registers.sp - readOperand(frameSize)];
    },
    return: () => {
      registers.sp = registers.fp;
      [programCounter, registers.fp, bindings.length] = callStack.pop() ?? [lines.length, 0, 0];
    },
  };

  // Decode once, so that a loop does not parse its operands on every iteration. A label has no handler.
  const program = lines.map(([opcode, ...operands]) => ({
    execute: instructions[opcode],
    operands: operands.map(decodeOperand),
  }));
  while (programCounter < lines.length && maxSteps-- > 0) {
    const { execute, operands } = program[programCounter++];
    execute?.(operands[0], operands[1], operands[2]);
  }
  return programCounter >= lines.length;
}
