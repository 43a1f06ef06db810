import { createDiagnostic, type Diagnostic } from '../../source/diagnostic.js';
import { MAX_STEPS } from '../limits.js';
import { MEMORY_WORDS, REGISTER_COUNT, type Instruction } from './assemble.js';

const PROGRAM_COUNTER = 7;

/**
 * Runs a TM program until `HALT` or an address without an instruction. Arithmetic wraps at 32 bits. Returns the
 * run-time fault, if any.
 */
export function simulateProgram(
  instructions: readonly (Instruction | undefined)[],
  input: Iterator<string>,
  writeValue: (value: number) => void,
  maxSteps: number = MAX_STEPS,
): Diagnostic | undefined {
  const registers = new Int32Array(REGISTER_COUNT);
  const memory = new Int32Array(MEMORY_WORDS);
  // Compiled programs initialize their stack pointer from address 0.
  memory[0] = MEMORY_WORDS - 1;
  for (let step = 0; ; step++) {
    const instruction = instructions[registers[PROGRAM_COUNTER]!++];
    if (!instruction) return undefined;
    const { opcode, r, s, t, span } = instruction;
    if (step >= maxSteps) return createDiagnostic('error', 'step-limit', `more than ${maxSteps} steps`, span);
    const value = registers[r]!;
    const address = (s + registers[t]!) | 0;
    if ((opcode === 'LD' || opcode === 'ST') && (address < 0 || address >= MEMORY_WORDS))
      return createDiagnostic('error', 'memory-fault', `Data Memory Fault at address ${address}`, span);
    // prettier-ignore
    switch (opcode) {
      case 'HALT': return undefined;
      case 'IN': {
        const { done, value: token } = input.next();
        if (done) return createDiagnostic('error', 'end-of-input', 'IN at the end of the input', span);
        if (!/^[+-]?\d+$/.test(token) || Number(token) !== (Number(token) | 0))
          return createDiagnostic('error', 'invalid-input', 'Illegal value: IN needs a 32-bit integer', span);
        registers[r] = Number(token);
        break;
      }
      case 'OUT': writeValue(value); break;
      case 'ADD': registers[r] = registers[s]! + registers[t]!; break;
      case 'SUB': registers[r] = registers[s]! - registers[t]!; break;
      case 'MUL': registers[r] = Math.imul(registers[s]!, registers[t]!); break;
      case 'DIV':
        if (registers[t] === 0) return createDiagnostic('error', 'division-by-zero', 'Division by 0', span);
        registers[r] = registers[s]! / registers[t]!;
        break;
      case 'LD': registers[r] = memory[address]!; break;
      case 'ST': memory[address] = value; break;
      case 'LDA': registers[r] = address; break;
      case 'LDC': registers[r] = s; break;
      case 'JLT': if (value < 0) registers[PROGRAM_COUNTER] = address; break;
      case 'JLE': if (value <= 0) registers[PROGRAM_COUNTER] = address; break;
      case 'JGT': if (value > 0) registers[PROGRAM_COUNTER] = address; break;
      case 'JGE': if (value >= 0) registers[PROGRAM_COUNTER] = address; break;
      case 'JEQ': if (value === 0) registers[PROGRAM_COUNTER] = address; break;
      case 'JNE': if (value !== 0) registers[PROGRAM_COUNTER] = address; break;
    }
    const nextAddress = registers[PROGRAM_COUNTER]!;
    if (nextAddress < 0 || nextAddress >= MEMORY_WORDS)
      return createDiagnostic('error', 'memory-fault', `Instruction Memory Fault at address ${nextAddress}`, span);
  }
}
