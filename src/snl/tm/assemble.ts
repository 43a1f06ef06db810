// The assembly language of TM, the register machine of the SNL textbook.
import { createDiagnostic } from '../../source/diagnostic.js';
import type { SourceFile, Span } from '../../source/source-file.js';
import { VibratoError } from '../../source/vibrato-error.js';

/** Number of words in the instruction memory, and in the data memory. */
export const MEMORY_WORDS = 2 ** 20;
export const REGISTER_COUNT = 8;

const REGISTER_OPCODES = ['HALT', 'IN', 'OUT', 'ADD', 'SUB', 'MUL', 'DIV'] as const;
const ADDRESS_OPCODES = ['LD', 'ST', 'LDA', 'LDC', 'JLT', 'JLE', 'JGT', 'JGE', 'JEQ', 'JNE'] as const;
const OPCODES = [...REGISTER_OPCODES, ...ADDRESS_OPCODES];
const INSTRUCTION = /^\s*(\d+)\s*:\s*([a-z]+)\s*(\d+)\s*,\s*([+-]?\d+)\s*[,(]\s*(\d+)/i;

/** `OPCODE r,s,t` for a register instruction, and `OPCODE r,s(t)` with the displacement `s` for the others. */
export interface Instruction {
  readonly opcode: (typeof OPCODES)[number];
  readonly r: number;
  readonly s: number;
  readonly t: number;
  readonly span: Span;
}

/** Returns the instructions of `file`, indexed by address. A later line replaces an earlier one with its address. */
export function assembleProgram(file: SourceFile): (Instruction | undefined)[] {
  const instructions: (Instruction | undefined)[] = [];
  for (const { 0: line, index } of file.text.matchAll(/.+/g)) {
    if (/^\s*(\*|$)/.test(line)) continue;
    const span = { file, start: index, end: index + line.length };
    const throwSyntaxError = (message: string): never => {
      throw new VibratoError('invalid-program', `${file.name} is not a valid TM program`, [
        createDiagnostic('error', 'invalid-instruction', message, span),
      ]);
    };
    const [, address, name, ...operands] =
      INSTRUCTION.exec(line) ?? throwSyntaxError("expected 'ADDRESS: OPCODE r,s,t' or 'ADDRESS: OPCODE r,d(s)'");
    const opcode = OPCODES.find((item) => item === name!.toUpperCase()) ?? throwSyntaxError(`unknown opcode ${name}`);
    const [r, s, t] = operands.map(Number) as [number, number, number];
    const registers = REGISTER_OPCODES.some((item) => item === opcode) ? [r, s, t] : [r, t];
    if (registers.some((register) => register < 0 || register >= REGISTER_COUNT))
      throwSyntaxError(`a register must be from 0 to ${REGISTER_COUNT - 1}`);
    if (s !== (s | 0)) throwSyntaxError(`the displacement ${operands[1]} does not fit in 32 bits`);
    if (Number(address) >= MEMORY_WORDS) throwSyntaxError(`Location too large: the maximum is ${MEMORY_WORDS - 1}`);
    instructions[Number(address)] = { opcode, r, s, t, span };
  }
  if (instructions.length === 0) throw new VibratoError('invalid-program', `${file.name} has no TM instruction`);
  return instructions;
}
